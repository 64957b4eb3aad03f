// The operations that sum over rows or over columns.
#include <algorithm>
#include <array>
#include <cstdint>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cuda/atomic>
#include <cuda/std/functional>
#include <vector>

#include "gpu/kernels/kernels.h"
#include "gpu/kernels/launch.cuh"
#include "lde/cells.h"

namespace spillway::gpu {
namespace {

constexpr uint32_t kBlockWarps = kBlockThreads / kWarpSize;
// A sum over rows is split into enough runs to give each multiprocessor this many blocks.
constexpr uint64_t kBlocksPerMultiprocessor = 32;
constexpr uint32_t kLoadsInFlight = 8;  // per thread

// The blocks that fit on one multiprocessor. It holds 2048 threads at these compute capabilities,
// and 1536 at the others that the library supports.
constexpr uint32_t CountResidentBlocks(int capability) {
  const bool is_large =
      capability == 80 || capability == 90 || capability == 100 || capability == 103;
  return (is_large ? 2048 : 1536) / kBlockThreads;
}

#ifdef __CUDA_ARCH__
constexpr uint32_t kCountingBlocks = CountResidentBlocks(__CUDA_ARCH__ / 10);
#else
[[maybe_unused]] constexpr uint32_t kCountingBlocks = 1;  // the host pass ignores launch bounds
#endif

using Plus = cuda::std::plus<Fp>;
using BlockReduce = cub::BlockReduce<Fp, kBlockThreads>;
using BlockScan = cub::BlockScan<Fp, kBlockThreads, cub::BLOCK_SCAN_WARP_SCANS>;
using WarpReduce = cub::WarpReduce<Fp>;

// Splits [0, rows) into `count` runs of `rows_each` consecutive rows. The last may be shorter.
struct Runs {
  Runs(uint64_t all_rows, uint64_t max_run_count)
      : rows(all_rows),
        rows_each(CeilDiv(all_rows, max_run_count * kBlockThreads) * kBlockThreads),
        count(CeilDiv(all_rows, rows_each)) {}

  __device__ uint64_t begin(uint32_t run) const { return run * rows_each; }
  __device__ uint64_t end(uint32_t run) const { return min(rows, begin(run + 1)); }

