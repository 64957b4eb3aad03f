// Sums of cells times extension elements: per column (InnerProducts) and per row (Combine).
#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "fallback/host/kernels.h"
#include "field/cell_factor.h"
#include "field/extension.h"
#include "lde/cells.h"
#include "util/parallel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "fallback/host/sum_kernels.cc"
#include "hwy/foreach_target.h"
// Per-target headers come after foreach_target.h.
#include "field/cell_sum-inl.h"
#include "field/fp_vector-inl.h"
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace spillway::HWY_NAMESPACE {
namespace {

// Combine reads this many columns per pass: enough to amortize a modular reduction, and few enough
// that prefetched cache lines are not evicted before they are read.
constexpr uint64_t kCombineColumns = 16;
static_assert(kCombineColumns <= kMaxCellTerms);
constexpr uint64_t kPrefetchBytes = 256;

Fp SumOfLanes(const FpVector& vector) {
  uint64_t lanes[kLanes];
  vector.Store(lanes);
  Fp sum;
  for (const uint64_t lane : lanes) sum = sum + Fp::FromCanonical(lane);
  return sum;
}

// Also prefetches the column `next`, whose address the hardware prefetcher cannot predict.
template <class Cell>
SPILLWAY_KERNEL Fp3 ComputeInnerProduct(const Cell* cells, WordColumns weights, uint64_t rows,
                                        Column next) {
  Cubic<FpVector> total;
  uint64_t row = 0;
  while (row + kLanes <= rows) {
    CellSum limbs[kCellLimbs<Cell>];
    const uint64_t end = std::min(rows, row + kMaxCellTerms * kLanes);
    for (; row + kLanes <= end; row += kLanes) {
      __builtin_prefetch(Skip(next, row).data, 0, 2);
      const Cubic<FpVector> weight = LoadCubic<FpVector>(weights, row);
      const Words words = Words::Load(cells + row);
#pragma GCC unroll 3
      for (int i = 0; i < kCellLimbs<Cell>; ++i) limbs[i].AddLimb(weight, CellLimb<Cell>(words, i));
    }
    Cubic<FpVector> sum = limbs[kCellLimbs<Cell> - 1].Reduce();
#pragma GCC unroll 2
    for (int i = kCellLimbs<Cell> - 2; i >= 0; --i) {
      sum = sum * FpVector(Fp(uint64_t{1} << kCellLimbBits)) + limbs[i].Reduce();
    }
    total = total + sum;
  }
  Fp3 result = {SumOfLanes(total.c[0]), SumOfLanes(total.c[1]), SumOfLanes(total.c[2])};
  for (; row < rows; ++row) result = result + LoadCubic<Fp>(weights, row) * Fp(cells[row]);
  return result;
}

Fp3 InnerProduct(Column column, WordColumns weights, uint64_t rows, Column next) {
  Fp3 result;
  VisitCells(column,
             [&](const auto* cells) { result = ComputeInnerProduct(cells, weights, rows, next); });
  return result;
}

// Every column in `columns` must have cells of type Cell.
template <class Cell>
SPILLWAY_KERNEL void CombineAlike(std::span<const Column> columns, const CellFactor* factors,
                                  WordColumns total, uint64_t begin, uint64_t end) {
  for (uint64_t row = begin; row < end; row += kLanes) {
    CellSum sum;
    for (uint64_t c = 0; c < columns.size(); ++c) {
      const Cell* cells = static_cast<const Cell*>(columns[c].data) + row;
      __builtin_prefetch(reinterpret_cast<const char*>(cells) + kPrefetchBytes);
      sum.Add<Cell>(factors[c], Words::Load(cells));
    }
    StoreCubic(LoadCubic<FpVector>(total, row) + sum.Reduce(), total, row);
  }
}

// Processes consecutive columns of one cell type together. Returns the first unprocessed row.
uint64_t CombineVectors(std::span<const Column> columns, const CellFactor* factors, WordColumns sum,
                        uint64_t begin, uint64_t end) {
  end -= (end - begin) % kLanes;
  for (uint64_t first = 0, last = 0; first < columns.size(); first = last) {
    const uint64_t limit = std::min<uint64_t>(columns.size(), first + kCombineColumns);
    while (last < limit && columns[last].type == columns[first].type) ++last;
    VisitCells(columns[first], [&]<class Cell>(const Cell* /*cells*/) {
      CombineAlike<Cell>(columns.subspan(first, last - first), factors + first, sum, begin, end);
    });
  }
  return end;
}

}  // namespace
}  // namespace spillway::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace spillway {
namespace {

HWY_EXPORT(InnerProduct);
HWY_EXPORT(CombineVectors);

// The weights of this many rows stay in L1 while a task iterates over its columns.
constexpr uint64_t kInnerProductTaskRows = 1024;
constexpr uint64_t kInnerProductTaskColumns = 64;

// The sums of this many rows stay in L2.
constexpr uint64_t kMinCombineTaskRows = 256;
constexpr uint64_t kMaxCombineTaskRows = 4096;

}  // namespace

