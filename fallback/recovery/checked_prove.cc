#include "fallback/recovery/checked_prove.h"

#include "absl/strings/str_cat.h"
#include "fallback/recovery/metered_shard_source.h"
#include "fallback/recovery/progress_reporter.h"
#include "fallback/recovery/recovering_step_runner.h"
#include "stark/debug/diagnosis.h"
#include "stark/prover/ranks.h"
#include "stark/prover/shards.h"
#include "stark/strategy/status_tags.h"
#include "stark/verifier/verifier.h"
#include "util/exceptions.h"
#include "util/parallel.h"
#include "util/status_macros.h"

namespace spillway {
namespace {

void ParallelForEach(size_t count, absl::FunctionRef<void(size_t)> body) {
  ParallelTasks(count, [&](uint64_t /*worker*/, uint64_t index) { body(index); });
}

class CheckedProve {
 public:
  CheckedProve(Resources& resources, const ProvingData& data, ShardSource& source,
               const ProveOptions& options)
      : resources_(resources),
        data_(data),
        source_(source, resources),
        options_(options),
        reporter_(resources, options) {}

  absl::StatusOr<Proof> Run(const absl::Status& precondition) {
    RETURN_IF_ERROR(Validate(options_.ranks));
    RETURN_IF_ERROR(AllGatherStatus(options_.ranks, precondition));
    absl::StatusOr<Proof> proof = Prove(/*uses_devices=*/true);
    if (!HasTag(proof.status(), kSuspectTag)) return proof;
    RETURN_IF_ERROR(AllGatherStatus(
        options_.ranks, CatchExceptions([&] { return DiagnoseSelfCheckFailure(proof.status()); })));
    proof = Prove(/*uses_devices=*/false);
    return HasTag(proof.status(), kSuspectTag) ? MakeUnexplainedFailureError(proof.status())
                                               : proof;
  }

  ~CheckedProve() { reporter_.report().peak_host_bytes = resources_.host->memory_use().peak; }

 private:
  RecoveringStepRunner Runner(TileStore& store, bool uses_devices) {
    // With multiple ranks, waiting for admission could deadlock with the prove that holds it.
    return {resources_,
            store,
            reporter_,
            {{options_.stop, options_.deadline}, uses_devices, options_.ranks.count == 1},
            &data_};
  }

  absl::StatusOr<Proof> ProveUnchecked(bool uses_devices) {
    TileStore store = resources_.MakeTileStore();
    RecoveringStepRunner runner = Runner(store, uses_devices);
    return ProveInShards(data_, source_, options_.ranks, store, runner, reporter_.report());
  }

  absl::StatusOr<Proof> Prove(bool uses_devices) {
    ASSIGN_OR_RETURN(Proof proof, ProveUnchecked(uses_devices));
    const double start = reporter_.seconds();
    const absl::Status verdict = CatchExceptions([&] {
      return AddTag(VerifyProof(data_.key(), source_.statement(), proof, ParallelForEach),
                    kSuspectTag);
    });
    reporter_.report().self_check_seconds += reporter_.seconds() - start;
    RETURN_IF_ERROR(AllGatherStatus(options_.ranks, verdict));
    return proof;
  }

  // Returns OK if the traces are valid and the prove should be repeated on the host.
  absl::Status DiagnoseSelfCheckFailure(const absl::Status& verify_status) {
    if (options_.ranks.rank == 0) {
      TileStore store = resources_.MakeTileStore();
      RecoveringStepRunner runner = Runner(store, /*uses_devices=*/false);
      RETURN_IF_ERROR(
          runner.Inspect([&](Workspace& host) { return Diagnose(data_, source_, host); }));
    }
    if (!reporter_.report().device && options_.ranks.count == 1)
      return MakeUnexplainedFailureError(verify_status);
    const absl::Status cause = absl::UnavailableError(
        absl::StrCat("self-check failed on valid traces: the device returned corrupt results (",
                     verify_status.message(), ")"));
    if (resources_.options.lowest_rung < Rung::kHost) {
      return absl::UnavailableError(
          absl::StrCat(cause.message(), "; the host is not allowed to take over"));
    }
    reporter_.RecordRecovery(Site::kSelfCheck, cause, Action::kHost);
    reporter_.Flush();
    return absl::OkStatus();
  }

  absl::Status MakeUnexplainedFailureError(const absl::Status& verify_status) const {
    return absl::InternalError(absl::StrCat(
        "the traces are right, but the prover went wrong: ", verify_status.message(),
        "; check that no trace changes during the prove, and that generators are repeatable",
        options_.ranks.count == 1 ? "" : "; every rank must also have the same shards"));
  }

  Resources& resources_;
  const ProvingData& data_;
  MeteredShardSource source_;
  const ProveOptions& options_;
  ProgressReporter reporter_;
};

}  // namespace

absl::StatusOr<Proof> ProveAndCheck(Resources& resources, const ProvingData& data,
                                    ShardSource& source, const ProveOptions& options,
                                    const absl::Status& precondition) {
  resources.Count([](Counters& counters) { ++counters.proves_running; });
  absl::StatusOr<Proof> proof = CatchExceptions(
      [&] { return CheckedProve(resources, data, source, options).Run(precondition); });
  const bool interrupted =
      absl::IsCancelled(proof.status()) || absl::IsDeadlineExceeded(proof.status());
  resources.Count([&](Counters& counters) {
    --counters.proves_running;
    ++(proof.ok()    ? counters.proves_finished
       : interrupted ? counters.proves_cancelled
                     : counters.proves_failed);
  });
  return proof;
}

}  // namespace spillway
