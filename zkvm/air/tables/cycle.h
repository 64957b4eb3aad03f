// The steps common to every instruction's row: receive (pc, time), look up the instruction, access
// registers and memory, and send the next (pc, time).
//
// An access receives a location's value and time from a bus, and sends new ones with a later time.
// Each location is sent once at time zero, so its accesses form one chain, ordered by time.
#ifndef SPILLWAY_ZKVM_AIR_TABLES_CYCLE_H_
#define SPILLWAY_ZKVM_AIR_TABLES_CYCLE_H_

#include <cstdint>

#include "spillway/field.h"
#include "zkvm/air/tables/row.h"
#include "zkvm/isa/instruction.h"
#include "zkvm/isa/records.h"

namespace spillway::machine {

// Replaces the word at `address`. Only multiples of 8 within memory are ever on the bus, so the
// address needs no check. A write passes 0 for `read_only`. Returns the gap.
template <class Row>
SPILLWAY_INLINE RowValue<Row> AccessWord(Row& row, const RowValue<Row>& when,
                                         const RowValue<Row>& time, const RowValue<Row>& address,
                                         const RowWord<Row>& before, const RowWord<Row>& after,
                                         const RowValue<Row>& read_only, uint32_t logged_gap) {
  const auto gap = AddCheckedHalf(row, "memory gap", logged_gap);
  row.Receive(BusId::kMemory, when, address, before.low, before.high, read_only, time - 1 - gap);
  row.Send(BusId::kMemory, when, address, after.low, after.high, read_only, time);
  return gap;
}

template <class Row>
SPILLWAY_INLINE void ReadWord(Row& row, const RowValue<Row>& time, const RowValue<Row>& address,
                              const RowWord<Row>& value, const WordAccess& access) {
  const auto read_only = row.Column("read-only", access.read_only, CellType::kU8);
  AccessWord(row, row.active(), time, address, value, value, read_only, access.gap);
}

template <class Row>
SPILLWAY_INLINE void WriteWord(Row& row, const RowValue<Row>& time, const RowValue<Row>& address,
                               const RowWord<Row>& before, const RowWord<Row>& after,
                               const WordAccess& access) {
  AccessWord(row, row.active(), time, address, before, after, 0, access.gap);
}

template <class Row>
class Cycle {
 public:
  using Value = RowValue<Row>;

  SPILLWAY_INLINE Cycle(Row& row, const Step& step)
      : row_(row),
        step_(step),
        instruction_(Decoder(step.pc, step.code).Decode()),
        time_(row.Column("time", step.time, CellType::kU32)),
        pc_(row.Column("pc", step.pc, CellType::kU32)) {
    row.Receive(BusId::kState, row.active(), pc_, time_);
  }

  SPILLWAY_INLINE const Instruction& instruction() const { return instruction_; }
  SPILLWAY_INLINE const Value& time() const { return time_; }
  SPILLWAY_INLINE const Value& pc() const { return pc_; }
  // The opcode's offset from the first opcode of `family`.
  SPILLWAY_INLINE uint32_t GetVariant(uint8_t family) const {
    return (instruction_.opcode - family) % op::kImmediate;
  }

  // Returns the gap.
  SPILLWAY_INLINE Value Access(const Value& when, int slot, const Value& index,
                               const Word<Value>& before, const Word<Value>& after,
                               uint16_t logged_gap) {
    const Value now = time_ * int{kSlots} + slot;
    const Value gap = AddLimb(row_, "register gap", logged_gap);
    row_.Receive(BusId::kRegisters, when, index, before.low, before.high, now - 1 - gap);
    row_.Send(BusId::kRegisters, when, index, after.low, after.high, now);
    return gap;
  }

  // Reads a register that the instruction does not name.
  SPILLWAY_INLINE void Read(const Value& index, const Word<Value>& value, uint16_t gap) {
    Access(row_.active(), kFirstSlot, index, value, value, gap);
  }

  // Each of these adds a field of the instruction, which Finish looks up.

  SPILLWAY_INLINE Word<Value> ReadRs1(const Word<Value>& value) {
    rs1_ = row_.Column("rs1", instruction_.rs1, CellType::kU8);
    Read(rs1_, value, step_.gaps[0]);
    return value;
  }
  SPILLWAY_INLINE Word<Value> ReadRs1(uint64_t value) {
    return ReadRs1(AddHalves(row_, "first", value));
  }

