// How the benchmarks time a whole prove.
#ifndef SPILLWAY_BENCH_TIMING_H_
#define SPILLWAY_BENCH_TIMING_H_

#include <benchmark/benchmark.h>

#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "harness/workloads/workload.h"

namespace spillway {

inline constexpr int kRepeatCount = 5;

// Marks the benchmark as failed, unless `status` is OK.
bool SkipIfError(benchmark::State& state, const absl::Status& status);

double ComputeMedian(std::vector<double> values);

// Proves once to warm up, and then kRepeatCount times, or three if those take two seconds. All
// must give the same proof, which is returned. `state`, a benchmark of one manually timed
// iteration, gets the median prove's time, and as counters its cells and each step's milliseconds.
absl::StatusOr<Proof> TimeProves(benchmark::State& state, harness::AirWorkload& workload,
                                 const Prover& prover, const ProvingKey& key);

}  // namespace spillway

#endif  // SPILLWAY_BENCH_TIMING_H_
