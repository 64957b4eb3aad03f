// `spillway prove`.
#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "harness/command/console.h"
#include "harness/command/job.h"
#include "harness/command/outputs.h"
#include "harness/command/subcommands.h"
#include "harness/command/timeline.h"
#include "harness/measurement.h"
#include "harness/stopwatch.h"
#include "spillway/prover.h"

namespace spillway::harness {
namespace {

struct ProveResult {
  Proof proof;  // of the first repetition
  Measurement median;
};

// Compares everything but the key that affects the shards or the number of collective calls.
absl::Status CheckRanksHaveSameRequest(const Ranks& ranks, const Request& request,
                                       const Workload& workload) {
  if (ranks.count == 1) return absl::OkStatus();  // without hashing the inputs
  const WorkloadKind kind = request.workload.kind;
  std::map<std::string, std::string> values = workload.FingerprintInputs();
  values.insert({{"the version of spillway", SPILLWAY_VERSION},
                 {"the workload", GetWorkloadName(kind)},
                 {"--hash", request.parameters.hash == Hash::kBlake3 ? "blake3" : "keccak"},
                 {"--blowup", absl::StrCat(request.parameters.blowup)},
                 {"--security-bits", absl::StrCat(request.parameters.security_bits)},
                 {"--repeat", absl::StrCat(request.repeat_count)}});
  if (kind == WorkloadKind::kElf || kind == WorkloadKind::kBlock) {
    values["--epoch-log"] = absl::StrCat(request.workload.guest.epoch_log);
  }
  return CheckRanksAgree(ranks, values);
}

absl::Status CheckRanksHaveSameKey(const Ranks& ranks, const Request& request,
                                   const VerifyingKey& key) {
  const bool is_elf = request.workload.kind == WorkloadKind::kElf;
  return CheckRanksAgree(
      ranks, {{is_elf ? "the ELF program's key digest" : "the key digest", ToHex(key.digest())}});
}

absl::Status CheckFaultsHaveDevice(const Request& request, const Prover& prover) {
  if (request.prover.faults.empty() || prover.health().devices_in_service > 0) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(
      absl::StrCat("--fault needs a device to inject faults into, and ",
                   request.prover.strategy == StrategyChoice::kHost ? "--strategy host uses none"
                                                                    : "no GPU is usable",
                   "; use --strategy simulated"));
}

// An upper bound, since every attempt on a device ends in a finished step or a recovery.
uint64_t CountDeviceAttempts(const std::vector<Measurement>& runs, Site site) {
  const auto ran_on_device = [site](const Step& step) {
    return step.site == site && step.strategy != "host";
  };
  uint64_t attempt_count = 0;
  for (const Measurement& run : runs) {
    attempt_count += std::ranges::count_if(run.report.steps, ran_on_device) +
                     std::ranges::count(run.report.recoveries, site, &Recovery::site);
  }
  return attempt_count;
}

// The prover counts only the total, in which a sticky fault's repetitions can hide a fault that did
// not fire. The reports identify those whose site was not reached often enough.
void WarnOfUnfiredFaults(const std::vector<Fault>& faults, uint64_t fired_count,
                         const std::vector<Measurement>& runs) {
  std::vector<std::string> reachable_faults;
  for (const Fault& fault : faults) {
    if (fault.site && CountDeviceAttempts(runs, *fault.site) < fault.nth) {
      LogLine(absl::StrCat("spillway: warning: --fault ", ToString(fault), " did not fire"));
    } else {
      reachable_faults.push_back(ToString(fault));
    }
  }
  if (fired_count >= reachable_faults.size()) return;
  LogLine(absl::StrCat("spillway: warning: ", reachable_faults.size() - fired_count,
                       " of these faults did not fire: ", absl::StrJoin(reachable_faults, ", ")));
}

absl::StatusOr<ProveResult> ProveRepeatedly(const Request& request, const Ranks& ranks,
                                            const Prover& prover, Workload& workload) {
  const bool is_root = ranks.rank == 0;
  Proof first_proof;
  bool are_identical = true;
  std::vector<Measurement> runs;
  for (int i = 0; i < request.repeat_count; ++i) {
    Measurement run;
    ProveOptions options = {.report = &run.report, .ranks = ranks};
    if (is_root) options.on_step = LogStep;
    options.deadline = ComputeDeadline(request);
    const Stopwatch stopwatch;
    absl::StatusOr<Proof> proof = workload.Prove(prover, options);
    run.prove_seconds = stopwatch.seconds();
    if (!proof.ok()) return proof.status();
    run.work = workload.work();
    run.proof_bytes = proof->size();
    are_identical &= i == 0 || *proof == first_proof;
    if (i == 0) first_proof = *std::move(proof);
    if (is_root) LogLine(FormatSummary(run));
    runs.push_back(std::move(run));
    // Later repetitions then run compiled kernels.
    if (i == 0 && request.repeat_count > 1) prover.FinishCompiling().IgnoreError();
  }
  WarnOfUnfiredFaults(request.prover.faults, prover.counters().faults_fired, runs);
  std::ranges::sort(runs, {}, &Measurement::prove_seconds);
  Measurement& median = runs[runs.size() / 2];
  if (is_root && runs.size() > 1) {
    LogLine(absl::StrCat("median of ", runs.size(), are_identical ? " identical" : " differing",
                         " proofs: ", FormatSummary(median)));
  }
  return ProveResult{std::move(first_proof), std::move(median)};
}

// The proof comes first. Once it is written, a failure of one output does not prevent the others.
absl::Status WriteProveOutputs(const Outputs& outputs, const Workload& workload,
                               const ProveResult& result) {
  if (absl::Status status = outputs.proof->Write(result.proof); !status.ok()) return status;
  std::vector<std::string> errors;
  const auto record_error = [&errors](const absl::Status& status) {
    if (!status.ok()) errors.emplace_back(status.message());
  };
  if (outputs.guest_output) record_error(outputs.guest_output->Write(workload.output()));
  if (outputs.report) record_error(outputs.report->Write(FormatReport(result.median)));
  if (outputs.timeline) record_error(outputs.timeline->Write(FormatTimeline(result.median)));
  record_error(outputs.PrintResult(workload.result()));
  if (errors.empty()) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrJoin(errors, "; ") + " (the proof was written)");
}

}  // namespace