  uint64_t rows;
  uint64_t rows_each;
  uint32_t count;
};

// The sum of words first, first + step, ... below `end`.
__device__ Fp SumEvery(const uint64_t* words, uint64_t first, uint64_t end, uint32_t step) {
  Fp sum;
  for (uint64_t i = first; i < end; i += step) sum = sum + Fp::FromCanonical(words[i]);
  return sum;
}

// A block owns one run of one lookup. Lookups often concentrate on a few keys, and atomic additions
// to one address are serialized. So the block accumulates the first key that hashes to each slot in
// shared memory, and adds each total to its global count once.
__global__ void __launch_bounds__(kBlockThreads, kCountingBlocks)
    CountRuns(CountLookups lookups, Runs runs) {
  constexpr PowerOfTwo kTallies = PowerOfTwo::FromLog(10);
  __shared__ uint64_t owners[kTallies.value()];
  __shared__ uint32_t lows[kTallies.value()];  // native shared-memory atomic adds are 32-bit
  __shared__ uint32_t highs[kTallies.value()];
  const auto count = [&](uint64_t key, uint64_t multiplicity) {
    const uint64_t row = lookups.index.FindRow(key);
    if (row == LookupIndex::kAbsent) return;
    cuda::atomic_ref<uint64_t, cuda::thread_scope_device>(lookups.counts[row])
        .fetch_add(multiplicity, cuda::memory_order_relaxed);
  };
  const auto tally = [&](uint64_t key, uint64_t multiplicity) {
    // The hash depends on blockIdx.x, so keys that collide in one block rarely do in another.
    const uint64_t i = LookupIndex{nullptr, kTallies}.GetHomeSlot(key * (2 * blockIdx.x + 1));
    const cuda::atomic_ref<uint64_t, cuda::thread_scope_block> claim(owners[i]);
    uint64_t owner = claim.load(cuda::memory_order_relaxed);
    if (owner == LookupIndex::kAbsent) {
      claim.compare_exchange_strong(owner, key, cuda::memory_order_relaxed);
    }
    if (owner != key && owner != LookupIndex::kAbsent) return count(key, multiplicity);
    const auto low = static_cast<uint32_t>(multiplicity);
    const uint32_t high = (multiplicity + atomicAdd(&lows[i], low)) >> 32;
    if (high != 0) atomicAdd(&highs[i], high);
  };

  for (uint32_t i = threadIdx.x; i < kTallies.value(); i += kBlockThreads) {
    owners[i] = LookupIndex::kAbsent;
    lows[i] = highs[i] = 0;
  }
  __syncthreads();
  const WordColumns pair = lookups.pairs.FromColumn(2 * blockIdx.y);
  for (uint64_t row = runs.begin(blockIdx.x) + threadIdx.x; row < runs.end(blockIdx.x);
       row += kBlockThreads) {
    const uint64_t key = __ldcs(pair[0] + row);
    const uint64_t multiplicity = __ldcs(pair[1] + row);
    if (multiplicity != 0) tally(key, multiplicity);
  }
  __syncthreads();
  for (uint32_t i = threadIdx.x; i < kTallies.value(); i += kBlockThreads) {
    if (owners[i] != LookupIndex::kAbsent) count(owners[i], uint64_t{highs[i]} << 32 | lows[i]);
  }
}

// A block owns one run of one coordinate, and writes its sum.
__global__ void SumRuns(WordColumns column, Runs runs, WordColumns sums) {
  __shared__ BlockReduce::TempStorage storage;
  const Fp thread_sum = SumEvery(column[blockIdx.y], runs.begin(blockIdx.x) + threadIdx.x,
                                 runs.end(blockIdx.x), kBlockThreads);
  const Fp sum = BlockReduce(storage).Reduce(thread_sum, Plus());
  if (threadIdx.x == 0) sums[blockIdx.y][blockIdx.x] = sum.value();
}

// A block owns the same run as in SumRuns, and scans it kBlockThreads rows at a time. There are at
// most kBlockThreads runs, so each block also computes the prefix sums of `sums` itself.
__global__ void ScanRuns(WordColumns column, Runs runs, WordColumns sums, Fp rows_inverse,
                         uint64_t* total) {
  __shared__ BlockScan::TempStorage storage;
  __shared__ uint64_t earlier_runs;
  const auto scan = [&](Fp term, Fp start, Fp& sum) {
    BlockScan(storage).ExclusiveScan(term, term, start, Plus(), sum);
    __syncthreads();
    return term;
  };
  Fp whole;
  const Fp before =
      scan(threadIdx.x < runs.count ? Fp(sums[blockIdx.y][threadIdx.x]) : Fp(), Fp(), whole);
  if (threadIdx.x == blockIdx.x) earlier_runs = before.value();
  if (threadIdx.x == 0 && blockIdx.x == 0) total[blockIdx.y] = whole.value();
  __syncthreads();

  const Fp share = whole * rows_inverse;
  Fp running = Fp(earlier_runs) - Fp(runs.begin(blockIdx.x)) * share;
  uint64_t* const words = column[blockIdx.y];
  for (uint64_t at = runs.begin(blockIdx.x); at < runs.end(blockIdx.x); at += kBlockThreads) {
    const uint64_t row = at + threadIdx.x;
    Fp stretch;
    const Fp sum = scan(row < runs.rows ? Fp(words[row]) - share : Fp(), running, stretch);
    if (row < runs.rows) words[row] = sum.value();
    running = running + stretch;
  }
}

// A warp owns one run of one column, so a block's warps share the run's weights in L1. Word i of
// the result goes to partial[i][run].
template <int kWeights>
__global__ void __launch_bounds__(kBlockThreads, 2)
    WeighRuns(const __grid_constant__ List<Column> columns, std::array<WordColumns, 2> weights,
              Runs runs, WordColumns partial) {
  __shared__ WarpReduce::TempStorage storage[kBlockWarps];
  const uint32_t warp = threadIdx.x / kWarpSize;
  const uint32_t column = blockIdx.x * kBlockWarps + warp;
  if (column >= columns.size) return;

  CubicSum<Fp> sums[kWeights];
  const auto add = [&](uint64_t row, uint64_t cell) {
    for (int w = 0; w < kWeights; ++w) {
      sums[w].Add(LoadCubic<Fp>(weights[w], row), Fp::FromCanonical(cell));
    }
  };
  VisitCells(columns.data()[column], [&](const auto* cells) {
    const uint64_t end = runs.end(blockIdx.y);
    uint64_t row = runs.begin(blockIdx.y) + threadIdx.x % kWarpSize;
    for (; row + (kLoadsInFlight - 1) * kWarpSize < end; row += kLoadsInFlight * kWarpSize) {
      uint64_t loaded[kLoadsInFlight];
#pragma unroll
      for (uint32_t i = 0; i < kLoadsInFlight; ++i) loaded[i] = __ldcg(cells + row + i * kWarpSize);
#pragma unroll
      for (uint32_t i = 0; i < kLoadsInFlight; ++i) add(row + i * kWarpSize, loaded[i]);
    }
#pragma unroll 1
    for (; row < end; row += kWarpSize) add(row, cells[row]);
  });
  for (int w = 0; w < kWeights; ++w) {
    const Fp3 thread_sum = sums[w].Reduce();
    for (int k = 0; k < kExtensionDegree; ++k) {
      const Fp sum = WarpReduce(storage[warp]).Reduce(thread_sum.c[k], Plus());
      if (threadIdx.x % kWarpSize != 0) continue;
      partial[kExtensionDegree * (uint64_t{column} * kWeights + w) + k][blockIdx.y] = sum.value();
    }
  }
}

// A block of one warp owns one word of the result.
__global__ void SumPartials(WordColumns partial, uint64_t* out) {
  __shared__ WarpReduce::TempStorage storage;
  const Fp thread_sum = SumEvery(partial[blockIdx.x], threadIdx.x, partial.stride, kWarpSize);
  const Fp sum = WarpReduce(storage).Reduce(thread_sum, Plus());
  if (threadIdx.x == 0) out[blockIdx.x] = sum.value();
}

struct Term {
  const void* cells;
  Fp3 coefficient;
};

// The number of terms of each cell type, narrowest first. Sorting by type avoids branches.
using TypeCounts = std::array<uint32_t, 4>;

template <class Cell>
__device__ __forceinline__ const Term* AddTerms(const Term* terms, uint32_t count, uint64_t row,
                                                CubicSum<Fp>& sum) {
#pragma unroll kLoadsInFlight
  for (uint32_t i = 0; i < count; ++i) {
    const Cell cell = __ldcs(static_cast<const Cell*>(terms[i].cells) + row);
    sum.Add(terms[i].coefficient, Fp::FromCanonical(cell));
  }
  return terms + count;
}

// A thread owns one row.
__global__ void __launch_bounds__(kBlockThreads)
    CombineRows(uint64_t rows, const __grid_constant__ List<Term> list, TypeCounts counts,
                WordColumns out) {
  const uint64_t row = ThreadInGrid();
  if (row >= rows) return;
  CubicSum<Fp> sum;
  const Term* terms = AddTerms<uint8_t>(list.data(), counts[0], row, sum);
  terms = AddTerms<uint16_t>(terms, counts[1], row, sum);
  terms = AddTerms<uint32_t>(terms, counts[2], row, sum);
  AddTerms<uint64_t>(terms, counts[3], row, sum);
  StoreCubic(LoadCubic<Fp>(out, row) + sum.Reduce(), out, row);
}

}  // namespace

absl::Status Enqueue(Context& context, const CountLookups& lookups) {
  const Runs runs(lookups.rows, std::max(CountResidentBlocks(context.capability) *
                                             context.multiprocessors / lookups.lookups,
                                         1U));
  return Launch(context, CountRuns, {dim3(runs.count, lookups.lookups)}, lookups, runs);
}

absl::Status Enqueue(Context& context, const RunningSum& sum) {
  const Runs runs(sum.rows.value(), kBlockThreads);
  ASSIGN_OR_RETURN(const DeviceMemory memory,
                   context.pool.Allocate(kExtensionDegree * runs.count * sizeof(uint64_t)));
  const WordColumns sums = {static_cast<uint64_t*>(memory.get()), runs.count};
  const Grid grid = {dim3(runs.count, kExtensionDegree)};
  RETURN_IF_ERROR(Launch(context, SumRuns, grid, sum.column, runs, sums));
  return Launch(context, ScanRuns, grid, sum.column, runs, sums, Inverse(Fp(runs.rows)), sum.total);
}

absl::Status Enqueue(Context& context, const InnerProducts& products) {
  const uint64_t groups = CeilDiv(products.columns.size(), kBlockWarps);
  const Runs runs(products.rows,
                  CeilDiv(kBlocksPerMultiprocessor * context.multiprocessors, groups));
  const uint64_t words = kExtensionDegree * products.columns.size() * products.weights.size();
  ASSIGN_OR_RETURN(const DeviceMemory memory,
                   context.pool.Allocate(words * runs.count * sizeof(uint64_t)));
  const WordColumns partial = {static_cast<uint64_t*>(memory.get()), runs.count};
  ASSIGN_OR_RETURN(const auto columns, SendList<Column>(context, products.columns));
  RETURN_IF_ERROR(Launch(context, products.weights.size() == 1 ? WeighRuns<1> : WeighRuns<2>,
                         {dim3(groups, runs.count)}, columns.list,
                         std::array{products.weights.front(), products.weights.back()}, runs,
                         partial));
  return Launch(context, SumPartials, {dim3(words), kWarpSize}, partial, products.out);
}

absl::Status Enqueue(Context& context, const Combine& combine) {
  std::vector<Term> terms;
  TypeCounts counts = {};
  for (size_t type = 0; type < counts.size(); ++type) {
    for (size_t c = 0; c < combine.columns.size(); ++c) {
      if (SizeOf(combine.columns[c].type) != uint64_t{1} << type) continue;
      terms.push_back({combine.columns[c].data, combine.coefficients[c]});
      ++counts[type];
    }
  }
  ASSIGN_OR_RETURN(const auto sent, SendList<Term>(context, terms));
  return Launch(context, CombineRows, ThreadForEach(combine.rows), combine.rows, sent.list, counts,
                combine.sum);
}

}  // namespace spillway::gpu
