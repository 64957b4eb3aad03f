// A weighted semaphore for a device or its memory.
//
// Requests are granted in FIFO order while their weights sum to at most kTotalWeight. A request
// whose job_size is below 1/16 of the queue head's has priority, and keeps it for 1 ms after each
// release, so that a small job's steps run consecutively. The priority expires after 50 ms, so
// large jobs are delayed but never starved.

#ifndef SPILLWAY_FALLBACK_SCHEDULING_WEIGHTED_SEMAPHORE_H_
#define SPILLWAY_FALLBACK_SCHEDULING_WEIGHTED_SEMAPHORE_H_

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <list>
#include <memory>
#include <mutex>
#include <optional>

#include "absl/status/statusor.h"
#include "util/interruption.h"

namespace spillway {

class WeightedSemaphore {
 public:
  static constexpr uint64_t kTotalWeight = uint64_t{1} << 20;

  struct Request {
    uint64_t weight = kTotalWeight;
    uint64_t job_size = 0;
  };
  struct Releaser {
    void operator()(WeightedSemaphore* semaphore) const { semaphore->Release(request); }
    Request request;
  };
  using Permit = std::unique_ptr<WeightedSemaphore, Releaser>;

  absl::StatusOr<Permit> Acquire(const Request& request, const Interruption& interruption = {});

  size_t waiting() const;

 private:
  using Clock = std::chrono::steady_clock;
  using WaitQueue = std::list<Request>;

  WaitQueue::const_iterator FindNextRequest(
      Clock::time_point now) const;  // end() if no request is eligible
  void Release(const Request& request);

  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  WaitQueue wait_queue_;
  uint64_t taken_ = 0;
  uint64_t changes_ = 0;
  uint64_t last_job_size_ = 0;
  Clock::time_point reserved_until_;
  std::optional<Clock::time_point> overtaken_since_;  // when the queue head was first bypassed
  bool is_priority_expired_ = false;
};

}  // namespace spillway

#endif  // SPILLWAY_FALLBACK_SCHEDULING_WEIGHTED_SEMAPHORE_H_
