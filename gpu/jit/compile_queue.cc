#include "gpu/jit/compile_queue.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <thread>

#include "gpu/jit/nvrtc.h"
#include "gpu/jit/program_source.h"
#include "util/exceptions.h"
#include "util/parallel.h"
#include "util/thread_pool.h"

namespace spillway::gpu {
namespace {

constexpr uint64_t kMaxSmallProgramCost = kProgramCost * 3 / 2;
constexpr int kLowestPriority = 19;

}  // namespace

Compilation::Compilation(const Program& program, int capability)
    : source_(GenerateKernelSource(program)),
      capability_(capability),
      image_(FindKernel(source_, capability, cache_)),
      is_small_(program.cost <= kMaxSmallProgramCost),
      is_done_(!absl::IsNotFound(image_.status())) {}

void Compilation::Run() {
  if (is_done_) return;
  std::call_once(once_, [this] {
    image_ = CatchExceptions([this] { return CompileKernel(source_, capability_, cache_); });
    is_done_ = true;
  });
}

absl::Status CompileAll(std::vector<std::shared_ptr<Compilation>> compilations) {
  std::ranges::stable_partition(compilations, std::not_fn(&Compilation::is_small));
  ParallelTasks(compilations.size(),
                [&](uint64_t /*worker*/, uint64_t i) { compilations[i]->Run(); });
  absl::Status status;
  for (const auto& compilation : compilations) status.Update(compilation->image().status());
  return status;
}

CompileQueue& CompileQueue::GetInstance() {
  static CompileQueue& queue = *new CompileQueue;
  return queue;
}

std::shared_ptr<Compilation> CompileQueue::Find(const Program& program, int capability) {
  auto fresh = std::make_shared<Compilation>(program, capability);
  const std::lock_guard lock(mutex_);
  std::erase_if(known_, [](const auto& entry) { return entry.second.expired(); });
  const std::shared_ptr<Compilation> first =
      known_.try_emplace({fresh->source_, capability}, fresh).first->second.lock();
  return first ? first : fresh;
}

void CompileQueue::RequestCompilation(const std::shared_ptr<Compilation>& compilation,
                                      uint64_t work) {
  // NVRTC's globals must outlive the workers. All are constructed by the end of its first compile,
  // so an atexit handler that is registered after that runs before their destructors.
  [[maybe_unused]] static const int kRegistered = [&] {
    CompileKernel(GenerateKernelSource({}), compilation->capability_, DiskCache("")).IgnoreError();
    static const pid_t kOwner = getpid();  // a forked child has no workers to wait for
    return std::atexit([] {
      if (getpid() == kOwner) GetInstance().Stop();
    });
  }();

  const std::lock_guard lock(mutex_);
  Demand& demand = requests_.try_emplace(compilation, 0, compilation->is_small()).first->second;
  demand.work += work;
  if (!demand.is_for_workers || workers_ >= GetThreadLimit()) return;
  // If the thread cannot be created, the program continues to be interpreted.
  CatchExceptions([this] {
    std::thread(&CompileQueue::Work, this).detach();
    ++workers_;
    return absl::OkStatus();
  }).IgnoreError();
}

absl::Status CompileQueue::Finish() {
  std::vector<std::shared_ptr<Compilation>> all;
  std::unique_lock lock(mutex_);
  for (auto& [requested, demand] : requests_) {
    demand.is_for_workers = false;
    if (auto compilation = requested.lock()) all.push_back(std::move(compilation));
  }
  lock.unlock();
  return CompileAll(std::move(all));
}

void CompileQueue::Work() {
  setpriority(PRIO_PROCESS, gettid(), kLowestPriority);
  while (const std::shared_ptr<Compilation> compilation = Take()) compilation->Run();
}

std::shared_ptr<Compilation> CompileQueue::Take() {
  const std::lock_guard lock(mutex_);
  while (!is_stopped_) {
    const auto costliest = std::ranges::max_element(requests_, {}, [](const auto& entry) {
      return std::pair(entry.second.is_for_workers, entry.second.work);
    });
    if (costliest == requests_.end() || !std::exchange(costliest->second.is_for_workers, false))
      break;
    if (auto compilation = costliest->first.lock()) return compilation;
  }
  std::erase_if(requests_, [](const auto& entry) { return entry.first.expired(); });
  --workers_;
  idle_.notify_all();
  return nullptr;
}

void CompileQueue::Stop() {
  std::unique_lock lock(mutex_);
  is_stopped_ = true;
  idle_.wait(lock, [this] { return workers_ == 0; });
}

}  // namespace spillway::gpu
