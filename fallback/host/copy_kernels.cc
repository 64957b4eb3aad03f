// Host kernels that copy, clear or generate cells.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <vector>

#include "fallback/host/kernels.h"
#include "lde/cells.h"
#include "util/parallel.h"
#include "util/status_macros.h"

namespace spillway::host {
namespace {

constexpr uint64_t kCacheLine = 64;
constexpr uint64_t kTaskBytes = 1 << 20;
constexpr uint64_t kTaskCells = 1 << 16;
constexpr uint64_t kGatherTaskCells = 1 << 11;  // each cell is a cache miss
constexpr uint64_t kPackRows = 64;              // these rows stay in L1 across columns

// A generator writes one row at a time, so it uses one cache line of every column at once. In the
// table those lines may all map to one cache set; in a buffer of about this size they cannot.
constexpr uint64_t kGenerateBufferBytes = 256 << 10;
constexpr uint64_t kMaxGenerateRows = 1024;

std::byte* Bytes(void* data) { return static_cast<std::byte*>(data); }

// Splits the concatenation of `copies` into tasks of kTaskBytes, so small copies share a task.
void CopyAll(const std::vector<Copy>& copies) {
  std::vector<uint64_t> starts = {0};
  for (const Copy& copy : copies) starts.push_back(starts.back() + copy.bytes);
  ParallelRanges(starts.back(), kTaskBytes, [&](uint64_t begin, uint64_t end) {
    while (begin < end) {
      const auto index = std::ranges::upper_bound(starts, begin) - starts.begin() - 1;
      const Copy& copy = copies[index];
      const uint64_t skip = begin - starts[index];
      const uint64_t bytes = std::min(copy.bytes - skip, end - begin);
      std::memcpy(Bytes(copy.to) + skip, static_cast<const std::byte*>(copy.from) + skip, bytes);
      begin += bytes;
    }
  });
}

}  // namespace

void Run(const Upload& operation) { CopyAll(operation.copies); }

void Run(const Download& operation) { CopyAll(operation.copies); }

void Run(const Clear& operation) {
  ParallelRanges(operation.bytes, kTaskBytes, [&](uint64_t begin, uint64_t end) {
    std::memset(Bytes(operation.data) + begin, 0, end - begin);
  });
}

void Run(const Pack& operation) {
  const uint64_t grain = RoundUpTo(CeilDiv(kTaskCells, operation.from.size()), kPackRows);
  ParallelRanges(operation.from.front().rows, grain, [&](uint64_t begin, uint64_t end) {
    for (uint64_t first = begin; first < end; first += kPackRows) {
      const uint64_t last = std::min(end, first + kPackRows);
      for (uint64_t c = 0; c < operation.from.size(); ++c) {
        const ColumnView view = operation.from[c];
        VisitCells({view.data, view.type}, [&]<class Cell>(const Cell* from) {
          auto* to = static_cast<Cell*>(operation.to[c]);
          for (uint64_t row = first; row < last; ++row) to[row] = from[row * view.stride];
        });
      }
    }
  });
}

void Run(const Gather& operation) {
  const uint64_t grain = CeilDiv(kGatherTaskCells, operation.columns.size());
  ParallelRanges(operation.rows.size(), grain, [&](uint64_t begin, uint64_t end) {
    for (uint64_t i = begin; i < end; ++i) {
      uint64_t* out = operation.out + i * operation.out_stride;
      for (const uint64_t* column : operation.columns) *out++ = column[operation.rows[i]];
    }
  });
}

absl::Status Run(const Generate& operation, MemoryPool& pool) {
  const std::vector<OutputColumn>& out = operation.out;
  uint64_t row_bytes = 0;
  for (const OutputColumn& column : out) row_bytes += SizeOf(column.type);
  const uint64_t block_rows = RoundUpTo(
      std::min({CeilDiv(kGenerateBufferBytes, row_bytes), kMaxGenerateRows, operation.rows}),
      kCacheLine);
  // An odd number of cache lines per column spreads the columns over the cache sets.
  const auto get_column_bytes = [&](CellType type) {
    return block_rows * SizeOf(type) | kCacheLine;
  };
  uint64_t buffer_bytes = 0;
  for (const OutputColumn& column : out) buffer_bytes += get_column_bytes(column.type);

  const uint64_t blocks = CeilDiv(operation.rows, block_rows);
  const uint64_t workers = GetWorkerCount(blocks);
  ASSIGN_OR_RETURN(const Buffer buffers, pool.Allocate(workers * buffer_bytes));
  std::vector<OutputColumn> staged(workers * out.size());
  std::byte* next = Bytes(buffers.get());
  for (uint64_t i = 0; i < staged.size(); ++i) {
    staged[i] = {next, out[i % out.size()].type};
    next += get_column_bytes(staged[i].type);
  }

  ParallelTasks(blocks, [&](uint64_t worker, uint64_t block) {
    const OutputColumn* columns = &staged[worker * out.size()];
    const uint64_t first = block * block_rows;
    const uint64_t rows = std::min(block_rows, operation.rows - first);
    std::memset(columns->data, 0, buffer_bytes);
    operation.generator->on_host({operation.log, operation.first_row + first, rows, columns});
    for (uint64_t c = 0; c < out.size(); ++c) {
      const uint64_t size = SizeOf(out[c].type);
      std::memcpy(Bytes(out[c].data) + first * size, columns[c].data, rows * size);
    }
  });
  return absl::OkStatus();
}

}  // namespace spillway::host
