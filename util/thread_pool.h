// The process's threads for parallel loops: a oneTBB arena whose threads the library starts itself.
//
// oneTBB terminates the process if it cannot create one of its own workers, as happens under
// RLIMIT_NPROC or a pids cgroup. This arena requests none, and runs on the threads that did start.
#ifndef SPILLWAY_UTIL_THREAD_POOL_H_
#define SPILLWAY_UTIL_THREAD_POOL_H_

#include "absl/functional/function_ref.h"

namespace spillway {

// Sets how many threads each parallel loop of the calling thread may use, until it is destroyed.
class ScopedThreadLimit {
 public:
  explicit ScopedThreadLimit(int max_thread_count);
  ScopedThreadLimit(const ScopedThreadLimit&) = delete;
  ScopedThreadLimit& operator=(const ScopedThreadLimit&) = delete;
  ~ScopedThreadLimit();

 private:
  int previous_limit_;
};

// The innermost ScopedThreadLimit, or else the concurrency of the caller's oneTBB arena.
int GetThreadLimit();

// Calls `function` so that the oneTBB algorithms in it run on the pool and on the calling thread,
// which executes no other caller's tasks while it waits. Exceptions propagate.
void RunOnThreadPool(absl::FunctionRef<void()> function);

}  // namespace spillway

#endif  // SPILLWAY_UTIL_THREAD_POOL_H_
