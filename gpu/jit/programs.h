// Implements Compile and Evaluate. A program is interpreted until its kernel is ready, so no prove
// waits for the compiler. The device thread only loads and launches kernels.
#ifndef SPILLWAY_GPU_JIT_PROGRAMS_H_
#define SPILLWAY_GPU_JIT_PROGRAMS_H_

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "absl/status/status.h"
#include "gpu/jit/bytecode.h"
#include "gpu/jit/compile_queue.h"
#include "gpu/runtime/context.h"
#include "gpu/runtime/cuda_handles.h"
#include "stark/strategy/device_thread.h"
#include "stark/strategy/operations.h"

namespace spillway::gpu {

class Programs {
 public:
  explicit Programs(Context& context) : context_(context) {}

  // These run on the calling thread. Compile may be called from several threads at once.
  absl::Status Run(const Compile& compile, DeviceThread& thread);
  absl::Status Run(const Evaluate& evaluate, DeviceThread& thread);

 private:
  struct Kernel {
    std::shared_ptr<Compilation> compilation;
    Bytecode bytecode;
    // The device thread sets these.
    Handle<cudaLibrary_t, cudaLibraryUnload> library;
    std::atomic<cudaKernel_t> entry = nullptr;
  };

  Kernel* Find(const std::shared_ptr<const Program>& program);  // null if not yet added
  Kernel& Add(const std::shared_ptr<const Program>& program);

  // Does nothing unless the kernel is compiled and not yet loaded.
  static absl::Status Load(Kernel& kernel, DeviceThread& thread);

  // On the device thread.
  absl::Status Launch(cudaKernel_t entry, PowerOfTwo rows, std::vector<uint64_t>& argument);

  Context& context_;
  std::mutex mutex_;                                     // guards both maps
  std::map<const Compilation*, Kernel> by_compilation_;  // equal programs share a kernel
  // Keyed by pointer identity, so that a prove neither hashes nor compares programs.
  std::map<std::weak_ptr<const Program>, Kernel*, std::owner_less<>> by_program_;
};

}  // namespace spillway::gpu

#endif  // SPILLWAY_GPU_JIT_PROGRAMS_H_
