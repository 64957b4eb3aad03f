// Runs a guest, and records the journal from which its log is written.
#ifndef SPILLWAY_ZKVM_EXECUTOR_EXECUTOR_H_
#define SPILLWAY_ZKVM_EXECUTOR_EXECUTOR_H_

#include <cstdint>
#include <span>
#include <vector>

#include "absl/status/status.h"
#include "spillway/zkvm.h"
#include "util/interruption.h"
#include "zkvm/air/log.h"
#include "zkvm/executor/calls.h"
#include "zkvm/executor/journal.h"
#include "zkvm/executor/storage.h"
#include "zkvm/isa/program.h"

namespace spillway::machine {

// The clock has 32 bits, and runs a little ahead of the count of instructions.
using zkvm::kMaxCycles;
static_assert(kMaxCycles < UINT32_MAX);

struct RunOptions {
  uint64_t max_cycles = kMaxCycles;
  int epoch_log =
      zkvm::GuestOptions().epoch_log;  // a proof's shards have at most 2^epoch_log cycles
  GuestLog guest_log;                  // receives the guest's writes to descriptor 2
  // A prove runs the guest only once if its journals fit in this, and in half of the free memory.
  uint64_t max_cached_journal_bytes = uint64_t{16} << 30;
  uint64_t memory_limit = UINT64_MAX;  // bytes, for the guest's memory, journals and logs together
  Interruption interruption;
};

// kResourceExhausted if a run needs more than its RunOptions::memory_limit.
absl::Status CheckMemoryLimit(uint64_t required_bytes, uint64_t memory_limit);

class Executor {
 public:
  // Borrows `program` and `input`.
  Executor(const Program& program, std::span<const uint8_t> input, const RunOptions& options = {});
  Executor(const Executor&) = delete;
  Executor& operator=(const Executor&) = delete;

  // Does a bounded amount of work: one checkpoint interval of at most `max_ticks`; a chunk of a
  // long read; or, after the exit, a part of the final state. A guest's failure is
  // kFailedPrecondition, with the pc, the function and the cause.
  absl::Status Advance(Journal& journal, uint64_t max_ticks = kMaxCycles);

  // Whether the guest has exited and all of its final state has been logged.
  bool exited() const { return is_finalized_; }
  uint64_t resident_bytes() const { return memory_.resident_bytes(); }
  uint64_t cycles() const { return position_.time - 1 - idle_ticks_; }
  const std::vector<uint8_t>& output() const { return calls_.output(); }

  // Lets a debugger, or a soundness test, change the state between two instructions.
  uint32_t& pc() { return position_.pc; }
  Registers& registers() { return registers_; }
  Memory& memory() { return memory_; }

 private:
  absl::Status RunInterval(Journal& journal, uint64_t max_ticks);
  // Handles the instruction at which the interpreter stopped: runs a call, maps the page of a first
  // access, or returns the cause of a trap.
  absl::Status HandleTrap(Journal& journal);
  void RefreshRegisters(Log& log);
  absl::Status MakeGuestError(const absl::Status& cause);

  const Program& program_;
  uint64_t max_cycles_;
  uint64_t memory_limit_;
  Interruption interruption_;
  Registers registers_;
  Memory memory_;
  Calls calls_;
  Position position_;
  bool is_finalized_ = false;
  uint32_t idle_ticks_ = 0;  // on which no instruction started
};

}  // namespace spillway::machine

#endif  // SPILLWAY_ZKVM_EXECUTOR_EXECUTOR_H_
