// Parallel loops on up to GetThreadLimit() pool threads. A single task runs on the calling thread.
#ifndef SPILLWAY_UTIL_PARALLEL_H_
#define SPILLWAY_UTIL_PARALLEL_H_

#include <cstdint>

#include "absl/functional/function_ref.h"

namespace spillway {

constexpr uint64_t CeilDiv(uint64_t count, uint64_t unit) { return (count + unit - 1) / unit; }
constexpr uint64_t RoundUpTo(uint64_t count, uint64_t unit) { return CeilDiv(count, unit) * unit; }

// The number of threads that a loop of `task_count` tasks uses.
uint64_t GetWorkerCount(uint64_t task_count);

// Calls run(worker, task) for each task. Concurrent calls have different `worker` indices, all
// below GetWorkerCount(task_count), so each worker can own scratch memory.
void ParallelTasks(uint64_t task_count, absl::FunctionRef<void(uint64_t, uint64_t)> run);

// A power of two from `min_value` to `max_value`, both powers of two: the largest grain that gives
// every thread several pieces of `count`.
uint64_t ChooseGrainSize(uint64_t count, uint64_t min_value, uint64_t max_value);

// Splits [0, count) at the multiples of `grain`, and calls run(begin, end) for each range.
void ParallelRanges(uint64_t count, uint64_t grain,
                    absl::FunctionRef<void(uint64_t, uint64_t)> run);

}  // namespace spillway

#endif  // SPILLWAY_UTIL_PARALLEL_H_
