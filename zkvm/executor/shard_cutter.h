// Cuts a run into shards.
//
// The buses balance over the whole proof, so a row may go in any shard. The guest runs until two
// shards' worth of rows are pending. A shard then takes a power of two of rows from a few tables
// that have many, and leaves the rest for later. So it is nearly full, with no padding and few
// instances, each of which adds its width to the proof.
#ifndef SPILLWAY_ZKVM_EXECUTOR_SHARD_CUTTER_H_
#define SPILLWAY_ZKVM_EXECUTOR_SHARD_CUTTER_H_

#include <cstddef>
#include <cstdint>
#include <stop_token>

#include "absl/status/status.h"
#include "zkvm/air/log.h"
#include "zkvm/air/machine_air.h"
#include "zkvm/executor/executor.h"
#include "zkvm/executor/journal.h"

namespace spillway::machine {

// A shard has at most 2^epoch_log cycles, and this many cells for each that it may have.
inline constexpr uint64_t kShardCellsPerCycle = 48;

// A shard whose log is still to be written.
struct Cut {
  // Replaces the contents of `packed`. `deferred_records` holds the records that earlier cuts did
  // not take, and is updated.
  void WriteLog(const Program& program, Log& deferred_records, PackedLog& packed) const;

  // The bytes of each table that WriteLog reserves in `packed`.
  ByTable<size_t> GetLogCapacities() const;

  Journal journal;  // of the run since the previous cut
  ByTable<size_t> taken_bytes = {};
};

class ShardCutter {
 public:
  // Borrows `executor` and `shapes`.
  ShardCutter(Executor& executor, const TableShapes& shapes, int epoch_log);

  // Runs the guest until the next shard is determined, and stores it in `cut`.
  absl::Status Next(Cut& cut, const std::stop_token& stop = {});
  bool done() const { return done_; }

 private:
  struct Size {
    uint64_t cycles = 0;
    uint64_t cells = 0;
  };

  ByTable<uint64_t> CountPendingRecords(const Journal& journal) const;
  Size ComputeSize(const ByTable<uint64_t>& records) const;
  uint64_t CountFittingRecords(size_t table, uint64_t pending, const Size& used) const;
  ByTable<uint64_t> SelectRecords(const ByTable<uint64_t>& pending) const;

  Executor& executor_;
  const TableShapes& shapes_;
  Size max_size_;
  ByTable<uint64_t> deferred_counts_ = {};  // records
  bool done_ = false;
};

}  // namespace spillway::machine

#endif  // SPILLWAY_ZKVM_EXECUTOR_SHARD_CUTTER_H_
