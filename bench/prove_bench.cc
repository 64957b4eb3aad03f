// Whole proves of many shapes, warm and self-checked. Counters give each step's milliseconds, and
// those of set-up, of verification on one thread and of parsing the key.
//
//   prove_bench --benchmark_filter=gpu/width_7/
#include <benchmark/benchmark.h>

#include <functional>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "bench/synthetic_workloads.h"
#include "bench/timing.h"
#include "harness/stopwatch.h"
#include "harness/workloads/wide_workload.h"
#include "hwy/targets.h"
#include "util/status_macros.h"

namespace spillway {
namespace {

using harness::Stopwatch;
using harness::TraceMemory;

struct Shape {
  std::string name;
  std::string description;
  std::function<harness::AirWorkloadOrError()> make;
  Parameters parameters;
  uint64_t upload_bytes = 0;     // of a trace that starts in host memory
  int64_t disabled_targets = 0;  // Highway's
};

// The host's large shapes have an eighth of the GPU's cells.
std::vector<Shape> ListShapes(StrategyChoice strategy) {
  const bool on_host = strategy == StrategyChoice::kHost;
  const int log_reduction = on_host ? 3 : 0;
  const auto size = [](int log_rows, int width) {
    return absl::StrCat("2^", log_rows, " × ", width);
  };
  const auto wide = [&](std::string name, int log_rows, int width, const char* note = "",
                        Parameters parameters = {}) -> Shape {
    const harness::WideOptions options = {
        .log_rows = log_rows,
        .width = width,
        .trace_memory = on_host ? TraceMemory::kPageable : TraceMemory::kDevice};
    return {std::move(name), absl::StrCat("`wide` ", size(log_rows, width), note),
            [=] { return MakeWideWorkload(options); }, parameters};
  };
  const int log_rows = 21 - log_reduction;
  const std::string large = size(log_rows, 64);
  const auto products = [&](std::string name, CellType type, bool row_major) -> Shape {
    const uint64_t cell_bytes = static_cast<uint64_t>(type);
    return {.name = std::move(name),
            .description = absl::StrCat("Products, ", large, ", ", 8 * cell_bytes, "-bit cells by ",
                                        row_major ? "rows" : "columns", " in host memory"),
            .make = [=] { return MakeProducts(log_rows, type, row_major); },
            .upload_bytes = 64 * cell_bytes << log_rows};
  };

  std::vector<Shape> shapes = {
      wide("rows_8", 8, 64),
      wide("rows_12", 12, 64),
      wide("rows_16", 16, 64),
      wide("rows_20", 20, 64),
      wide("width_1", 24 - log_reduction, 1),
      wide("width_7", 24 - log_reduction, 7),
      wide("width_100", 20 - log_reduction, 100),
      wide("width_3000", 15 - log_reduction, 3000),
      wide("keccak_trees", log_rows, 64, ", Keccak trees", {.hash = Hash::kKeccak256}),
      wide("blowup_4", log_rows, 64, ", blowup 4", {.blowup = 4}),
      {"small_tables", "Forty tables of 2^8 to 2^14 rows", MakeSmallTables},
      {"lookups", large + " range checks", [=] { return MakeRangeChecks(log_rows); }},
      {"degree_7", "Seventh powers, " + large, [=] { return MakeSeventhPowers(log_rows); }},
      {"preimages", "1,000 Keccak permutations", [] { return MakePreimages(1000); }},
      products("column_major", CellType::kU64, false),
      products("row_major", CellType::kU64, true),
      products("u32", CellType::kU32, false),
      products("u16", CellType::kU16, false),
      products("u8", CellType::kU8, false),
  };
  if (on_host) {
    shapes.push_back(wide("avx2", log_rows, 64, ", without AVX-512"));
    shapes.back().disabled_targets = HWY_AVX3 | HWY_AVX3_DL;
  }
  return shapes;
}

absl::StatusOr<double> MeasureMedianMilliseconds(const std::function<absl::Status()>& work) {
  std::vector<double> times(kRepeatCount);
  for (double& time : times) {
    const Stopwatch stopwatch;
    RETURN_IF_ERROR(work());
    time = 1e3 * stopwatch.seconds();
  }
  return ComputeMedian(times);
}

absl::Status RunBenchmark(benchmark::State& state, StrategyChoice strategy, const Shape& shape) {
  if (strategy == StrategyChoice::kGpu) RETURN_IF_ERROR(ListDevices().status());
  hwy::DisableTargets(shape.disabled_targets);
  const Prover prover({.strategy = strategy});
  ASSIGN_OR_RETURN(const std::unique_ptr<harness::AirWorkload> workload, shape.make());
  const Stopwatch setup_stopwatch;
  ASSIGN_OR_RETURN(const ProvingKey key, prover.Setup(workload->air(), shape.parameters));
  state.counters["setup_ms"] = 1e3 * setup_stopwatch.seconds();
  RETURN_IF_ERROR(workload->Prepare());
  RETURN_IF_ERROR(workload->Upload(prover));
  ASSIGN_OR_RETURN(const Proof proof, TimeProves(state, *workload, prover, key));

  const Statement statement = workload->statement();
  const std::vector<uint8_t> key_bytes = key.verifying_key().Serialize();
  const auto verify = [&] { return Verify(key.verifying_key(), statement, proof); };
  const auto parse = [&] { return VerifyingKey::Parse(key_bytes).status(); };
  ASSIGN_OR_RETURN(state.counters["verify_ms"], MeasureMedianMilliseconds(verify));
  ASSIGN_OR_RETURN(state.counters["parse_key_ms"], MeasureMedianMilliseconds(parse));
  state.counters["blowup"] = shape.parameters.blowup;
  state.counters["upload_bytes"] = shape.upload_bytes;
  state.SetLabel(shape.description);
  return absl::OkStatus();
}

bool RegisterBenchmarks(const std::string& name, StrategyChoice strategy) {
  for (const Shape& shape : ListShapes(strategy)) {
    benchmark::RegisterBenchmark(
        absl::StrCat(name, "/", shape.name).c_str(),
        [=](benchmark::State& state) { SkipIfError(state, RunBenchmark(state, strategy, shape)); })
        ->Iterations(1)
        ->UseManualTime()
        ->Unit(benchmark::kMillisecond);
  }
  return true;
}

[[maybe_unused]] const bool kRegistered =
    RegisterBenchmarks("host", StrategyChoice::kHost) &&
    RegisterBenchmarks("gpu", StrategyChoice::kGpu) &&
    RegisterBenchmarks("simulated", StrategyChoice::kSimulated);

}  // namespace
}  // namespace spillway
