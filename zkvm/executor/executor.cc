#include "zkvm/executor/executor.h"

#include <algorithm>
#include <string>

#include "absl/strings/str_format.h"
#include "util/byte_size.h"
#include "util/status_macros.h"
#include "zkvm/executor/interpreter.h"

namespace spillway::machine {
namespace {

// At each checkpoint, a register that has been idle for this many ticks is refreshed. Twice this,
// plus the ticks of the refreshes and of a last accelerator, must fit in a gap's 16 bits.
constexpr uint32_t kCheckpointTicks = 8000;
static_assert((2 * kCheckpointTicks + 2 * kRegisters) * kSlots < kLimbBase);

// The interpreter's port to guest memory. It journals each access, and counts the records' bytes
// without writing them.
class JournalRecorder {
 public:
  JournalRecorder(Memory& memory, Journal& journal) : memory_(memory), journal_(journal) {}

  bool Contains(uint64_t address) const { return memory_.IsMapped(address); }
  bool IsReadOnly(uint64_t address) const { return memory_.IsReadOnly(address); }
  WordAccess Touch(uint64_t address, uint32_t time) {
    const WordAccess access = memory_.TouchMapped(address, time);
    journal_.accesses.AddReserved(access);
    return access;
  }
  void Write(uint64_t address, uint64_t word) { memory_[address] = word; }

  template <class Table>
  void Add(const typename Table::Record& record) {
    journal_.step_bytes[kIndexOf<Table>] += sizeof(record);
  }

 private:
  Memory& memory_;
  Journal& journal_;
};

}  // namespace

absl::Status CheckMemoryLimit(uint64_t required_bytes, uint64_t memory_limit) {
  if (required_bytes <= memory_limit) return absl::OkStatus();
  return absl::ResourceExhaustedError(absl::StrFormat(
      "the guest's memory and execution log need at least %s, above the host memory limit of %s; "
      "raise the limit, or lower epoch_log",
      FormatByteSize(required_bytes), FormatByteSize(memory_limit)));
}

Executor::Executor(const Program& program, std::span<const uint8_t> input,
                   const RunOptions& options)
    : program_(program),
      max_cycles_(options.max_cycles),
      memory_limit_(options.memory_limit),
      interruption_(options.interruption),
      memory_(program, options.memory_limit),
      calls_(registers_, memory_, input, options.guest_log),
      position_{.pc = program.entry, .time = 1} {}

absl::Status Executor::Advance(Journal& journal, uint64_t max_ticks) {
  RETURN_IF_ERROR(interruption_.Check());
  if (calls_.has_pending_transfer()) {
    calls_.ContinueTransfer(journal.log);
  } else if (!calls_.exited()) {
    RETURN_IF_ERROR(RunInterval(journal, max_ticks));
  }
  if (calls_.exited() && !is_finalized_ && memory_.LogFinalState(journal.log)) {
    registers_.LogFinalState(journal.log);
    is_finalized_ = true;
  }
  return CheckMemoryLimit(memory_.resident_bytes() + journal.GetSizeInBytes(), memory_limit_);
}

absl::Status Executor::RunInterval(Journal& journal, uint64_t max_ticks) {
  const auto make_cycle_limit_error = [&] {
    return MakeGuestError(absl::FailedPreconditionError(
        absl::StrFormat("exceeded the limit of %d cycles", cycles())));
  };
  if (position_.time > UINT32_MAX - 2 * kCheckpointTicks) return make_cycle_limit_error();
  RefreshRegisters(journal.log);
  const uint32_t ticks = std::min<uint64_t>(kCheckpointTicks, max_ticks);
  const uint32_t stop = position_.time + ticks;
  journal.accesses.Reserve(ticks * sizeof(MemoryStep<2>::words));
  Journal::Checkpoint& checkpoint = journal.AddCheckpoint(registers_, position_);
  Interpreter interpreter(program_, registers_, position_, JournalRecorder(memory_, journal));
  // max_cycles must not end an interval, or it would move the refreshes and so change the proof.
  while (!calls_.exited() && !calls_.has_pending_transfer() && position_.time < stop) {
    const uint32_t allowed = std::min<uint64_t>(stop - position_.time, max_cycles_ - cycles());
    if (allowed == 0) return make_cycle_limit_error();
    if (interpreter.Run(position_.time + allowed)) continue;
    if (const absl::Status status = HandleTrap(journal); !status.ok())
      return MakeGuestError(status);
    RETURN_IF_ERROR(interruption_.Check());  // an interval of hints can take a second
  }
  checkpoint.stop = position_.time;
  return absl::OkStatus();
}

absl::Status Executor::HandleTrap(Journal& journal) {
  auto& [pc, time] = position_;
  const Program::Code* const at = program_.FindInstruction(pc);
  if (at == nullptr) return absl::FailedPreconditionError("no instruction at pc");
  const Instruction& instruction = at->instruction;
  const uint64_t address = registers_[instruction.rs1] + instruction.literal - kOffsetBias;
  if (instruction.opcode >= op::kLoad) {
    const uint64_t size = 1 << instruction.opcode % 4;
    RETURN_IF_ERROR(memory_.Check(address, size, instruction.opcode >= op::kStore));
    memory_.MapPage(address);
    memory_.MapPage(address + size - 1);
    return absl::OkStatus();
  }
  if (instruction.opcode == op::kJumpRegister) {
    return absl::FailedPreconditionError(
        absl::StrFormat("jump target %#x is not an instruction", address));
  }
  if (instruction.opcode != op::kCall) {
    constexpr uint32_t kUnimp = 0xC0001073;
    constexpr uint32_t kEbreak = 0x00100073;
    return absl::FailedPreconditionError(
        at->code == kUnimp || at->code == kEbreak
            ? absl::StrFormat("trapped on %s (abort, a failed assertion or __builtin_trap)",
                              at->code == kUnimp ? "unimp" : "ebreak")
            : absl::StrFormat("0x%08x is not an RV64IM instruction", at->code));
  }
  const absl::StatusOr<uint32_t> ticks = calls_.Execute({time, pc, at->code}, journal.log);
  if (!ticks.ok()) return ticks.status();
  pc += 4;
  time += *ticks;
  idle_ticks_ += *ticks - 1;
  journal.calls.push_back({position_, registers_.GetCallEffect()});
  return absl::OkStatus();
}

void Executor::RefreshRegisters(Log& log) {
  auto& [pc, time] = position_;
  for (uint8_t index = 0; index <= kStreams; ++index) {
    if (registers_.GetIdleTicks(index, time) < kCheckpointTicks) continue;
    log.Add<RefreshTable>(
        {{time, pc, 0, {registers_.Touch(index, time)}}, registers_[index], index});
    ++time;
    ++idle_ticks_;
  }
}

absl::Status Executor::MakeGuestError(const absl::Status& cause) {
  const std::string function = program_.GetFunctionName(position_.pc);
  const std::string caller = program_.GetFunctionName(registers_[kRa] - 4);
  return absl::FailedPreconditionError(absl::StrFormat(
      "the guest failed at pc %#x in %s%s, after %d cycles: %s", position_.pc, function,
      caller == "?" || caller == function ? "" : " (ra is in " + caller + ")", cycles(),
      cause.message()));
}

}  // namespace spillway::machine