void host::Run(const InnerProducts& operation) {
  const uint64_t width = operation.columns.size();
  const uint64_t results = width * operation.weights.size();
  const uint64_t groups = CeilDiv(width, kInnerProductTaskColumns);
  const uint64_t tasks = CeilDiv(operation.rows, kInnerProductTaskRows) * groups;
  std::vector<Fp3> partial(GetWorkerCount(tasks) * results);
  ParallelTasks(tasks, [&](uint64_t worker, uint64_t task) {
    const uint64_t row = task / groups * kInnerProductTaskRows;
    const uint64_t rows = std::min(kInnerProductTaskRows, operation.rows - row);
    const uint64_t first = task % groups * kInnerProductTaskColumns;
    Fp3* sum = &partial[worker * results + first * operation.weights.size()];
    for (uint64_t c = first; c < std::min(width, first + kInnerProductTaskColumns); ++c) {
      const Column column = Skip(operation.columns[c], row);
      const Column next = Skip(operation.columns[(c + 1) % width], row);
      for (const WordColumns& weights : operation.weights) {
        *sum = *sum + HWY_DYNAMIC_DISPATCH(InnerProduct)(column, weights.FromRow(row), rows, next);
        ++sum;
      }
    }
  });
  for (uint64_t i = 0; i < results; ++i) {
    Fp3 sum;
    for (uint64_t at = i; at < partial.size(); at += results) sum = sum + partial[at];
    StoreCubic(sum, {operation.out, 1}, kExtensionDegree * i);
  }
}

void host::Run(const Combine& operation) {
  // Addition is commutative, so group the columns by cell type, which is the fastest order.
  std::vector<Column> columns;
  std::vector<CellFactor> factors;
  for (const CellType type : {CellType::kU8, CellType::kU16, CellType::kU32, CellType::kU64}) {
    for (uint64_t c = 0; c < operation.columns.size(); ++c) {
      if (operation.columns[c].type != type) continue;
      columns.push_back(operation.columns[c]);
      factors.emplace_back(operation.coefficients[c]);
    }
  }
  const WordColumns total = operation.sum;
  const uint64_t grain = ChooseGrainSize(operation.rows, kMinCombineTaskRows, kMaxCombineTaskRows);
  ParallelRanges(operation.rows, grain, [&](uint64_t begin, uint64_t end) {
    begin = HWY_DYNAMIC_DISPATCH(CombineVectors)(columns, factors.data(), total, begin, end);
    for (uint64_t row = begin; row < end; ++row) {
      CubicSum<Fp> sum;
      for (uint64_t c = 0; c < columns.size(); ++c) {
        sum.Add(operation.coefficients[c], Fp(operation.columns[c][row]));
      }
      StoreCubic(LoadCubic<Fp>(total, row) + sum.Reduce(), total, row);
    }
  });
}

}  // namespace spillway
#endif
