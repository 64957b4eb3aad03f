// The only fault injection point: a Strategy wrapper between the step runner and the device.

#ifndef SPILLWAY_FALLBACK_INJECTION_FAULTS_H_
#define SPILLWAY_FALLBACK_INJECTION_FAULTS_H_

#include <atomic>
#include <cstdint>
#include <future>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "spillway/fault.h"
#include "stark/strategy/strategy.h"

namespace spillway {

// A prover's faults, and the hit count of each fault's site over all devices. Thread-safe.
class FaultPlan {
 public:
  explicit FaultPlan(std::vector<Fault> faults)
      : faults_(std::move(faults)), reached_(faults_.size()) {}

  // Counts a hit of `site` (of an allocation, if nullopt), and returns the faults to fire.
  std::vector<Fault> Reach(std::optional<Site> site);

  std::atomic<uint64_t> fired = 0;

 private:
  const std::vector<Fault> faults_;
  std::mutex mutex_;
  std::vector<uint64_t> reached_;
};

class FaultyStrategy final : public ForwardingStrategy {
 public:
  FaultyStrategy(std::unique_ptr<Strategy> device, std::shared_ptr<FaultPlan> plan)
      : ForwardingStrategy(std::move(device)), plan_(std::move(plan)) {}
  ~FaultyStrategy() override { wake_.set_value(); }

  // Called at the start of each attempt at a step. Returns the error of any fault that fires.
  absl::Status Enter(Site site);

  absl::StatusOr<Buffer> Allocate(uint64_t bytes) override;
  absl::Status Submit(Operation operation) override;
  absl::Status Finish() override;

  // Whether reopening the device must fail.
  bool is_permanently_lost() const { return is_permanently_lost_; }

 private:
  absl::Status Fire(const Fault& fault);
  absl::Status FireMidway();
  absl::Status CorruptOutput(const Operation& done);

  std::shared_ptr<FaultPlan> plan_;
  std::promise<void> wake_;  // ends a stall
  std::shared_future<void> woken_ = wake_.get_future();
  absl::Status lost_;
  bool is_permanently_lost_ = false;

  // State of the current attempt.
  std::vector<Fault> midway_;
  bool has_computed_ = false;
  bool corrupts_output_ = false;
};

}  // namespace spillway

#endif  // SPILLWAY_FALLBACK_INJECTION_FAULTS_H_
