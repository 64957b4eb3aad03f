// A prover's devices, and which of them are in service. Every method except Add is thread-safe.

#ifndef SPILLWAY_FALLBACK_SCHEDULING_DEVICE_POOL_H_
#define SPILLWAY_FALLBACK_SCHEDULING_DEVICE_POOL_H_

#include <chrono>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "fallback/scheduling/device.h"
#include "spillway/prover.h"
#include "stark/tiles/tile_cache.h"

namespace spillway {

class DevicePool {
 public:
  using Opener = std::function<absl::StatusOr<std::unique_ptr<Strategy>>()>;

  DevicePool(std::shared_ptr<TileCache> cache, std::vector<Fault> faults)
      : cache_(std::move(cache)), faults_(std::make_shared<FaultPlan>(std::move(faults))) {}

  // `label` is, for example, "GPU 0". Returns the error if the device cannot be opened now. An
  // unsupported device (kFailedPrecondition) is not added; after any other error it is.
  absl::Status Add(std::string label, Opener open);

  size_t size() const { return slots_.size(); }

  // Returns the healthy device with the fewest proves, or null. Its `proves` is incremented while
  // the result lives. First reopens each quarantined device whose backoff has expired.
  std::shared_ptr<Device> Pick();
  // Like Pick, but for the first device, which holds the caller's device traces. No other device
  // can replace it, so it is reopened regardless of its backoff.
  std::shared_ptr<Device> PickFirst();

  WeightedSemaphore& GetAdmissionSemaphore(const Device& device) {
    return slots_[device.index].admission;
  }

  // Takes a lost or hung device out of service and drops its cached tiles. A lost device is
  // reopened if possible. The caller must hold `device.device_lock`.
  void Retire(Device& device, const absl::Status& cause);

  absl::Status Reset();
  void Trim();

  // kUnavailable, with the cause, if any device is out of service.
  absl::Status GetStatus() const;
  Health health() const;
  MemoryUse memory_use() const;  // summed over all devices
  uint64_t faults_fired() const { return faults_->fired; }

 private:
  struct DeviceSlot {
    std::string label;
    Opener open;
    std::shared_ptr<Device> device;  // null if it could not be opened again
    HealthState state = HealthState::kHealthy;
    std::string last_error;
    // While quarantined: the current delay between attempts to open it, and the next attempt's
    // time.
    std::chrono::milliseconds backoff = {};
    std::chrono::steady_clock::time_point retry_time;
    WeightedSemaphore admission;  // limits concurrent proves by their estimated memory
  };

  absl::Status Open(size_t index);
  static std::shared_ptr<Device> AcquireDevice(const DeviceSlot& slot);

  std::shared_ptr<TileCache> cache_;
  std::shared_ptr<FaultPlan> faults_;
  mutable std::mutex mutex_;
  std::deque<DeviceSlot> slots_;
};

}  // namespace spillway

#endif  // SPILLWAY_FALLBACK_SCHEDULING_DEVICE_POOL_H_
