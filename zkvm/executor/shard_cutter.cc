#include "zkvm/executor/shard_cutter.h"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <bit>
#include <ranges>

namespace spillway::machine {
namespace {

// The tables from this index on have fixed heights, and are placed unsplit in the last shard.
constexpr size_t kSplitTables = kIndexOf<RegisterTable>;

// The rows that are pending at a cut, in units of one full shard.
constexpr uint64_t kLookahead = 2;

// Instances of height h open width / h columns for each row, and keep width * h cells pending. The
// best trade between the two favours an instance by height^2 * width.
uint64_t ComputePriority(const TableShape& shape, uint64_t records) {
  return records * shape.rows_per_record * records * shape.cells_per_record;
}

// A table is deferred if its priority times this is below that of the shard's first table.
constexpr uint64_t kMinPriorityDivisor = 64;

}  // namespace

ByTable<size_t> Cut::GetLogCapacities() const {
  ByTable<size_t> capacities;
  for (size_t table = 0; table < kTableCount; ++table) {
    capacities[table] = std::max(journal.GetLogSize(table), taken_bytes[table]);
  }
  return capacities;
}

void Cut::WriteLog(const Program& program, Log& deferred_records, PackedLog& packed) const {
  Log& shard = packed.Reset(GetLogCapacities());
  Replay(program, journal, shard);
  tbb::parallel_for(size_t{0}, kTableCount, [&](size_t table) {
    const size_t present_bytes = shard[table].bytes().size();
    const size_t required_bytes = taken_bytes[table];
    if (present_bytes > required_bytes)
      shard[table].MoveTail(present_bytes - required_bytes, deferred_records[table]);
    if (present_bytes < required_bytes)
      deferred_records[table].MoveTail(required_bytes - present_bytes, shard[table]);
  });
}

ShardCutter::ShardCutter(Executor& executor, const TableShapes& shapes, int epoch_log)
    : executor_(executor),
      shapes_(shapes),
      max_size_{uint64_t{1} << epoch_log, kShardCellsPerCycle << epoch_log} {}

absl::Status ShardCutter::Next(Cut& cut, const std::stop_token& stop) {
  cut.journal.Clear();
  Size size = ComputeSize(deferred_counts_);
  while (!executor_.exited() && size.cycles < kLookahead * max_size_.cycles &&
         size.cells < kLookahead * max_size_.cells) {
    if (stop.stop_requested()) return absl::CancelledError("guest execution was cancelled");
    absl::Status status =
        executor_.Advance(cut.journal, kLookahead * max_size_.cycles - size.cycles);
    if (!status.ok()) return status;
    size = ComputeSize(CountPendingRecords(cut.journal));
  }
  done_ = executor_.exited() && size.cycles <= max_size_.cycles && size.cells <= max_size_.cells;
  const ByTable<uint64_t> pending = CountPendingRecords(cut.journal);
  const ByTable<uint64_t> taken = done_ ? pending : SelectRecords(pending);
  for (size_t table = 0; table < kTableCount; ++table) {
    cut.taken_bytes[table] = taken[table] * shapes_[table].record_bytes;
    deferred_counts_[table] = pending[table] - taken[table];
  }
  return absl::OkStatus();
}

ByTable<uint64_t> ShardCutter::CountPendingRecords(const Journal& journal) const {
  ByTable<uint64_t> records = deferred_counts_;
  for (size_t table = 0; table < kTableCount; ++table) {
    records[table] += journal.GetLogSize(table) / shapes_[table].record_bytes;
  }
  return records;
}

ShardCutter::Size ShardCutter::ComputeSize(const ByTable<uint64_t>& records) const {
  Size size;
  for (size_t table = 0; table < kSplitTables; ++table) {
    size.cycles += IsInstructionTable(table) ? records[table] : 0;
    size.cells += records[table] * shapes_[table].cells_per_record;
  }
  return size;
}

// An empty shard accepts at least one record.
uint64_t ShardCutter::CountFittingRecords(size_t table, uint64_t pending, const Size& used) const {
  const TableShape& shape = shapes_[table];
  uint64_t capacity =
      (max_size_.cells - std::min(max_size_.cells, used.cells)) / shape.cells_per_record;
  if (IsInstructionTable(table)) capacity = std::min(capacity, max_size_.cycles - used.cycles);
  const uint64_t rows = std::min(pending, capacity) * shape.rows_per_record;
  const uint64_t records = std::bit_floor(rows) / shape.rows_per_record;
  return used.cells == 0 && pending > 0 ? std::max<uint64_t>(records, 1) : records;
}

ByTable<uint64_t> ShardCutter::SelectRecords(const ByTable<uint64_t>& pending) const {
  ByTable<uint64_t> taken = {};
  for (uint64_t min_priority = 1;;) {
    const Size used = ComputeSize(taken);
    const auto records = [&](size_t table) {
      return taken[table] == 0 ? CountFittingRecords(table, pending[table], used) : 0;
    };
    const auto get_priority = [&](size_t table) {
      return ComputePriority(shapes_[table], records(table));
    };
    const size_t best =
        std::ranges::max(std::views::iota(size_t{0}, kSplitTables), {}, get_priority);
    if (get_priority(best) < min_priority) return taken;
    min_priority = std::max(min_priority, get_priority(best) / kMinPriorityDivisor);
    taken[best] = records(best);
  }
}

}  // namespace spillway::machine
