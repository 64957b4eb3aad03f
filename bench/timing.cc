#include "bench/timing.h"

#include <algorithm>
#include <string>

#include "harness/measurement.h"
#include "harness/stopwatch.h"
#include "util/status_macros.h"

namespace spillway {

using harness::Measurement;
using harness::Stopwatch;

bool SkipIfError(benchmark::State& state, const absl::Status& status) {
  if (!status.ok()) state.SkipWithError(std::string(status.message()).c_str());
  return !status.ok();
}

double ComputeMedian(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

absl::StatusOr<Proof> TimeProves(benchmark::State& state, harness::AirWorkload& workload,
                                 const Prover& prover, const ProvingKey& key) {
  constexpr size_t kMinRepeatCount = 3;
  constexpr double kTimeBudgetSeconds = 2;
  ASSIGN_OR_RETURN(Proof first, workload.ProveWithKey(prover, key, {}));
  RETURN_IF_ERROR(prover.FinishCompiling());
  std::vector<Measurement> runs;
  const Stopwatch total_stopwatch;
  while (runs.size() <
         (total_stopwatch.seconds() < kTimeBudgetSeconds ? kRepeatCount : kMinRepeatCount)) {
    Measurement& run = runs.emplace_back();
    const Stopwatch stopwatch;
    ASSIGN_OR_RETURN(const Proof proof,
                     workload.ProveWithKey(prover, key, {.report = &run.report}));
    run.prove_seconds = stopwatch.seconds();
    if (proof != first) return absl::InternalError("the bytes differ between proves");
  }
  std::ranges::sort(runs, {}, &Measurement::prove_seconds);
  const Measurement& median = runs[runs.size() / 2];
  for ([[maybe_unused]] auto iteration : state) state.SetIterationTime(median.prove_seconds);

  benchmark::UserCounters& counters = state.counters;
  for (const Step& step : median.report.steps) {
    counters[std::string(Name(step.site))].value += 1e3 * step.seconds;
    counters["host_steps"].value += step.strategy == "host" ? 1 : 0;
  }
  counters["self_check_ms"] = 1e3 * median.report.self_check_seconds;
  counters["cells"] = median.report.committed_cells;
  counters["ns_a_cell"] = 1e9 * median.prove_seconds / median.report.committed_cells;
  counters["proof_bytes"] = first.size();
  counters["proves"] = runs.size();
  return first;
}

}  // namespace spillway
