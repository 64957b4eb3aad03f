#include "spillway/prover.h"

#include <unistd.h>

#include <cstdint>
#include <memory>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "fallback/recovery/checked_prove.h"
#include "fallback/recovery/progress_reporter.h"
#include "fallback/recovery/recovering_step_runner.h"
#include "fallback/recovery/resources.h"
#include "gpu/gpu_strategy.h"
#include "stark/prover/plan.h"
#include "stark/prover/proving_data.h"
#include "stark/prover/ranks.h"
#include "stark/strategy/status_tags.h"
#include "stark/tiles/trace_tiles.h"
#include "util/exceptions.h"
#include "util/status_macros.h"
#include "util/thread_pool.h"

namespace spillway {
namespace {

constexpr const char* kInheritedMessage =
    "this Prover was created before fork() and cannot be used in the child process; "
    "create each process's Prover after the fork";

template <class Function>
auto Enter(const Resources& resources, const Function& function) -> decltype(function()) {
  if (resources.is_inherited()) return absl::InvalidArgumentError(kInheritedMessage);
  RETURN_IF_ERROR(resources.usable);
  const ScopedThreadLimit limit(resources.options.threads);
  return CatchExceptions(function);
}

// `precondition` is the result of checking the arguments.
absl::StatusOr<Proof> RunProve(Resources& resources, const ProvingKey& key, ShardSource& source,
                               const ProveOptions& options, const absl::Status& precondition) {
  if (options.report != nullptr) *options.report = {};
  // A rank that cannot start must still tell the others, which wait for it in all_gather.
  if (!resources.usable.ok() && !resources.is_inherited() && Validate(options.ranks).ok()) {
    return RemoveTags(
        CatchExceptions([&] { return AllGatherStatus(options.ranks, resources.usable); }));
  }
  absl::StatusOr<Proof> proof = Enter(resources, [&] {
    return ProveAndCheck(resources, key.data(), source, options, precondition);
  });
  return proof.ok() ? std::move(proof) : RemoveTags(proof.status());
}

// For work outside a prove. It shares the tile cache and memory with running proves.
struct SetupContext {
  explicit SetupContext(Resources& resources)
      : store(resources.MakeTileStore()),
        reporter(resources, options),
        runner(resources, store, reporter, {}) {}

  ProveOptions options;
  TileStore store;
  ProgressReporter reporter;
  RecoveringStepRunner runner;
};

absl::StatusOr<ProvingKey> MakeKey(Resources& resources, const Air& air,
                                   const Parameters& parameters) {
  absl::StatusOr<ProvingData> data;
  RETURN_IF_ERROR(SetupContext(resources).runner.Inspect(
      [&](Workspace& host) { return (data = ProvingData::Make(air, parameters, host)).status(); }));
  if (const std::shared_ptr<Device> device = resources.device_pool.Pick()) {
    const absl::Status compiled = device->strategy.inner().Submit(Compile{data->AllPrograms()});
    if (!compiled.ok()) {
      resources.options.log(
          absl::StrCat(compiled.message(), "; interpreting constraints, which is slower"));
    }
  }
  return ProvingKey(std::make_shared<const ProvingData>(*std::move(data)));
}

absl::StatusOr<Trace> MakeDeviceCopy(Resources& resources, const Trace::Sources& trace) {
  ASSIGN_OR_RETURN(const uint64_t rows, CountRows(trace));
  if (rows == 0 || trace.host.empty()) {
    return absl::InvalidArgumentError("only a trace with rows in host memory can be copied");
  }
  struct Owner {
    std::shared_ptr<Device> device;
    Lease lease;
  };
  // Freeing it waits for the device thread, which a forked child does not have.
  const std::shared_ptr<Owner> owner(new Owner, [owner_pid = resources.owner_pid](Owner* released) {
    if (getpid() == owner_pid) delete released;
  });
  Trace::Sources result = {.host = trace.host};

  SetupContext context(resources);
  const TraceSlice all = {0, rows, PowerOfTwo::AtLeast(rows)};
  const ColumnRefs columns = DefineTrace(context.store, result, {&all, 1}).front();
  absl::StatusOr<Lease> lease;
  ASSIGN_OR_RETURN(owner->device, context.runner.RunOnFirstDevice([&](Workspace& device) {
    return (lease = device.Read(columns)).status();
  }));
  owner->lease = *std::move(lease);
  for (const Column& column : owner->lease.columns)
    result.device.push_back({column.data, column.type, rows});
  result.device_owner = {owner, owner->device.get()};
  return Trace(std::move(result));
}

}  // namespace

Prover::Prover(ProverOptions options)
    : resources_(std::make_unique<Resources>(std::move(options))) {}
Prover::Prover(std::unique_ptr<Resources> resources) : resources_(std::move(resources)) {}
Prover::Prover(Prover&&) noexcept = default;

Prover& Prover::operator=(Prover&& other) noexcept {
  const Prover replaced(std::exchange(resources_, std::move(other.resources_)));
  return *this;
}

Prover::~Prover() {
  // Destroying resources_ would wait for threads that exist only in the parent process.
  if (resources_ && resources_->is_inherited()) std::ignore = resources_.release();
}

absl::StatusOr<ProvingKey> Prover::Setup(const Air& air, const Parameters& parameters) const {
  return Enter(*resources_, [&] { return MakeKey(*resources_, air, parameters); });
}

absl::StatusOr<Proof> Prover::Prove(const ProvingKey& key, const Shard& traces,
                                    const Statement& statement, const ProveOptions& options) const {
  return ProveShards(key, {&traces, 1}, statement, options);
}

absl::StatusOr<Proof> Prover::ProveShards(const ProvingKey& key, std::span<const Shard> shards,
                                          const Statement& statement,
                                          const ProveOptions& options) const {
  ListedShards source(shards, statement);
  // The verifier's limits can be checked before proving only if the shards are given as a list.
  return RunProve(*resources_, key, source, options, CatchExceptions([&] {
    RETURN_IF_ERROR(CheckShardCount(shards.size()));
    return CheckStatement(key.data().key(), statement);
  }));
}

absl::StatusOr<Proof> Prover::ProveShards(const ProvingKey& key, ShardSource& source,
                                          const ProveOptions& options) const {
  return RunProve(*resources_, key, source, options, absl::OkStatus());
}

absl::Status Prover::FinishCompiling() const { return Enter(*resources_, FinishGpuKernels); }

absl::StatusOr<Trace> Prover::CopyToDevice(const Trace& trace) const {
  return Enter(*resources_, [&] { return MakeDeviceCopy(*resources_, trace.sources()); });
}

void Prover::ReleaseIdleMemory() const {
  if (resources_->is_inherited()) return;
  resources_->device_pool.Trim();
  resources_->host->Trim();
}

absl::Status Prover::Reset() const {
  return Enter(*resources_, [&] { return resources_->device_pool.Reset(); });
}

const ProverOptions& Prover::options() const { return resources_->options; }

Health Prover::health() const {
  if (resources_->is_inherited()) return {HealthState::kNeedsRestart, 0, kInheritedMessage};
  return resources_->device_pool.health();
}

Counters Prover::counters() const {
  return resources_->is_inherited() ? Counters() : resources_->counters();
}

const VerifyingKey& ProvingKey::verifying_key() const { return data_->verifying_key; }

absl::StatusOr<int> CountDevices() { return CatchExceptions(CountGpus); }

absl::StatusOr<std::vector<DeviceInfo>> ListDevices() { return CatchExceptions(ListGpus); }

}  // namespace spillway
