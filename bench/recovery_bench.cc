// Measures recovery on a GPU: its cost under a memory limit, its overhead with none, and the
// latency of a small prove that shares the card.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <memory>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "bench/timing.h"
#include "fallback/host/host_strategy.h"
#include "gpu/gpu_strategy.h"
#include "harness/stopwatch.h"
#include "harness/workloads/wide_workload.h"
#include "stark/prover/shards.h"
#include "tests/support/problem.h"
#include "util/status_macros.h"

namespace spillway {
namespace {

using harness::AirWorkload;
using harness::Stopwatch;
using harness::TraceMemory;

std::unique_ptr<AirWorkload> MakeWide(int log_rows, int width, TraceMemory memory) {
  std::unique_ptr<AirWorkload> wide =
      harness::MakeWideWorkload({.log_rows = log_rows, .width = width, .trace_memory = memory})
          .value();
  if (!wide->Prepare().ok()) return nullptr;
  return wide;
}

bool SkipIfNoGpu(benchmark::State& state) { return SkipIfError(state, CountGpus().status()); }

// `wide` 2^23 x 128 from host memory. The argument is the budget in MB, or -1 for the host alone.
void Budget(benchmark::State& state) {
  if (SkipIfNoGpu(state)) return;
  static const std::unique_ptr<AirWorkload> kWide = MakeWide(23, 128, TraceMemory::kPageable);
  if (!kWide) return state.SkipWithError("the trace does not fit in host memory");
  const Prover prover = test::MakeQuietProver(
      state.range(0) < 0 ? ProverOptions{.strategy = StrategyChoice::kHost}
                         : ProverOptions{.vram_limit = state.range(0) * 1000000});
  const absl::StatusOr<Proof> proof =
      TimeProves(state, *kWide, prover, prover.Setup(kWide->air()).value());
  if (SkipIfError(state, proof.status())) return;
  static const Proof kExpected = *proof;
  if (*proof != kExpected) state.SkipWithError("the bytes differ between budgets");
}

// Runs every step on one GPU, with no admission, device lock, fault injection or recovery.
class BareStepRunner final : public StepRunner, private ExecutionContext {
 public:
  BareStepRunner(TileStore& store, Strategy& host, Strategy& gpu)
      : ExecutionContext(store, host), gpu_(gpu) {}

  absl::Status Run(Site /*site*/, uint32_t /*shard*/, Body body) override {
    Workspace workspace(*this, Side::kDevice, gpu_);
    RETURN_IF_ERROR(body(workspace));
    return gpu_.Finish();
  }

 private:
  Memory device() const override { return &gpu_; }
  bool is_trace_device() const override { return true; }

  Strategy& gpu_;
};

// A prove from a device trace, alternating with the rounds alone on the same trace.
void NoPressure(benchmark::State& state) {
  if (SkipIfNoGpu(state)) return;
  test::Relay problem(uint64_t{1} << state.range(0));
  const Prover prover({.strategy = StrategyChoice::kGpu});
  const ProvingKey key = prover.Setup(problem.air).value();
  for (Trace& trace : problem.shards[0]) trace = prover.CopyToDevice(trace).value();
  const std::unique_ptr<Strategy> host = MakeHostStrategy(UINT64_MAX);
  const std::unique_ptr<Strategy> gpu = MakeGpuStrategy(0, {}).value();

  prover.ProveShards(key, problem.shards, problem.statement).value();
  if (SkipIfError(state, prover.FinishCompiling())) return;

  std::vector<double> bare_seconds;
  std::vector<double> prover_seconds;
  std::vector<double> self_check;
  for ([[maybe_unused]] auto iteration : state) {
    Report report;
    const Stopwatch bare_stopwatch;
    TileStore store;
    BareStepRunner runner(store, *host, *gpu);
    ListedShards source(problem.shards, problem.statement);
    const Proof expected = ProveInShards(key.data(), source, {}, store, runner, report).value();
    bare_seconds.push_back(bare_stopwatch.seconds());
    const Stopwatch prover_stopwatch;
    const Proof proof = prover.ProveShards(key, source, {.report = &report}).value();
    prover_seconds.push_back(prover_stopwatch.seconds());
    self_check.push_back(report.self_check_seconds);
    if (proof != expected) state.SkipWithError("the bytes differ");
  }
  state.counters["bare_ms"] = 1e3 * ComputeMedian(bare_seconds);
  state.counters["whole_ms"] = 1e3 * ComputeMedian(prover_seconds);
  state.counters["self_check_ms"] = 1e3 * ComputeMedian(self_check);
}

// `wide` 2^12 x 16, while this many threads prove 2^22 x 128 repeatedly.
void SmallBehindLarge(benchmark::State& state) {
  if (SkipIfNoGpu(state)) return;
  const Prover prover({.strategy = StrategyChoice::kGpu});
  const std::unique_ptr<AirWorkload> small = MakeWide(12, 16, TraceMemory::kPageable);
  const std::unique_ptr<AirWorkload> large = MakeWide(22, 128, TraceMemory::kDevice);
  if (!large || !large->Upload(prover).ok())
    return state.SkipWithError("the large trace does not fit");
  const ProvingKey small_key = prover.Setup(small->air()).value();
  const ProvingKey large_key = prover.Setup(large->air()).value();
  large->ProveWithKey(prover, large_key, {}).value();
  small->ProveWithKey(prover, small_key, {}).value();
  if (SkipIfError(state, prover.FinishCompiling())) return;
  std::vector<std::jthread> threads(state.range(0));
  for (std::jthread& thread : threads) {
    thread = std::jthread([&](const std::stop_token& stop) {
      while (large->ProveWithKey(prover, large_key, {.stop = stop}).ok()) {
      }
    });
  }
  std::vector<double> latencies;
  for ([[maybe_unused]] auto iteration : state) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10 + latencies.size() * 7 % 45));
    const Stopwatch stopwatch;
    small->ProveWithKey(prover, small_key, {}).value();
    state.SetIterationTime(latencies.emplace_back(stopwatch.seconds()));
  }
  state.counters["median_ms"] = 1e3 * ComputeMedian(latencies);
  state.counters["worst_ms"] = 1e3 * std::ranges::max(latencies);
}

BENCHMARK(Budget)
    ->ArgsProduct({{-1, 0, 500, 1000, 2000, 4000, 7600, 12000, 20000, 40000}})
    ->Iterations(1)
    ->UseManualTime()
    ->Unit(benchmark::kSecond);
BENCHMARK(NoPressure)->Arg(23)->Iterations(21)->UseRealTime()->Unit(benchmark::kMillisecond);
BENCHMARK(SmallBehindLarge)
    ->Arg(0)
    ->Arg(2)
    ->Iterations(41)
    ->UseManualTime()
    ->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace spillway
