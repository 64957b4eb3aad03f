// The executor's compact record of a part of a run, about a sixth of the log's size. Any number of
// threads can write the log from it, since each interval between checkpoints replays independently.
#ifndef SPILLWAY_ZKVM_EXECUTOR_JOURNAL_H_
#define SPILLWAY_ZKVM_EXECUTOR_JOURNAL_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "zkvm/air/log.h"
#include "zkvm/air/tables.h"
#include "zkvm/executor/storage.h"
#include "zkvm/isa/program.h"

namespace spillway::machine {

struct Journal {
  // The machine's state at the start of an interval, and the journal's offsets at that time.
  struct Checkpoint {
    Registers registers;
    Position position;
    size_t access_bytes;
    size_t calls;
    ByTable<size_t> step_bytes;
    uint32_t stop = 0;  // the time at which it ends
  };
  // The machine's state after an `ecall`, which a replay skips.
  struct Call {
    Position position;
    Registers::CallEffect effect;
  };

  Checkpoint& AddCheckpoint(const Registers& registers, Position position);
  // The number of bytes that Replay adds to `table`.
  size_t GetLogSize(size_t table) const { return step_bytes[table] + log[table].bytes().size(); }
  size_t GetSizeInBytes() const;
  // Retains the capacity.
  void Clear();

  std::vector<Checkpoint> checkpoints;
  Records accesses;  // a WordAccess for each word that a load or a store touched
  std::vector<Call> calls;
  ByTable<size_t> step_bytes =
      {};   // of the ordinary instructions' records, which a replay recomputes
  Log log;  // all other records
};

// Adds the journal's records to `log`, in the order of the run, on every core.
void Replay(const Program& program, const Journal& journal, Log& log);

}  // namespace spillway::machine

#endif  // SPILLWAY_ZKVM_EXECUTOR_JOURNAL_H_
