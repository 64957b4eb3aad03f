#include "fallback/scheduling/weighted_semaphore.h"

#include <algorithm>

#include "absl/cleanup/cleanup.h"
#include "util/status_macros.h"

namespace spillway {
namespace {

constexpr auto kReservationTime = std::chrono::milliseconds(1);
constexpr auto kMaxPriorityTime = std::chrono::milliseconds(50);

bool IsMuchSmaller(uint64_t size, uint64_t than) { return size < than / 16; }

}  // namespace

WeightedSemaphore::WaitQueue::const_iterator WeightedSemaphore::FindNextRequest(
    Clock::time_point now) const {
  if (is_priority_expired_) return wait_queue_.begin();
  const uint64_t head = wait_queue_.front().job_size;
  const auto small = std::ranges::find_if(
      wait_queue_, [&](const Request& other) { return IsMuchSmaller(other.job_size, head); });
  const bool is_reserved = now < reserved_until_ && IsMuchSmaller(last_job_size_, head);
  return small != wait_queue_.end() || is_reserved ? small : wait_queue_.begin();
}

absl::StatusOr<WeightedSemaphore::Permit> WeightedSemaphore::Acquire(
    const Request& request, const Interruption& interruption) {
  std::unique_lock lock(mutex_);
  const auto own_request = wait_queue_.insert(wait_queue_.end(), request);
  const absl::Cleanup dequeue = [&] {
    wait_queue_.erase(own_request);
    ++changes_;
    changed_.notify_all();
  };
  while (true) {
    RETURN_IF_ERROR(interruption.Check());
    const Clock::time_point now = Clock::now();
    if (taken_ + request.weight <= kTotalWeight && FindNextRequest(now) == own_request) break;
    const Clock::time_point wake =
        now < reserved_until_ ? reserved_until_ : now + std::chrono::hours(1);
    changed_.wait_until(lock, interruption.stop,
                        std::min(wake, interruption.deadline.value_or(wake)),
                        [this, seen = changes_] { return changes_ != seen; });
  }
  if (own_request == wait_queue_.begin()) {
    overtaken_since_.reset();
    is_priority_expired_ = false;
  } else if (!overtaken_since_) {
    overtaken_since_ = Clock::now();
  }
  taken_ += request.weight;
  return Permit(this, {request});
}

void WeightedSemaphore::Release(const Request& request) {
  const std::lock_guard lock(mutex_);
  const Clock::time_point now = Clock::now();
  taken_ -= request.weight;
  last_job_size_ = request.job_size;
  reserved_until_ = now + kReservationTime;
  is_priority_expired_ = overtaken_since_ && now - *overtaken_since_ > kMaxPriorityTime;
  ++changes_;
  changed_.notify_all();
}

size_t WeightedSemaphore::waiting() const {
  const std::lock_guard lock(mutex_);
  return wait_queue_.size();
}

}  // namespace spillway
