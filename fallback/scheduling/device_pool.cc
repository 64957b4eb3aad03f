#include "fallback/scheduling/device_pool.h"

#include <algorithm>
#include <array>
#include <climits>

#include "absl/strings/str_cat.h"
#include "util/exceptions.h"
#include "util/status_macros.h"

namespace spillway {
namespace {

constexpr std::chrono::milliseconds kMinBackoff{100};
constexpr std::chrono::milliseconds kMaxBackoff{30'000};

HealthState ClassifyOpenError(const absl::Status& error) {
  if (absl::IsUnavailable(error)) return HealthState::kNeedsRestart;
  return absl::IsAborted(error) ? HealthState::kNeedsReset : HealthState::kQuarantined;
}

// The enumerators' values are part of the C ABI, and are not in this order.
auto GetSeverity(HealthState state) {
  static constexpr std::array kBySeverity = {HealthState::kHealthy, HealthState::kQuarantined,
                                             HealthState::kNeedsReset, HealthState::kNeedsRestart};
  return std::ranges::find(kBySeverity, state) - kBySeverity.begin();
}

}  // namespace

absl::Status DevicePool::Add(std::string label, Opener open) {
  DeviceSlot& slot = slots_.emplace_back();
  slot.label = std::move(label);
  slot.open = std::move(open);
  absl::Status status = Open(slots_.size() - 1);
  if (absl::IsFailedPrecondition(status)) slots_.pop_back();
  return status;
}

// Opening is also the health check: after a sticky CUDA error, it always fails in this process.
absl::Status DevicePool::Open(size_t index) {
  DeviceSlot& slot = slots_[index];
  slot.device = nullptr;
  slot.state = HealthState::kQuarantined;
  const absl::Status status = CatchExceptions([&] {
    ASSIGN_OR_RETURN(std::unique_ptr<Strategy> strategy, slot.open());
    slot.device = std::make_shared<Device>(index, std::move(strategy), faults_);
    return absl::OkStatus();
  });
  if (status.ok()) {
    slot.state = HealthState::kHealthy;
    slot.backoff = {};
    return status;
  }
  slot.state = ClassifyOpenError(status);
  slot.last_error = std::string(status.message());
  slot.backoff = std::clamp(2 * slot.backoff, kMinBackoff, kMaxBackoff);
  slot.retry_time = std::chrono::steady_clock::now() + slot.backoff;
  return status;
}

std::shared_ptr<Device> DevicePool::AcquireDevice(const DeviceSlot& slot) {
  if (slot.state != HealthState::kHealthy) return nullptr;
  ++slot.device->proves;
  return {slot.device.get(), [keep = slot.device](Device* device) { --device->proves; }};
}

std::shared_ptr<Device> DevicePool::Pick() {
  const std::lock_guard lock(mutex_);
  for (size_t index = 0; index < slots_.size(); ++index) {
    if (slots_[index].state == HealthState::kQuarantined &&
        std::chrono::steady_clock::now() >= slots_[index].retry_time) {
      Open(index).IgnoreError();
    }
  }
  const auto load = [](const DeviceSlot& slot) {
    return slot.state == HealthState::kHealthy ? slot.device->proves.load() : INT_MAX;
  };
  return slots_.empty() ? nullptr : AcquireDevice(*std::ranges::min_element(slots_, {}, load));
}

std::shared_ptr<Device> DevicePool::PickFirst() {
  const std::lock_guard lock(mutex_);
  if (slots_.empty()) return nullptr;
  if (slots_.front().state == HealthState::kQuarantined) Open(0).IgnoreError();
  return AcquireDevice(slots_.front());
}

void DevicePool::Retire(Device& device, const absl::Status& cause) {
  device.failure_status = cause;
  cache_->Clear(&device);
  const std::lock_guard lock(mutex_);
  DeviceSlot& slot = slots_[device.index];
  slot.state = HealthState::kQuarantined;  // in case anything below throws
  slot.last_error = std::string(cause.message());
  if (absl::IsAborted(cause)) {
    slot.state = HealthState::kNeedsReset;
    return;
  }
  device.strategy.Trim();  // frees its idle memory for the reopened device
  if (device.strategy.is_permanently_lost()) {
    slot.state = HealthState::kNeedsRestart;
    slot.device = nullptr;
  } else {
    Open(device.index).IgnoreError();  // the slot records any error
  }
}

absl::Status DevicePool::Reset() {
  std::unique_lock lock(mutex_);
  for (size_t index = 0; index < slots_.size(); ++index) {
    const HealthState state = slots_[index].state;
    if (state == HealthState::kNeedsReset || state == HealthState::kQuarantined) {
      Open(index).IgnoreError();
    }
  }
  lock.unlock();
  return GetStatus();
}

absl::Status DevicePool::GetStatus() const {
  const std::lock_guard lock(mutex_);
  for (const DeviceSlot& slot : slots_) {
    if (slot.state == HealthState::kHealthy) continue;
    return absl::UnavailableError(absl::StrCat(slot.label, ": ", slot.last_error));
  }
  return absl::OkStatus();
}

void DevicePool::Trim() {
  for (size_t index = 0; index < slots_.size(); ++index) {
    std::unique_lock lock(mutex_);
    const std::shared_ptr<Device> device = AcquireDevice(slots_[index]);
    lock.unlock();
    if (!device) continue;
    const absl::StatusOr<WeightedSemaphore::Permit> device_lock = device->device_lock.Acquire({});
    device->strategy.Trim();
  }
}

Health DevicePool::health() const {
  const std::lock_guard lock(mutex_);
  Health health;
  for (const DeviceSlot& slot : slots_) {
    health.state = std::ranges::max(health.state, slot.state, {}, GetSeverity);
    if (slot.state == HealthState::kHealthy) {
      ++health.devices_in_service;
      continue;
    }
    absl::StrAppend(&health.detail, health.detail.empty() ? "" : "\n", slot.label, ": ",
                    slot.last_error);
    if (slot.device) absl::StrAppend(&health.detail, "\n", slot.device->strategy.GetFlightRecord());
  }
  return health;
}

MemoryUse DevicePool::memory_use() const {
  const std::lock_guard lock(mutex_);
  MemoryUse total;
  for (const DeviceSlot& slot : slots_) {
    const MemoryUse use = slot.device ? slot.device->strategy.memory_use() : MemoryUse();
    total = {total.reserved + use.reserved, total.peak + use.peak, total.pinned + use.pinned};
  }
  return total;
}

}  // namespace spillway
