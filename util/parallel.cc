#include "util/parallel.h"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/partitioner.h>
#include <oneapi/tbb/task_group.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstdint>

#include "util/thread_pool.h"

namespace spillway {

uint64_t GetWorkerCount(uint64_t task_count) {
  if (task_count <= 1) return task_count;
  return std::min<uint64_t>(task_count, GetThreadLimit());
}

void ParallelTasks(uint64_t task_count, absl::FunctionRef<void(uint64_t, uint64_t)> run) {
  // Tasks are taken in order from one counter, so a thread that starts late or is descheduled
  // delays the loop by at most one task.
  std::atomic<uint64_t> next = 0;
  const auto work = [&, max_thread_count = GetThreadLimit()](uint64_t worker) {
    const ScopedThreadLimit limit(max_thread_count);  // for nested loops
    for (uint64_t task = next++; task < task_count; task = next++) run(worker, task);
  };
  const uint64_t worker_count = GetWorkerCount(task_count);
  if (worker_count <= 1) {
    work(0);
    return;
  }
  RunOnThreadPool([&] {
    // Cancelling the caller's task group must not skip tasks.
    tbb::task_group_context context(tbb::task_group_context::isolated);
    tbb::parallel_for(uint64_t{0}, worker_count, work, tbb::simple_partitioner(), context);
  });
}

uint64_t ChooseGrainSize(uint64_t count, uint64_t min_value, uint64_t max_value) {
  constexpr uint64_t kPiecesPerWorker = 4;
  const uint64_t worker_count = GetWorkerCount(CeilDiv(count, min_value));
  return worker_count <= 1 ? max_value
                           : std::clamp(std::bit_floor(count / (worker_count * kPiecesPerWorker)),
                                        min_value, max_value);
}

void ParallelRanges(uint64_t count, uint64_t grain,
                    absl::FunctionRef<void(uint64_t, uint64_t)> run) {
  ParallelTasks(CeilDiv(count, grain), [&](uint64_t /*worker*/, uint64_t task) {
    run(task * grain, std::min(count, (task + 1) * grain));
  });
}

}  // namespace spillway
