// The LDE and the Merkle tree alone, on data that the strategy already holds.
//
//   kernel_bench --benchmark_filter='Lde/gpu'
#include <benchmark/benchmark.h>

#include "fallback/host/host_strategy.h"
#include "gpu/gpu_strategy.h"
#include "stark/hash/hash.h"
#include "stark/prover/matrix.h"
#include "util/status_macros.h"

namespace spillway {
namespace {

constexpr int kBatchSize = 5;  // operations between synchronizations, as in a step of a prove

// A trace of full 64-bit cells and buffers for its LDE and trees, with the prover's own spacing.
class CommitmentBuffers {
 public:
  CommitmentBuffers(Strategy& strategy, const benchmark::State& state)
      : strategy_(strategy),
        height_(PowerOfTwo::FromLog(static_cast<int>(state.range(0)))),
        width_(state.range(1)),
        blowup_(PowerOfTwo::AtLeast(state.range(2))) {}

  absl::Status Fill() {
    ASSIGN_OR_RETURN(trace_, Allocate(width_, height_.value()));
    ASSIGN_OR_RETURN(lde_, Allocate(width_ * blowup_.value(), height_.value()));
    ASSIGN_OR_RETURN(trees_, Allocate(kDigestWords * blowup_.value(), 2 * height_.value()));
    ASSIGN_OR_RETURN(state_,
                     Allocate(GetStateWordCount(Hash::kKeccak256, width_), height_.value()));
    for (uint64_t c = 0; c < width_; ++c) {
      RETURN_IF_ERROR(
          strategy_.Submit(Powers{height_.value(), Fp(c + 1), Pow(Fp(7), 99 + c), trace_[c]}));
    }
    return ExtendTrace();
  }

  absl::Status ExtendTrace() {
    std::vector<Column> columns(width_);
    for (uint64_t c = 0; c < width_; ++c) columns[c] = {trace_[c]};
    return strategy_.Submit(Extend{height_, std::move(columns),
                                   CosetShifts(height_, blowup_, 0, blowup_.value()), lde_});
  }

  template <Hash kHash>
  absl::Status BuildTrees() {
    HashLevels levels = {kHash, height_};
    for (uint64_t coset = 0; coset < blowup_.value(); ++coset) {
      std::vector<const uint64_t*> words(width_);
      for (uint64_t c = 0; c < width_; ++c) words[c] = lde_[c * blowup_.value() + coset];
      const WordColumns tree = levels.trees.emplace_back(trees_.FromColumn(kDigestWords * coset));
      RETURN_IF_ERROR(strategy_.Submit(HashRows{kHash, height_.value(), std::move(words),
                                                MessagePart{0, width_, width_}, state_,
                                                tree.FromRow(height_.value())}));
    }
    return strategy_.Submit(std::move(levels));
  }

  uint64_t cells() const { return height_.value() * width_; }

 private:
  absl::StatusOr<WordColumns> Allocate(uint64_t width, uint64_t row_count) {
    const uint64_t stride = GetColumnBytes(row_count, CellType::kU64) / sizeof(uint64_t);
    ASSIGN_OR_RETURN(buffers_.emplace_back(),
                     strategy_.Allocate(width * stride * sizeof(uint64_t)));
    return WordColumns{static_cast<uint64_t*>(buffers_.back().get()), stride};
  }

  Strategy& strategy_;
  PowerOfTwo height_;
  uint32_t width_;
  PowerOfTwo blowup_;
  std::vector<Buffer> buffers_;
  WordColumns trace_, lde_, trees_, state_;
};

void RunBenchmark(benchmark::State& state, bool on_gpu, absl::Status (CommitmentBuffers::*work)()) {
  const absl::Status status = [&]() -> absl::Status {
    ASSIGN_OR_RETURN(const std::unique_ptr<Strategy> strategy,
                     on_gpu ? MakeGpuStrategy(0, {}) : MakeHostStrategy(UINT64_MAX));
    CommitmentBuffers buffers(*strategy, state);
    RETURN_IF_ERROR(buffers.Fill());
    RETURN_IF_ERROR((buffers.*work)());
    RETURN_IF_ERROR(strategy->Finish());
    while (state.KeepRunningBatch(kBatchSize)) {
      for (int i = 0; i < kBatchSize; ++i) RETURN_IF_ERROR((buffers.*work)());
      RETURN_IF_ERROR(strategy->Finish());
    }
    state.SetItemsProcessed(static_cast<int64_t>(state.iterations() * buffers.cells()));
    return absl::OkStatus();
  }();
  if (!status.ok()) state.SkipWithError(std::string(status.message()).c_str());
}

void Lde(benchmark::State& state, bool on_gpu) {
  RunBenchmark(state, on_gpu, &CommitmentBuffers::ExtendTrace);
}
void Blake3Tree(benchmark::State& state, bool on_gpu) {
  RunBenchmark(state, on_gpu, &CommitmentBuffers::BuildTrees<Hash::kBlake3>);
}
void KeccakTree(benchmark::State& state, bool on_gpu) {
  RunBenchmark(state, on_gpu, &CommitmentBuffers::BuildTrees<Hash::kKeccak256>);
}

void AddCommonShapes(benchmark::internal::Benchmark* bench) {
  bench->ArgNames({"log_rows", "width", "blowup"})->Unit(benchmark::kMillisecond)->UseRealTime();
  bench->Args({16, 256, 2})->Args({20, 64, 2});
}

void AddTreeShapes(benchmark::internal::Benchmark* bench) {
  bench->Apply(AddCommonShapes)->Args({22, 128, 2});
}

// The shapes at which the baselines were measured, and then one of 2^26 cells at each other height.
void AddLdeShapes(benchmark::internal::Benchmark* bench) {
  bench->Apply(AddTreeShapes)->Args({20, 256, 2})->Args({22, 64, 2})->Args({24, 16, 2});
  bench->Args({22, 128, 4});
  for (const int log : {10, 12, 13, 14, 15, 17, 18, 19, 21, 23}) {
    bench->Args({log, (1 << (26 - log)) - 1, 2});
  }
}

BENCHMARK_CAPTURE(Lde, host, false)->Apply(AddCommonShapes);
BENCHMARK_CAPTURE(Lde, gpu, true)->Apply(AddLdeShapes);
BENCHMARK_CAPTURE(Blake3Tree, host, false)->Apply(AddCommonShapes);
BENCHMARK_CAPTURE(Blake3Tree, gpu, true)->Apply(AddTreeShapes);
BENCHMARK_CAPTURE(KeccakTree, host, false)->Apply(AddCommonShapes);
BENCHMARK_CAPTURE(KeccakTree, gpu, true)->Apply(AddTreeShapes);

}  // namespace
}  // namespace spillway
