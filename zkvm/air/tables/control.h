// Constants, jumps and branches.
#ifndef SPILLWAY_ZKVM_AIR_TABLES_CONTROL_H_
#define SPILLWAY_ZKVM_AIR_TABLES_CONTROL_H_

#include <cstdint>

#include "spillway/field.h"
#include "zkvm/air/tables/cycle.h"
#include "zkvm/air/tables/row.h"
#include "zkvm/isa/instruction.h"
#include "zkvm/isa/records.h"

namespace spillway::machine {

// lui, auipc, jal, li and fence: the decoder has done all the work.
struct ConstantTable {
  static constexpr const char* kName = "constant";
  using Record = PairStep;

  SPILLWAY_INLINE static void DefineRow(auto& row, const Record& record) {
    Cycle cycle(row, record.step);
    cycle.Write(cycle.SetImmediate(AddHalves(row, "value", cycle.instruction().immediate)),
                record.second);
    cycle.Jump(op::kConstant, cycle.AddLiteral());
  }
};

// The next fetch admits only a multiple of 4, which leaves one choice of the bit to clear.
struct JumpRegisterTable {
  static constexpr const char* kName = "jalr";
  using Record = PairStep;

  SPILLWAY_INLINE static void DefineRow(auto& row, const Record& record) {
    Cycle cycle(row, record.step);
    const auto target = cycle.ComputeAddress(record.first);
    const auto odd = AddFlag(row, "odd", row.GetInteger(target) % 2 == 1);
    cycle.Write({cycle.pc() + 4, 0}, record.second);
    cycle.Jump(op::kJumpRegister, target - odd);
  }
};

template <class Row>
struct BranchTargets {
  SPILLWAY_INLINE BranchTargets(Row& row, Cycle<Row>& cycle)
      : if_true(cycle.AddLiteral()),
        if_false(row.Column("otherwise", cycle.instruction().immediate, CellType::kU32)) {
    cycle.SetImmediate({if_false, 0});
  }

  RowValue<Row> if_true;
  RowValue<Row> if_false;
};

struct BranchEqualTable {
  static constexpr const char* kName = "beq";
  using Record = PairStep;

  SPILLWAY_INLINE static void DefineRow(auto& row, const Record& record) {
    Cycle cycle(row, record.step);
    const auto a = cycle.ReadRs1(record.first);
    const auto b = cycle.ReadRs2(record.second);
    const BranchTargets to(row, cycle);
    const bool equal = record.first == record.second;
    const auto next =
        row.Column("next pc", row.GetInteger(equal ? to.if_true : to.if_false), CellType::kU32);
    const auto low = a.low - b.low;
    const auto high = a.high - b.high;
    row.Require("unequal low halves fail", low * (next - to.if_false));
    row.Require("unequal high halves fail", high * (next - to.if_false));

    // 7 is no square in this field, so the norm is zero only if both differences are.
    const auto known = [&](const auto& value) { return FromSigned(row.GetInteger(value)); };
    const Fp norm = known(low) * known(low) - Fp(7) * known(high) * known(high);
    const Fp ratio = equal ? Fp() : known(next - to.if_true) * Inverse(norm);
    row.Require("equal words pass", next - to.if_true -
                                        row.Column("ratio", ratio.value(), CellType::kU64) *
                                            (low * low - high * high * 7));
    cycle.Jump(op::kBranchEqual, next);
  }
};

template <bool kSigned, class Row>
SPILLWAY_INLINE RowValue<Row> Compare(Row& row, RowWord<Row> a, RowWord<Row> b) {
  if constexpr (kSigned) {
    a.high -= AddHalfSign(row, a.high) * kHalfBase;
    b.high -= AddHalfSign(row, b.high) * kHalfBase;
  }
  return AddLessThan(row, a, b);
}

template <bool kSigned>
struct BranchLessTable {
  static constexpr const char* kName = kSigned ? "blt" : "bltu";
  using Record = PairStep;

  SPILLWAY_INLINE static void DefineRow(auto& row, const Record& record) {
    Cycle cycle(row, record.step);
    const auto a = cycle.ReadRs1(record.first);
    const auto less = Compare<kSigned>(row, a, cycle.ReadRs2(record.second));
    const BranchTargets to(row, cycle);
    cycle.Jump(kSigned ? op::kBranchLess : op::kBranchBelow,
               DefineColumn(row, "next pc", Select(less, to.if_true, to.if_false)));
  }
};

// Reads an idle register in a tick of its own, so that its next gap fits in 16 bits. The row has
// the register's index instead of an instruction.
struct RefreshTable {
  static constexpr const char* kName = "refresh";
  using Record = PairStep;

  SPILLWAY_INLINE static void DefineRow(auto& row, const Record& record) {
    Cycle cycle(row, record.step);
    const auto index = row.Column("register", record.second, CellType::kU8);
    cycle.Read(index, AddHalves(row, "value", record.first), record.step.gaps[0]);
    cycle.Continue(cycle.pc());
  }
};

}  // namespace spillway::machine

#endif  // SPILLWAY_ZKVM_AIR_TABLES_CONTROL_H_
