#include "tests/support/drills.h"

#include <algorithm>
#include <array>
#include <latch>
#include <thread>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "util/status_macros.h"

namespace spillway::test {
namespace {

absl::Status Under(const std::string& conditions, const absl::Status& status) {
  return status.ok()
             ? status
             : absl::Status(status.code(), absl::StrCat(conditions, ": ", status.message()));
}

}  // namespace

Rung FindLowestRung(const Report& report) {
  const auto took = [&](Action action) {
    return std::ranges::contains(report.recoveries, action, &Recovery::action);
  };
  if (took(Action::kHost)) return Rung::kHost;
  if (took(Action::kSpill)) return Rung::kSpill;
  return report.recoveries.empty() ? Rung::kResident : Rung::kEvict;
}

const char* GetRungName(Rung rung) {
  return std::array{"Resident", "Evict", "Spill", "Host"}[std::to_underlying(rung)];
}

Drills::Drills(const Problem& problem)
    : problem_(problem),
      key_(problem.Key().value()),
      expected_(problem.Prove({.strategy = StrategyChoice::kHost, .threads = 1}).value()) {}

absl::Status Drills::Prove(const Prover& prover, const ProveOptions& options) const {
  ASSIGN_OR_RETURN(const Proof proof,
                   prover.ProveShards(key_, problem_.shards, problem_.statement, options));
  return proof == expected_ ? absl::OkStatus() : absl::UnknownError("the proof has other bytes");
}

absl::Status Drills::Prove(const ProverOptions& options, Report* report) const {
  Report unwanted;
  Report& seen = report != nullptr ? *report : unwanted;
  const Prover prover = MakeQuietProver(options);
  uint64_t reserved = 0;
  const auto watch = [&](const Step&, int, int) {
    reserved = std::max(reserved, prover.counters().device_bytes);
  };
  RETURN_IF_ERROR(Prove(prover, {.report = &seen, .on_step = watch}));
  if (std::max(reserved, seen.peak_device_bytes) > options.vram_limit.value_or(UINT64_MAX)) {
    return absl::UnknownError(absl::StrCat("the prover went over its budget, to ", reserved));
  }
  const bool garbled = std::ranges::contains(seen.recoveries, Site::kSelfCheck, &Recovery::site);
  if (garbled && !std::ranges::contains(options.faults, FaultKind::kCorrupt, &Fault::kind)) {
    return absl::UnknownError("only the self-check saved the proof");
  }
  if (options.faults.empty() || prover.counters().faults_fired > 0) return absl::OkStatus();
  return absl::NotFoundError("no fault fired");
}

absl::StatusOr<uint64_t> Drills::MeasureResidentBytes(ProverOptions options) const {
  options.vram_limit.reset();
  Report report;
  RETURN_IF_ERROR(Prove(options, &report));
  return report.peak_device_bytes;
}

absl::StatusOr<ProverOptions> Drills::FindOptionsForRung(ProverOptions options, Rung rung) const {
  if (rung == Rung::kResident) return options;
  ASSIGN_OR_RETURN(uint64_t bytes, MeasureResidentBytes(options));
  for (Report report; bytes > 0; bytes = bytes / 8 * 7) {
    options.vram_limit = bytes;
    RETURN_IF_ERROR(Prove(options, &report));
    if (FindLowestRung(report) == rung) return options;
  }
  return absl::NotFoundError("no budget leads to that rung");
}

absl::Status Drills::Matrix(ProverOptions options, FaultKind kind) const {
  Report clean;
  RETURN_IF_ERROR(Prove(options, &clean));
  for (const Step& step : clean.steps) {
    for (const int variant : {0, 1, 2, 3}) {
      const Fault fault = {
          .kind = kind, .site = step.site, .sticky = variant % 2 == 1, .midway = variant >= 2};
      options.faults = {fault};
      const absl::Status status = Prove(options);
      // A midway fault cannot fire in a step that the device lacks the memory to start.
      if (absl::IsNotFound(status) && fault.midway && step.strategy == "host") continue;
      RETURN_IF_ERROR(Under(ToString(fault), status));
    }
  }
  return absl::OkStatus();
}

absl::Status Drills::CheckEveryAllocation(ProverOptions options, FaultKind kind,
                                          uint64_t stride) const {
  for (uint64_t nth = 1;; nth += stride) {
    for (const bool sticky : {false, true}) {
      options.faults = {{.kind = kind, .nth = nth, .sticky = sticky}};
      const absl::Status status = Prove(options);
      if (absl::IsNotFound(status) && nth > kSites.size()) return absl::OkStatus();
      RETURN_IF_ERROR(Under(ToString(options.faults.front()), status));
    }
  }
}

absl::Status Drills::CheckBudgets(ProverOptions options, uint64_t steps) const {
  ASSIGN_OR_RETURN(const uint64_t resident_bytes, MeasureResidentBytes(options));
  for (uint64_t i = 0; i <= steps; ++i) {
    options.vram_limit = 2 * resident_bytes * i * i / (steps * steps);
    RETURN_IF_ERROR(Under(absl::StrCat("a budget of ", *options.vram_limit), Prove(options)));
  }
  return absl::OkStatus();
}

absl::Status Drills::ProveConcurrently(const Prover& prover, int proves) const {
  std::vector<absl::Status> results(proves);
  std::latch start(proves);
  std::vector<std::jthread> threads;
  threads.reserve(proves);
  for (absl::Status& result : results) {
    threads.emplace_back([&] {
      start.arrive_and_wait();
      result = Prove(prover);
    });
  }
  threads.clear();
  for (const absl::Status& result : results) RETURN_IF_ERROR(result);
  return absl::OkStatus();
}

}  // namespace spillway::test
