// Compiles kernels in the background, for every device and prover of the process. It makes no CUDA
// calls.
#ifndef SPILLWAY_GPU_JIT_COMPILE_QUEUE_H_
#define SPILLWAY_GPU_JIT_COMPILE_QUEUE_H_

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "gpu/jit/disk_cache.h"
#include "stark/strategy/program.h"

namespace spillway::gpu {

// The NVRTC compilation of one Program, and its result. Thread-safe.
class Compilation {
 public:
  // Looks the kernel up in the disk cache, but does not compile it.
  Compilation(const Program& program, int capability);

  // Compiles the kernel, or waits for the thread that is compiling it.
  void Run();

  // Whether compiling takes only a few seconds. NVRTC's time is quadratic in the kernel's size.
  bool is_small() const { return is_small_; }
  bool is_done() const { return is_done_; }
  // Requires is_done().
  const absl::StatusOr<std::string>& image() const { return image_; }

 private:
  friend class CompileQueue;

  std::string source_;
  int capability_;
  DiskCache cache_{DiskCache::GetDefaultDirectory()};
  absl::StatusOr<std::string> image_;
  bool is_small_;
  std::atomic<bool> is_done_;
  std::once_flag once_;
};

// Compiles in parallel, and returns the first failure.
absl::Status CompileAll(std::vector<std::shared_ptr<Compilation>> compilations);

class CompileQueue {
 public:
  // The instance is never destroyed. At exit, compilations in progress finish and are cached.
  static CompileQueue& GetInstance();

  // Returns the Compilation of `program`. Equal programs share one for each `capability`.
  std::shared_ptr<Compilation> Find(const Program& program, int capability);

  // Records that the interpreter did `work` because the kernel was not ready. Up to
  // GetThreadLimit() lowest-priority threads compile the small programs, highest total work first.
  void RequestCompilation(const std::shared_ptr<Compilation>& compilation, uint64_t work);

  // Calls CompileAll on every requested compilation, including those that are not small.
  absl::Status Finish();

 private:
  struct Demand {
    uint64_t work = 0;
    bool is_for_workers = false;  // small, and not yet taken by a worker
  };

  CompileQueue() = default;

  void Work();
  std::shared_ptr<Compilation> Take();  // null if the worker should exit
  void Stop();

  std::mutex mutex_;
  std::condition_variable idle_;
  // Weak pointers, so that a compilation is freed once no device holds it.
  std::map<std::pair<std::string, int>, std::weak_ptr<Compilation>> known_;
  std::map<std::weak_ptr<Compilation>, Demand, std::owner_less<>> requests_;
  int workers_ = 0;
  bool is_stopped_ = false;
};

}  // namespace spillway::gpu

#endif  // SPILLWAY_GPU_JIT_COMPILE_QUEUE_H_