  SPILLWAY_INLINE Word<Value> ReadRs2(const Word<Value>& value) {
    rs2_ = row_.Column("rs2", instruction_.rs2, CellType::kU8);
    Access(row_.active(), kSecondSlot, rs2_, value, value, step_.gaps[1]);
    return value;
  }
  SPILLWAY_INLINE Word<Value> ReadRs2(uint64_t value) {
    return ReadRs2(AddHalves(row_, "second", value));
  }

  SPILLWAY_INLINE Word<Value> ReadRs2OrImmediate(const Word<Value>& value) {
    is_immediate_ = AddFlag(row_, "is immediate", instruction_.opcode >= op::kImmediate);
    rs2_ = row_.Column("rs2", instruction_.rs2, CellType::kU8);
    const Value gap =
        Access(row_.active() - is_immediate_, kSecondSlot, rs2_, value, value, step_.gaps[1]);
    row_.Require("an immediate has no gap", is_immediate_ * gap);
    immediate_.low = DefineColumn(row_, "immediate", is_immediate_ * value.low);
    immediate_.high = DefineColumn(row_, "immediate", is_immediate_ * value.high);
    return value;
  }
  SPILLWAY_INLINE Word<Value> ReadRs2OrImmediate(uint64_t value) {
    return ReadRs2OrImmediate(AddHalves(row_, "second", value));
  }

  SPILLWAY_INLINE Word<Value> SetImmediate(const Word<Value>& value) { return immediate_ = value; }
  SPILLWAY_INLINE Value AddLiteral(const Value& value) { return literal_ = value; }
  SPILLWAY_INLINE Value AddLiteral() {
    return AddLiteral(row_.Column("literal", instruction_.literal, CellType::kU32));
  }
  SPILLWAY_INLINE Value AddOffset() {
    return AddLiteral(row_.Column("offset", instruction_.literal, CellType::kU16)) -
           row_.active() * kOffsetBias;
  }

  // rs1 + offset. Memory and code stop short of both ends of 32 bits by more than any offset, so
  // the sum is of use only if rs1 has no high half.
  SPILLWAY_INLINE Value ComputeAddress(uint32_t base) {
    const Value low = ReadRs1({row_.Column("base", base, CellType::kU32), 0}).low;
    return low + AddOffset();
  }

  // `result` must be known to be in range.
  SPILLWAY_INLINE void Write(const Word<Value>& result, uint64_t overwritten, uint16_t gap) {
    rd_ = row_.Column("rd", instruction_.rd, CellType::kU8);
    Access(row_.active(), kResultSlot, rd_, AddHalves(row_, "overwritten", overwritten), result,
           gap);
  }
  SPILLWAY_INLINE void Write(const Word<Value>& result, uint64_t overwritten) {
    Write(result, overwritten, step_.gaps[1]);
  }
  SPILLWAY_INLINE void Write(const Word<Value>& result, const TripleStep& record) {
    Write(result, record.overwritten, record.result_gap);
  }

  SPILLWAY_INLINE void Fetch(const Value& opcode) {
    row_.Send(BusId::kProgram, row_.active(), pc_, opcode + is_immediate_ * op::kImmediate, rd_,
              rs1_, rs2_, literal_, immediate_.low, immediate_.high);
  }
  SPILLWAY_INLINE void Continue(const Value& next_pc, int ticks = 1) {
    row_.Send(BusId::kState, row_.active(), next_pc, time_ + ticks);
  }
  SPILLWAY_INLINE void Jump(const Value& opcode, const Value& next_pc) {
    Fetch(opcode);
    Continue(next_pc);
  }
  SPILLWAY_INLINE void Finish(const Value& opcode, int ticks = 1) {
    Fetch(opcode);
    Continue(pc_ + 4, ticks);
  }

 private:
  Row& row_;
  Step step_;
  Instruction instruction_;
  Value time_;
  Value pc_;
  Value is_immediate_ = {};
  Value rd_ = {};
  Value rs1_ = {};
  Value rs2_ = {};
  Value literal_ = {};
  Word<Value> immediate_ = {};
};

}  // namespace spillway::machine

#endif  // SPILLWAY_ZKVM_AIR_TABLES_CYCLE_H_
