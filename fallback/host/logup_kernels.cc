// CountLookups and RunningSum: the two LogUp operations that have dependencies between rows.
#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "fallback/host/kernels.h"
#include "field/extension.h"
#include "util/parallel.h"
#include "util/status_macros.h"

namespace spillway::host {
namespace {

constexpr uint64_t kSumTaskRows = 1 << 12;

constexpr uint64_t kLookupTaskRows = 1 << 10;
constexpr uint64_t kLookupBatchRows = 1 << 18;  // bounds the scratch memory
constexpr uint64_t kPrefetchRows = 16;
constexpr uint64_t kBins = 16;
constexpr uint64_t kCountsPerLine = 8;  // the counts in one cache line share a bin

struct Hit {
  uint64_t row;  // row index in the lookup table
  uint64_t multiplicity;

  uint64_t bin() const { return row / kCountsPerLine % kBins; }
};

// The hits of one task, sorted by bin.
struct BinnedHits {
  void Assign(std::span<const Hit> unsorted) {
    starts = {};
    for (const Hit& hit : unsorted) ++starts[hit.bin()];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    for (const Hit& hit : unsorted) hits[--starts[hit.bin()]] = hit;
  }

  std::array<uint32_t, kBins + 1> starts;
  std::array<Hit, kLookupTaskRows> hits;
};

// Calls on_hit for each row in [begin, end) that looks up a key of the table.
template <class OnHit>
void ForEachHit(const CountLookups& operation, uint64_t begin, uint64_t end, const OnHit& on_hit) {
  const uint64_t* const keys = operation.pairs[0];
  const uint64_t* const multiplicities = operation.pairs[1];
  const LookupIndex index = operation.index;
  for (uint64_t i = begin; i < end; ++i) {
    __builtin_prefetch(
        &index.entries[2 * index.GetHomeSlot(keys[std::min(i + kPrefetchRows, end - 1)])]);
    if (multiplicities[i] == 0) continue;
    const uint64_t row = index.FindRow(keys[i]);
    if (row != LookupIndex::kAbsent) on_hit(Hit{row, multiplicities[i]});
  }
}

// Atomic additions would contend for cache lines, and per-thread count arrays would be larger than
// most columns. So threads first find the table rows and sort the hits into bins, and then each bin
// is accumulated by one thread.
void CountFirstLookup(const CountLookups& operation, BinnedHits* binned) {
  const auto count = [counts = operation.counts](const Hit& hit) {
    counts[hit.row] += hit.multiplicity;
  };
  if (binned == nullptr) return ForEachHit(operation, 0, operation.rows, count);
  for (uint64_t first = 0; first < operation.rows; first += kLookupBatchRows) {
    const uint64_t rows = std::min(kLookupBatchRows, operation.rows - first);
    ParallelRanges(rows, kLookupTaskRows, [&](uint64_t begin, uint64_t end) {
      std::array<Hit, kLookupTaskRows> hits;
      uint64_t found = 0;
      ForEachHit(operation, first + begin, first + end,
                 [&](const Hit& hit) { hits[found++] = hit; });
      binned[begin / kLookupTaskRows].Assign({hits.data(), found});
    });
    ParallelTasks(kBins, [&](uint64_t /*worker*/, uint64_t bin) {
      for (const BinnedHits& task : std::span(binned, CeilDiv(rows, kLookupTaskRows))) {
        std::for_each(task.hits.begin() + task.starts[bin],
                      task.hits.begin() + task.starts[bin + 1], count);
      }
    });
  }
}

}  // namespace

absl::Status Run(const CountLookups& operation, MemoryPool& pool) {
  const uint64_t tasks = CeilDiv(std::min(operation.rows, kLookupBatchRows), kLookupTaskRows);
  Buffer binned;  // null if single-threaded
  if (GetWorkerCount(tasks) > 1) {
    ASSIGN_OR_RETURN(binned, pool.Allocate(tasks * sizeof(BinnedHits)));
  }
  for (CountLookups rest = operation; rest.lookups > 0; --rest.lookups) {
    CountFirstLookup(rest, static_cast<BinnedHits*>(binned.get()));
    rest.pairs = rest.pairs.FromColumn(2);
  }
  return absl::OkStatus();
}

void Run(const RunningSum& operation) {
  const uint64_t rows = operation.rows.value();
  const WordColumns column = operation.column;
  std::vector<Fp3> before(CeilDiv(rows, kSumTaskRows));
  ParallelRanges(rows, kSumTaskRows, [&](uint64_t begin, uint64_t end) {
    Fp3 sum;
    for (uint64_t row = begin; row < end; ++row) sum = sum + LoadCubic<Fp>(column, row);
    before[begin / kSumTaskRows] = sum;
  });
  Fp3 total;
  for (Fp3& sum : before) sum = std::exchange(total, total + sum);
  StoreCubic(total, {operation.total, 1}, 0);

  const Fp3 share = total * Inverse(Fp(rows));
  ParallelRanges(rows, kSumTaskRows, [&](uint64_t begin, uint64_t end) {
    Fp3 sum = before[begin / kSumTaskRows] - share * Fp(begin);
    for (uint64_t row = begin; row < end; ++row) {
      const Fp3 step = LoadCubic<Fp>(column, row) - share;
      StoreCubic(sum, column, row);
      sum = sum + step;
    }
  });
}

}  // namespace spillway::host
