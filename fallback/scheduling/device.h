// An open device. Reopening a lost or hung device creates a new Device instance.

#ifndef SPILLWAY_FALLBACK_SCHEDULING_DEVICE_H_
#define SPILLWAY_FALLBACK_SCHEDULING_DEVICE_H_

#include <atomic>
#include <memory>
#include <utility>

#include "fallback/injection/faults.h"
#include "fallback/scheduling/budget.h"
#include "fallback/scheduling/weighted_semaphore.h"
#include "stark/strategy/strategy.h"

namespace spillway {

struct Device {
  Device(size_t pool_index, std::unique_ptr<Strategy> opened, std::shared_ptr<FaultPlan> faults)
      : index(pool_index), strategy(std::move(opened), std::move(faults)) {
    budget.Measure();
  }

  const size_t index;
  FaultyStrategy strategy;
  Budget budget{strategy};
  std::atomic<int> proves = 0;  // number of proves assigned to this device

  WeightedSemaphore
      device_lock;  // held for one attempt at a step, so that concurrent proves interleave
  absl::Status failure_status;  // why it is out of service; guarded by device_lock
};

}  // namespace spillway

#endif  // SPILLWAY_FALLBACK_SCHEDULING_DEVICE_H_
