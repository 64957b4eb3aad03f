#include "fallback/recovery/recovering_step_runner.h"

#include <algorithm>
#include <chrono>
#include <functional>
#include <span>
#include <string>
#include <thread>
#include <utility>

#include "absl/strings/str_cat.h"
#include "fallback/recovery/input_recomputation.h"
#include "gpu/profiler_range.h"
#include "stark/prover/rounds.h"
#include "stark/strategy/status_tags.h"
#include "util/byte_size.h"
#include "util/exceptions.h"
#include "util/status_macros.h"

namespace spillway {
namespace {

// Estimated host throughput. A step waits for device memory about as long as the host would take.
constexpr double kHostCellsPerThreadSecond = 20e6;
constexpr auto kMemoryPollInterval = std::chrono::milliseconds(2);

// Whether `status` is not retryable: another attempt, on any strategy, would fail the same way.
bool IsFinal(const absl::Status& status) {
  return absl::IsInvalidArgument(status) || absl::IsCancelled(status) ||
         absl::IsDeadlineExceeded(status) || absl::IsDataLoss(status) ||
         HasTag(status, kCallerErrorTag);
}

absl::Status AnnotateStatus(Site site, const absl::Status& status, const char* suffix = "") {
  return {absl::IsResourceExhausted(status) ? status.code() : absl::StatusCode::kUnavailable,
          absl::StrCat(std::string(Name(site)), ": ", status.message(), suffix)};
}

}  // namespace

RecoveringStepRunner::RecoveringStepRunner(Resources& resources, TileStore& store,
                                           ProgressReporter& reporter, Options options,
                                           const ProvingData* data)
    : ExecutionContext(store, *resources.host),
      resources_(resources),
      reporter_(reporter),
      options_(std::move(options)),
      data_(data),
      evictor_(*resources.cache, resources.options.lowest_rung,
               std::bind_front(&RecoveringStepRunner::RecordRecoveryOnce, this)) {}

absl::StatusOr<TileSettings> RecoveringStepRunner::Admit(const ShardPlan& shard,
                                                         const ShardShape& shape) {
  if (shards_seen_.insert(shard.index).second) reporter_.Expect(CountSteps(shape));
  footprint_ = Footprint(data_->key(), shape);
  FindTraceDevice(shard);
  if (!device_ && options_.uses_devices) Attach(resources_.device_pool.Pick());

  const uint64_t on_host = resources_.host_budget.GetCapacity(footprint_);
  const uint64_t capacity = device_ ? device_->budget.GetCapacity(footprint_) : on_host;
  TileSettings settings;
  if (resources_.options.tile_cells == 0)
    settings.cell_count = footprint_.ChooseTileCellCount(capacity, on_host);
  // The host must be able to take over these tiles if the device is lost.
  settings.trims_trees = !device_ || footprint_.peak_bytes > std::min(capacity, on_host);
  const uint64_t weight = footprint_.GetAdmissionWeight(capacity);
  if (admission_ || weight == 0 || !options_.waits_for_admission) return settings;
  const double start = reporter_.seconds();
  WeightedSemaphore& semaphore =
      device_ ? resources_.device_pool.GetAdmissionSemaphore(*device_) : resources_.host_admission;
  ASSIGN_OR_RETURN(admission_, semaphore.Acquire({weight}, options_.interruption));
  reporter_.report().queued_seconds += reporter_.seconds() - start;
  return settings;
}

// The caller's device traces are assumed to be on the instance of the first device that is open
// when the prove first sees one. Traces from CopyToDevice record their device, which may be lost.
void RecoveringStepRunner::FindTraceDevice(const ShardPlan& shard) {
  for (const TablePlan& table : shard.tables) {
    if (table.trace == nullptr || table.trace->device.empty()) continue;
    has_pending_trace_writes_ = true;
    if (!std::exchange(has_device_traces_, true)) {
      trace_device_ = resources_.device_pool.PickFirst();
      if (trace_device_ && options_.uses_devices) Attach(trace_device_);
    }
    const void* const owner = table.trace->device_owner.get();
    if (owner != nullptr && owner != trace_device_.get()) trace_device_ = nullptr;
  }
}

void RecoveringStepRunner::Attach(std::shared_ptr<Device> device) {
  device_ = std::move(device);
  if (device_) reporter_.report().device = device_->strategy.model();
}

absl::Status RecoveringStepRunner::Run(Site site, uint32_t shard, Body body) {
  const ProfilerRange range(std::string(Name(site)).c_str());
  const double start = reporter_.seconds();
  step_ = {site};
  const absl::StatusOr<const Strategy*> finisher =
      options_.uses_devices ? RunOnDevice(body) : nullptr;
  reporter_.Flush();
  RETURN_IF_ERROR(finisher.status());
  if (*finisher == nullptr) RETURN_IF_ERROR(RunOnHost(body));
  const Strategy& strategy = *finisher == nullptr ? host() : **finisher;
  reporter_.Add({site, shard, std::string(strategy.name()), reporter_.seconds() - start, start});
  return absl::OkStatus();
}

absl::StatusOr<const Strategy*> RecoveringStepRunner::RunOnDevice(Body body) {
  if (resources_.device_pool.size() == 0) return nullptr;
  if (!device_) Attach(resources_.device_pool.Pick());
  if (!device_ && has_reported_no_device_) return nullptr;
  absl::Status failure;
  if (!device_) {
    failure = absl::UnavailableError(absl::StrCat(
        "no device is in service (", resources_.device_pool.GetStatus().message(), ")"));
  }
  while (device_) {
    failure = Attempt(body, /*is_step=*/true);
    if (failure.ok()) return &device_->strategy;
    if (IsFinal(failure)) return failure;
    ASSIGN_OR_RETURN(const Action action, SelectRecoveryAction(failure));
    if (action == Action::kHost) break;
    reporter_.RecordRecovery(step_.site, failure, action);
    reporter_.Flush();
  }
  if (resources_.options.lowest_rung < Rung::kHost) {
    return AnnotateStatus(step_.site, failure, "; the host is not allowed to take over");
  }
  has_reported_no_device_ = !device_;
  reporter_.RecordRecovery(step_.site, failure, Action::kHost);
  return nullptr;
}

absl::StatusOr<Action> RecoveringStepRunner::SelectRecoveryAction(const absl::Status& failure) {
  if (resources_.options.lowest_rung == Rung::kResident) return Action::kHost;
  if (step_.device_is_gone) {
    Attach(resources_.device_pool.Pick());
    return device_ && ++step_.devices_lost <= resources_.device_pool.size() ? Action::kRetry
                                                                            : Action::kHost;
  }
  if (absl::IsResourceExhausted(failure)) {
    ASSIGN_OR_RETURN(const bool memory_is_back, WaitForDeviceMemory());
    if (memory_is_back) return Action::kRequeue;
    if (!evictor_.last_allocation_error().ok()) return Action::kHost;
  }
  return std::exchange(step_.retried, true) ? Action::kHost : Action::kRetry;
}

absl::StatusOr<bool> RecoveringStepRunner::WaitForDeviceMemory() {
  Budget& budget = device_->budget;
  if (!budget.HasCapacityDropped()) return false;
  const uint64_t insufficient_capacity = budget.last_measured();
  const double timeout =
      footprint_.cells / (kHostCellsPerThreadSecond * resources_.options.threads);
  while (step_.memory_wait_seconds < timeout) {
    RETURN_IF_ERROR(CheckInterruption());
    const double start = reporter_.seconds();
    std::this_thread::sleep_for(kMemoryPollInterval);
    step_.memory_wait_seconds += reporter_.seconds() - start;
    if (budget.Measure() > insufficient_capacity) return true;
  }
  budget.ResetCapacityBaseline();
  return false;
}

absl::Status RecoveringStepRunner::Attempt(Body body, bool is_step) {
  FaultyStrategy& faulty = device_->strategy;
  evictor_.ClearAllocationError();
  Workspace workspace(*this, Side::kDevice, is_step ? faulty : faulty.inner());
  const auto work = [&] {
    if (is_step) RETURN_IF_ERROR(faulty.Enter(step_.site));
    if (has_pending_trace_writes_ && is_trace_device()) {
      RETURN_IF_ERROR(faulty.OrderAfterDefaultStream());
      has_pending_trace_writes_ = false;
    }
    return body(workspace);
  };
  absl::Status status = RunWithDeviceLock(*device_, work, [&] { workspace.DropComputedTiles(); });
  if (status.ok() && !evictor_.last_allocation_error().ok()) {
    RecordRecoveryOnce(evictor_.last_allocation_error(), Action::kRetry);
  }
  return status;
}

absl::Status RecoveringStepRunner::RunWithDeviceLock(Device& device,
                                                     absl::FunctionRef<absl::Status()> work,
                                                     absl::FunctionRef<void()> on_failure) {
  ASSIGN_OR_RETURN(const WeightedSemaphore::Permit device_lock,
                   device.device_lock.Acquire({WeightedSemaphore::kTotalWeight, footprint_.cells},
                                              options_.interruption));
  step_.device_is_gone = !device.failure_status.ok();
  RETURN_IF_ERROR(device.failure_status);

  const absl::Status status = CatchExceptions(work);
  // Only the status of Finish can show that the device is lost or hung: `work` runs the caller's
  // code, which may return any status code.
  absl::Status settled = device.strategy.Finish();
  const MemoryUse use = device.strategy.memory_use();
  Report& report = reporter_.report();
  report.peak_device_bytes = std::max(report.peak_device_bytes, use.peak);
  if (!IsDeviceGone(settled)) {
    if (!settled.ok() || absl::IsInternal(status)) on_failure();
    return status.ok() ? settled : status;
  }
  if (absl::IsAborted(settled)) {
    report.lent_memory_in_use = true;
    reporter_.QueueLogLines(absl::StrCat(
        "flight record: ", device.strategy.GetFlightRecord(), "\n", FormatByteSize(use.reserved),
        " of device memory reserved, ", FormatByteSize(use.pinned), " of host memory pinned"));
  }
  step_.device_is_gone = true;
  resources_.device_pool.Retire(device, settled);
  return settled;
}

absl::Status RecoveringStepRunner::Inspect(Body body) {
  trace_device_ = resources_.device_pool.PickFirst();
  return RunOnHost(body);
}

absl::StatusOr<std::shared_ptr<Device>> RecoveringStepRunner::RunOnFirstDevice(Body body) {
  Attach(resources_.device_pool.PickFirst());
  if (!device_) return absl::UnavailableError("this prover has no device in service");
  RETURN_IF_ERROR(Attempt(body, /*is_step=*/false));
  return device_;
}

// Concurrent steps of other proves hold memory that cannot be evicted, so a step that runs out of
// memory is retried with exclusive use of the host.
absl::Status RecoveringStepRunner::RunOnHost(Body body) {
  const auto attempt = [&](uint64_t weight) {
    ASSIGN_OR_RETURN(const WeightedSemaphore::Permit permit,
                     resources_.host_steps.Acquire({weight}, options_.interruption));
    if (weight == WeightedSemaphore::kTotalWeight) return RunWithInputsFirst(*this, body);
    Workspace workspace(*this);
    return CatchExceptions([&] { return body(workspace); });
  };
  absl::Status status = attempt(1);
  if (IsHostOutOfMemory(status)) {
    const absl::Status oom_status = std::exchange(status, attempt(WeightedSemaphore::kTotalWeight));
    if (status.ok()) reporter_.RecordRecovery(step_.site, oom_status, Action::kRequeue);
  }
  reporter_.Flush();
  return IsHostOutOfMemory(status) ? AnnotateStatus(step_.site, status) : status;
}

absl::Status RecoveringStepRunner::DownloadFromDevice(const Download& download) {
  return RunWithDeviceLock(*device_, [&] { return device_->strategy.Submit(download); });
}

absl::Status RecoveringStepRunner::DownloadFromTraceDevice(const Download& download) {
  if (resources_.device_pool.size() == 0)
    return ExecutionContext::DownloadFromTraceDevice(download);
  if (trace_device_) {
    absl::Status status = RunWithDeviceLock(*trace_device_, [&] {
      RETURN_IF_ERROR(trace_device_->strategy.OrderAfterDefaultStream());
      return trace_device_->strategy.Submit(download);
    });
    if (!IsDeviceGone(status)) return status;
  }
  return absl::DataLossError(
      "the only copy of a trace was on a device that is lost or hung; give the trace a host copy "
      "or a way to rebuild it, and prove again");
}

uint64_t RecoveringStepRunner::capacity(Side side) const {
  return (side == Side::kHost ? resources_.host_budget : device_->budget).last_measured();
}

void RecoveringStepRunner::RecordRecoveryOnce(const absl::Status& cause, Action action) {
  if (step_.noted[static_cast<size_t>(action)]) return;
  step_.noted.set(static_cast<size_t>(action));
  reporter_.RecordRecovery(step_.site, cause, action);
}

}  // namespace spillway
