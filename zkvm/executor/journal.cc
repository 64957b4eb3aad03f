#include "zkvm/executor/journal.h"

#include <oneapi/tbb/parallel_for.h>

#include <new>
#include <span>
#include <utility>

#include "zkvm/executor/interpreter.h"

namespace spillway::machine {
namespace {

// The interpreter's port to a journal, in which nothing traps. It writes the records.
class JournalReplayer {
 public:
  JournalReplayer(const std::byte* accesses, const ByTable<std::byte*>& write_cursors)
      : accesses_(reinterpret_cast<const WordAccess*>(accesses)), write_cursors_(write_cursors) {}

  static bool Contains(uint64_t /*address*/) { return true; }
  static bool IsReadOnly(uint64_t /*address*/) { return false; }
  WordAccess Touch(uint64_t /*address*/, uint32_t /*time*/) { return *accesses_++; }
  static void Write(uint64_t /*address*/, uint64_t /*word*/) {}

  template <class Table>
  [[gnu::always_inline]] void Add(const typename Table::Record& record) {
    std::byte*& write_cursor = write_cursors_[kIndexOf<Table>];
    __builtin_prefetch(write_cursor + 512,
                       /*write=*/1);  // too many streams for the hardware to follow
    new (std::exchange(write_cursor, write_cursor + sizeof(record))) Table::Record(record);
  }

 private:
  const WordAccess* accesses_;
  ByTable<std::byte*> write_cursors_;
};

// `write_cursors` point to each table's first record of this journal.
void ReplayInterval(const Program& program, const Journal& journal, Journal::Checkpoint checkpoint,
                    ByTable<std::byte*> write_cursors) {
  for (size_t table = 0; table < kTableCount; ++table)
    write_cursors[table] += checkpoint.step_bytes[table];
  Interpreter interpreter(
      program, checkpoint.registers, checkpoint.position,
      JournalReplayer(journal.accesses.bytes().data() + checkpoint.access_bytes, write_cursors));
  while (!interpreter.Run(checkpoint.stop)) {
    const Journal::Call& call = journal.calls[checkpoint.calls++];
    checkpoint.position = call.position;
    checkpoint.registers.Apply(call.effect);
  }
}

}  // namespace

Journal::Checkpoint& Journal::AddCheckpoint(const Registers& registers, Position position) {
  return checkpoints.emplace_back(registers, position, accesses.bytes().size(), calls.size(),
                                  step_bytes);
}

size_t Journal::GetSizeInBytes() const {
  size_t bytes =
      std::span(checkpoints).size_bytes() + accesses.bytes().size() + std::span(calls).size_bytes();
  for (size_t table = 0; table < kTableCount; ++table) bytes += log[table].bytes().size();
  return bytes;
}

void Journal::Clear() {
  checkpoints.clear();
  accesses.Clear();
  calls.clear();
  step_bytes = {};
  log.Clear();
}

void Replay(const Program& program, const Journal& journal, Log& log) {
  ByTable<std::byte*> write_cursors;
  for (size_t table = 0; table < kTableCount; ++table) {
    log[table].Reserve(journal.GetLogSize(table));
    write_cursors[table] = log[table].Extend(journal.step_bytes[table]);
  }
  // A table's records are either all copied or all replayed.
  tbb::parallel_for(size_t{0}, kTableCount + journal.checkpoints.size(), [&](size_t i) {
    if (i < kTableCount) return log[i].Append(journal.log[i].bytes());
    ReplayInterval(program, journal, journal.checkpoints[i - kTableCount], write_cursors);
  });
}

}  // namespace spillway::machine
