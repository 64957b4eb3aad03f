// Sums, comparisons and bitwise operations.
#ifndef SPILLWAY_ZKVM_AIR_TABLES_ARITHMETIC_H_
#define SPILLWAY_ZKVM_AIR_TABLES_ARITHMETIC_H_

#include <cstddef>
#include <cstdint>

#include "spillway/field.h"
#include "zkvm/air/tables/control.h"
#include "zkvm/air/tables/cycle.h"
#include "zkvm/air/tables/row.h"
#include "zkvm/isa/instruction.h"
#include "zkvm/isa/records.h"

namespace spillway::machine {

struct MoveTable {
  static constexpr const char* kName = "mv";
  using Record = PairStep;

  SPILLWAY_INLINE static void DefineRow(auto& row, const Record& record) {
    Cycle cycle(row, record.step);
    cycle.Write(cycle.ReadRs1(record.first), record.second);
    cycle.Finish(op::kMove);
  }
};

struct AddOffsetTable {
  static constexpr const char* kName = "addi";
  using Record = PairStep;

  template <class Row>
  SPILLWAY_INLINE static void DefineRow(Row& row, const Record& record) {
    Cycle cycle(row, record.step);
    const auto a = cycle.ReadRs1(record.first);
    const auto offset = cycle.AddOffset();
    const auto sum = AddCheckedWord(row, "sum", record.first + row.GetInteger(offset));
    const auto require_carry = [&](const RowValue<Row>& carry, const RowValue<Row>& unit) {
      row.Require("a carry is -1, 0 or 1", carry * (carry * carry - unit * unit));
    };
    const auto low_carry = a.low + offset - sum.low;
    require_carry(low_carry, RowValue<Row>(kHalfBase));
    require_carry(low_carry + (a.high - sum.high) * kHalfBase,
                  RowValue<Row>(kHalfBase) * kHalfBase);
    cycle.Write(sum, record.second);
    cycle.Finish(op::kAddOffset);
  }
};

struct AddTable {
  static constexpr const char* kName = "add";
  using Record = TripleStep;

  SPILLWAY_INLINE static void DefineRow(auto& row, const Record& record) {
    Cycle cycle(row, record.step);
    const auto a = cycle.ReadRs1(record.first);
    const auto b = cycle.ReadRs2(record.second);
    const auto subtracts = AddFlag(row, "subtracts", cycle.GetVariant(op::kAdd) == 1);
    const auto result = AddCheckedWord(
        row, "result", record.first + record.second * (1 - 2 * row.GetInteger(subtracts)));
    RequireSum(row, 1 - subtracts, a, b, result);
    RequireSum(row, subtracts, result, b, a);
    cycle.Write(result, record);
    cycle.Finish(op::kAdd + subtracts);
  }
};

struct AddHalfTable {
  static constexpr const char* kName = "addw";
  using Record = TripleStep;

  SPILLWAY_INLINE static void DefineRow(auto& row, const Record& record) {
    Cycle cycle(row, record.step);
    const auto a = cycle.ReadRs1(record.first).low;
    const auto b = cycle.ReadRs2OrImmediate(record.second).low;
    const auto subtracts = AddFlag(row, "subtracts", cycle.GetVariant(op::kAddHalf) == 1);
    const auto [limbs, sign] =
        AddSignedLimbs<2>(row, "result", row.GetInteger(Select(subtracts, a - b, a + b)));
    const auto result = Join(limbs, 0, 2, 16);
    RequireHalfSum(row, 1 - subtracts, a, b, result);
    RequireHalfSum(row, subtracts, result, b, a);
    cycle.Write({result, sign * kHalfOnes}, record);
    cycle.Finish(op::kAddHalf + subtracts);
  }
};

template <bool kSigned>
struct SetLessTable {
  static constexpr const char* kName = kSigned ? "slt" : "sltu";
  using Record = TripleStep;

  SPILLWAY_INLINE static void DefineRow(auto& row, const Record& record) {
    Cycle cycle(row, record.step);
    const auto a = cycle.ReadRs1(record.first);
    cycle.Write({Compare<kSigned>(row, a, cycle.ReadRs2OrImmediate(record.second)), 0}, record);
    cycle.Finish(kSigned ? op::kSetLess : op::kSetBelow);
  }
};

// The low bytes of two words and of their conjunction.
template <class Row, size_t kCount>
struct Conjunction {
  SPILLWAY_INLINE Conjunction(Row& row, uint64_t first, uint64_t second) {
    for (size_t i = 0; i < kCount; ++i, first >>= 8, second >>= 8) {
      a[i] = row.Column("first", first & 0xFF, CellType::kU8);
      b[i] = row.Column("second", second & 0xFF, CellType::kU8);
      both[i] = row.Column("both", first & second & 0xFF, CellType::kU8);
      row.Send(BusId::kAnd, row.active(), a[i], b[i], both[i]);
    }
  }

  Values<Row, kCount> a;
  Values<Row, kCount> b;
  Values<Row, kCount> both;
};

// a | b = a + b - (a & b), and a ^ b = a + b - 2 (a & b).
struct BitwiseTable {
  static constexpr const char* kName = "bitwise";
  using Record = TripleStep;

  template <class Row>
  SPILLWAY_INLINE static void DefineRow(Row& row, const Record& record) {
    Cycle cycle(row, record.step);
    const Conjunction<Row, 8> bytes(row, record.first, record.second);
    const auto a = cycle.ReadRs1(JoinWord(bytes.a, 8));
    const auto b = cycle.ReadRs2OrImmediate(JoinWord(bytes.b, 8));
    const auto both = JoinWord(bytes.both, 8);
    const auto kind = AddChoice<3>(row, "kind", cycle.GetVariant(op::kBitwise));
    const auto half = [&](const auto& sum, const auto& conjunction) {
      return DefineColumn(row, "result",
                          (kind[1] + kind[2]) * sum + (kind[0] - kind.index) * conjunction);
    };
    cycle.Write({half(a.low + b.low, both.low), half(a.high + b.high, both.high)}, record);
    cycle.Finish(op::kBitwise + kind.index);
  }
};

// andi with an immediate that is not negative.
struct MaskTable {
  static constexpr const char* kName = "andi";
  using Record = PairStep;

  template <class Row>
  SPILLWAY_INLINE static void DefineRow(Row& row, const Record& record) {
    Cycle cycle(row, record.step);
    const Conjunction<Row, 2> bytes(row, record.first, cycle.instruction().literal);
    const auto low = Join(bytes.a, 0, 2, 8) + AddLimb(row, "rest", record.first >> 16) * kLimbBase;
    cycle.ReadRs1({low, row.Column("high", record.first >> 32, CellType::kU32)});
    cycle.AddLiteral(Join(bytes.b, 0, 2, 8));
    cycle.Write({Join(bytes.both, 0, 2, 8), 0}, record.second);
    cycle.Finish(op::kMask);
  }
};

}  // namespace spillway::machine

#endif  // SPILLWAY_ZKVM_AIR_TABLES_ARITHMETIC_H_
