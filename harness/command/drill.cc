// `spillway drill`: proves under every fault at every site, and prints the matrix.
#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "harness/command/console.h"
#include "harness/command/job.h"
#include "harness/command/outputs.h"
#include "harness/command/subcommands.h"
#include "harness/stopwatch.h"
#include "spillway/fault.h"

namespace spillway::harness {
namespace {

struct Trial {
  absl::StatusOr<Proof> proof;
  Report report;
  double seconds = 0;
  bool fault_fired = false;
};

class Drill {
 public:
  Drill(const Request& request, Workload& workload, ProverOptions options)
      : request_(request), workload_(workload), options_(std::move(options)) {}

  absl::Status Run() {
    RunTrial({});  // a warm-up, so that the baseline's time excludes compilation
    baseline_ = RunTrial({});
    if (!baseline_.proof.ok()) return baseline_.proof.status();
    absl::Status status =
        PrintLines(absl::StrFormat("%.3f s on %s with no fault", baseline_.seconds,
                                   baseline_.report.device.value_or("the host")));
    if (status.ok()) status = PrintMatrix(/*sticky=*/false);
    if (status.ok()) status = PrintMatrix(/*sticky=*/true);
    if (!status.ok()) return status;
    if (failed_cell_count_ > 0) {
      return absl::FailedPreconditionError(
          absl::StrCat(failed_cell_count_, " cell(s) of the drill failed"));
    }
    return PrintLines("\nevery fault fired, and every prove gave the same bytes");
  }

 private:
  // Uses a new prover, because faults are options of the prover.
  Trial RunTrial(std::vector<Fault> faults) const {
    ProverOptions options = options_;
    options.faults = std::move(faults);
    options.log = [](std::string_view) {};
    const Prover prover(std::move(options));
    const absl::StatusOr<VerifyingKey> key = workload_.Setup(prover, request_.parameters);
    if (!key.ok()) return {key.status()};
    if (absl::Status status = workload_.Upload(prover); !status.ok()) return {status};
    Trial trial;
    const Stopwatch stopwatch;
    trial.proof = workload_.Prove(prover, {.report = &trial.report});
    trial.seconds = stopwatch.seconds();
    trial.fault_fired = prover.counters().faults_fired > 0;
    prover.FinishCompiling().IgnoreError();  // so that later trials time the same kernels
    return trial;
  }

  // Returns the cell's text.
  std::string RunCell(const Fault& fault) {
    if (fault.site && !std::ranges::contains(baseline_.report.steps, *fault.site, &Step::site)) {
      return "no such step";
    }
    const Trial trial = RunTrial({fault});
    if (!trial.proof.ok()) return RecordFailure(fault, "DIED", trial.proof.status().message());
    if (*trial.proof != *baseline_.proof) {
      return RecordFailure(fault, "DIFFERS", "the proof differs from the one with no fault");
    }
    if (!trial.fault_fired) return RecordFailure(fault, "NOT FIRED", "the fault did not fire");
    const std::vector<Recovery>& recoveries = trial.report.recoveries;
    const bool used_host = std::ranges::contains(recoveries, Action::kHost, &Recovery::action);
    const std::string_view outcome = used_host            ? "host"
                                     : recoveries.empty() ? "harmless"
                                                          : Name(recoveries.back().action);
    return absl::StrFormat("%s %.1fx", std::string(outcome), trial.seconds / baseline_.seconds);
  }

  std::string RecordFailure(const Fault& fault, const char* cell_text, absl::string_view cause) {
    ++failed_cell_count_;
    LogLine(absl::StrCat(ToString(fault), ": ", cause));
    return cell_text;
  }

  absl::Status PrintMatrix(bool sticky) {
    const auto format_row = [](std::string_view title, const auto& get_cell) {
      std::string row = absl::StrFormat("%-16s", std::string(title));
      for (const FaultKind kind : kFaultKinds) absl::StrAppendFormat(&row, "%15s", get_cell(kind));
      return row;
    };
    const auto get_name = [](FaultKind kind) { return std::string(Name(kind)); };
    absl::Status status = PrintLines("\n" + format_row(sticky ? "sticky" : "one-shot", get_name));
    std::vector<std::optional<Site>> sites(kSites.begin(), kSites.end());
    sites.emplace_back();
    for (const std::optional<Site>& site : sites) {
      if (!status.ok()) break;
      status = PrintLines(format_row(site ? Name(*site) : "alloc", [&](FaultKind kind) {
        return RunCell({.kind = kind, .site = site, .sticky = sticky, .midway = request_.midway});
      }));
    }
    return status;
  }

  const Request& request_;
  Workload& workload_;
  ProverOptions options_;
  Trial baseline_;
  int failed_cell_count_ = 0;
};

}  // namespace

absl::Status RunDrill(const Request& request) {
  if (request.prover.strategy == StrategyChoice::kHost) {
    return absl::InvalidArgumentError(
        "a drill needs a device to inject faults into; use --strategy simulated");
  }
  if (absl::Status status = ResolveOutputs(request).status(); !status.ok()) return status;
  const WorkloadOrError workload = LoadAndPrepareWorkload(request);
  if (!workload.ok()) return workload.status();
  ProverOptions options = AssignGpu(request.prover, MakeIndependentJob());
  options.log = LogLines;
  if (options.strategy == StrategyChoice::kAuto &&
      Prover(options).health().devices_in_service == 0) {
    LogLine("no GPU is usable, so the drill runs on the simulated device");
    options.strategy = StrategyChoice::kSimulated;
  }
  return Drill(request, **workload, std::move(options)).Run();
}

}  // namespace spillway::harness
