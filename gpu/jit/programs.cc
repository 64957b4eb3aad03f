#include "gpu/jit/programs.h"

#include <algorithm>
#include <array>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "gpu/jit/program_source.h"
#include "gpu/kernels/kernels.h"
#include "util/parallel.h"
#include "util/status_macros.h"
#include "util/thread_pool.h"

namespace spillway::gpu {

namespace {

// Loading can be slow, because the driver compiles a PTX image while it loads it.
constexpr Seconds kLoadingGrace = std::chrono::seconds(60);
// Below this row count, the interpreter's run time no longer decreases.
constexpr uint64_t kMinRowCount = 1 << 15;

absl::StatusOr<cudaKernel_t> LoadImage(const std::string& image,
                                       Handle<cudaLibrary_t, cudaLibraryUnload>& owner) {
  constexpr const char* kAction = "loading compiled constraints";
  cudaLibrary_t library = nullptr;
  RETURN_IF_ERROR(
      Check(cudaLibraryLoadData(&library, image.data(), nullptr, nullptr, 0, nullptr, nullptr, 0),
            kAction));
  owner.reset(library);
  cudaKernel_t entry = nullptr;
  RETURN_IF_ERROR(Check(cudaLibraryGetKernel(&entry, library, kProgramKernelName), kAction));
  // CUDA loads kernels lazily. Querying the attributes loads this one now, not in the first prove.
  cudaFuncAttributes attributes = {};
  RETURN_IF_ERROR(Check(cudaFuncGetAttributes(&attributes, entry), kAction));
  return entry;
}

}  // namespace

Programs::Kernel* Programs::Find(const std::shared_ptr<const Program>& program) {
  const std::lock_guard lock(mutex_);
  const auto found = by_program_.find(program);
  return found == by_program_.end() ? nullptr : found->second;
}

Programs::Kernel& Programs::Add(const std::shared_ptr<const Program>& program) {
  const std::shared_ptr<Compilation> compilation =
      CompileQueue::GetInstance().Find(*program, context_.capability);
  Bytecode bytecode = Assemble(*program);
  const std::lock_guard lock(mutex_);
  std::erase_if(by_program_, [](const auto& entry) { return entry.first.expired(); });
  Kernel& kernel = by_compilation_.try_emplace(compilation.get(), compilation, std::move(bytecode))
                       .first->second;
  by_program_[program] = &kernel;
  return kernel;
}

absl::Status Programs::Run(const Compile& compile, DeviceThread& thread) {
  std::vector<std::shared_ptr<const Program>> added;
  for (const std::shared_ptr<const Program>& program : compile.programs) {
    if (Find(program) == nullptr) added.push_back(program);
  }
  if (added.empty()) return absl::OkStatus();
  std::vector<Kernel*> kernels(added.size());
  ParallelTasks(added.size(),
                [&](uint64_t /*worker*/, uint64_t i) { kernels[i] = &Add(added[i]); });

  // Compile now if every missing kernel is small and has its own thread: that takes a few seconds.
  std::set<std::shared_ptr<Compilation>> missing;
  bool is_small = true;
  for (const Kernel* const kernel : kernels) {
    if (kernel->compilation->is_done()) continue;
    missing.insert(kernel->compilation);
    is_small &= kernel->compilation->is_small();
  }
  if (is_small && std::ssize(missing) <= GetThreadLimit()) {
    RETURN_IF_ERROR(CompileAll({missing.begin(), missing.end()}));
  }
  for (Kernel* const kernel : kernels) RETURN_IF_ERROR(Load(*kernel, thread));
  return absl::OkStatus();
}

absl::Status Programs::Run(const Evaluate& evaluate, DeviceThread& thread) {
  Kernel* const found = Find(evaluate.program);
  Kernel& kernel = found != nullptr ? *found : Add(evaluate.program);
  const PowerOfTwo rows = evaluate.rows;
  Load(kernel, thread).IgnoreError();  // if the device has failed, the launch reports it
  if (kernel.entry != nullptr) {
    return thread.Call("Evaluate",
                       [this, &kernel, rows, words = MakeKernelArgument(evaluate)]() mutable {
                         RETURN_IF_ERROR(Launch(kernel.entry, rows, words));
                         return context_.RecordProgressEvent();
                       });
  }
  if (!kernel.compilation->is_done()) {
    CompileQueue::GetInstance().RequestCompilation(
        kernel.compilation, std::max(rows.value(), kMinRowCount) * evaluate.program->cost);
  }
  return thread.Call("Interpret",
                     [this, &kernel, rows, script = Script(kernel.bytecode, evaluate)] {
                       RETURN_IF_ERROR(Enqueue(context_, script, kernel.bytecode.file_words, rows));
                       return context_.RecordProgressEvent();
                     });
}

absl::Status Programs::Load(Kernel& kernel, DeviceThread& thread) {
  if (kernel.entry != nullptr || !kernel.compilation->is_done()) return absl::OkStatus();
  RETURN_IF_ERROR(kernel.compilation->image().status());
  const auto load = [&kernel]() -> absl::Status {
    if (kernel.entry != nullptr) return absl::OkStatus();
    ASSIGN_OR_RETURN(kernel.entry, LoadImage(*kernel.compilation->image(), kernel.library));
    return absl::OkStatus();
  };
  return thread.Call("Load", load, kLoadingGrace);
}

absl::Status Programs::Launch(cudaKernel_t entry, PowerOfTwo rows,
                              std::vector<uint64_t>& argument) {
  DeviceMemory sent;
  if (argument.size() > kMaxArgumentWords) {
    ASSIGN_OR_RETURN(sent, context_.Send(std::as_bytes(std::span(argument))));
    argument = {reinterpret_cast<uintptr_t>(sent.get())};
  }
  std::array<void*, 1> arguments = {argument.data()};
  return Check(cudaLaunchKernel(entry, dim3(CeilDiv(rows.value(), kProgramThreads)),
                                dim3(kProgramThreads), arguments.data(), 0, context_.stream.get()),
               "launching compiled constraints");
}

}  // namespace spillway::gpu