absl::Status RunProve(const Request& request) {
  // Before MPI opens its descriptors. Only rank 0 writes, so other ranks ignore an error.
  const absl::StatusOr<Outputs> outputs = ResolveOutputs(request);
  const absl::StatusOr<Job> job = request.no_mpi ? MakeIndependentJob() : JoinJob();
  if (!job.ok()) return job.status();
  const Ranks& ranks = job->ranks;
  if (ranks.rank == 0 && !outputs.ok()) return outputs.status();

  const WorkloadOrError loaded = LoadWorkload(request);
  if (!loaded.ok()) return loaded.status();
  Workload& workload = **loaded;
  absl::Status status = CheckRanksHaveSameRequest(ranks, request, workload);
  if (status.ok()) status = workload.Prepare();
  if (!status.ok()) return status;

  const Stopwatch setup_stopwatch;
  ProverOptions options = AssignGpu(request.prover, *job);
  options.log = LogLines;  // a flight record has several lines
  const Prover prover(std::move(options));
  const absl::StatusOr<VerifyingKey> key = workload.Setup(prover, request.parameters);
  if (!key.ok()) return key.status();
  const double setup_seconds = setup_stopwatch.seconds();
  status = CheckFaultsHaveDevice(request, prover);
  if (status.ok()) status = CheckRanksHaveSameKey(ranks, request, *key);
  if (status.ok()) status = workload.Upload(prover);
  if (!status.ok()) return status;

  absl::StatusOr<ProveResult> result = ProveRepeatedly(request, ranks, prover, workload);
  if (!result.ok()) return result.status();
  result->median.setup_seconds = setup_seconds;
  return ranks.rank == 0 ? WriteProveOutputs(*outputs, workload, *result) : absl::OkStatus();
}

}  // namespace spillway::harness
