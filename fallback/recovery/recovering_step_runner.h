// Decides where each step of one prove runs. It is the only code that handles a failure.
//
// Every step is first attempted on a device. Within an attempt, out-of-memory errors are handled by
// evicting and spilling tiles. A failed attempt is retried if that can help. Otherwise the step
// runs on the host, whose workspace materializes only the tiles that the step reads. The next step
// is attempted on a device again.

#ifndef SPILLWAY_FALLBACK_RECOVERY_RECOVERING_STEP_RUNNER_H_
#define SPILLWAY_FALLBACK_RECOVERY_RECOVERING_STEP_RUNNER_H_

#include <bitset>
#include <cstdint>
#include <memory>
#include <optional>
#include <set>

#include "absl/status/statusor.h"
#include "fallback/recovery/progress_reporter.h"
#include "fallback/recovery/resources.h"
#include "stark/prover/step_runner.h"
#include "stark/tiles/tile_evictor.h"
#include "stark/tiles/workspace.h"
#include "util/interruption.h"

namespace spillway {

class RecoveringStepRunner final : public StepRunner, private ExecutionContext {
 public:
  struct Options {
    Interruption interruption;
    bool uses_devices = true;
    bool waits_for_admission = true;
  };

  // `store` must use `resources.cache`. If `data` is null, Admit and Run must not be called.
  RecoveringStepRunner(Resources& resources, TileStore& store, ProgressReporter& reporter,
                       Options options, const ProvingData* data = nullptr);

  absl::StatusOr<TileSettings> Admit(const ShardPlan& shard, const ShardShape& shape) override;
  absl::Status Run(Site site, uint32_t shard, Body body) override;

  // For work that is not a step, so no site's injected fault applies to it.
  absl::Status Inspect(Body body);  // on the host, which may read device traces
  absl::StatusOr<std::shared_ptr<Device>> RunOnFirstDevice(Body body);

 private:
  Memory device() const override { return device_.get(); }
  bool is_trace_device() const override { return device_ && device_ == trace_device_; }
  absl::Status DownloadFromDevice(const Download& download) override;
  absl::Status DownloadFromTraceDevice(const Download& download) override;
  uint64_t capacity(Side side) const override;
  TileEvictor* evictor() override { return &evictor_; }
  absl::Status CheckInterruption() const override { return options_.interruption.Check(); }

  void FindTraceDevice(const ShardPlan& shard);
  void Attach(std::shared_ptr<Device> device);

  // Returns the strategy that ran the step, or null if the step must run on the host.
  absl::StatusOr<const Strategy*> RunOnDevice(Body body);
  absl::Status RunOnHost(Body body);
  absl::Status Attempt(Body body, bool is_step);
  // Runs `work` under the device lock, waits for the device, and retires it if lost or hung.
  absl::Status RunWithDeviceLock(
      Device& device, absl::FunctionRef<absl::Status()> work,
      absl::FunctionRef<void()> on_failure = [] {});
  absl::StatusOr<Action> SelectRecoveryAction(const absl::Status& failure);
  absl::StatusOr<bool> WaitForDeviceMemory();
  void RecordRecoveryOnce(const absl::Status& cause, Action action);

  Resources& resources_;
  ProgressReporter& reporter_;
  const Options options_;
  const ProvingData* data_;
  TileEvictor evictor_;

  std::shared_ptr<Device> device_;        // null if none is in service
  std::shared_ptr<Device> trace_device_;  // null if device traces are inaccessible
  bool has_device_traces_ = false;
  bool has_pending_trace_writes_ = false;  // the caller may have queued writes to this shard
  bool has_reported_no_device_ = false;
  Footprint footprint_;
  std::optional<WeightedSemaphore::Permit> admission_;
  std::set<uint32_t> shards_seen_;

  // State of the current step.
  struct {
    Site site = Site::kMain;
    std::bitset<kActions.size()> noted;
    bool retried = false;
    size_t devices_lost = 0;
    double memory_wait_seconds = 0;
    bool device_is_gone = false;
  } step_;
};

}  // namespace spillway

#endif  // SPILLWAY_FALLBACK_RECOVERY_RECOVERING_STEP_RUNNER_H_
