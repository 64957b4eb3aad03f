// Multiplication and division.
#ifndef SPILLWAY_ZKVM_AIR_TABLES_PRODUCTS_H_
#define SPILLWAY_ZKVM_AIR_TABLES_PRODUCTS_H_

#include <cstdint>

#include "spillway/field.h"
#include "zkvm/air/tables/big_sum.h"
#include "zkvm/air/tables/cycle.h"
#include "zkvm/air/tables/extension.h"
#include "zkvm/air/tables/row.h"
#include "zkvm/isa/instruction.h"
#include "zkvm/isa/records.h"

namespace spillway::machine {

// The top 64 bits of a product. A negative operand is its unsigned value less 2^64.
SPILLWAY_INLINE uint64_t ComputeHighProduct(uint64_t a, bool a_negative, uint64_t b,
                                            bool b_negative) {
  return static_cast<uint64_t>(static_cast<__uint128_t>(a) * b >> 64) - (a_negative ? b : 0) -
         (b_negative ? a : 0);
}

struct MultiplyTable {
  static constexpr const char* kName = "mul";
  using Record = TripleStep;

  template <class Row>
  SPILLWAY_INLINE static void DefineRow(Row& row, const Record& record) {
    Cycle cycle(row, record.step);
    const auto kind = AddChoice<5>(row, "kind", cycle.GetVariant(op::kMultiply));
    const auto a = AddSignedLimbs<4>(row, "first", record.first);
    const auto b = AddSignedLimbs<4>(row, "second", record.second);
    cycle.ReadRs1(JoinWord(a.limbs, 16));
    cycle.ReadRs2(JoinWord(b.limbs, 16));
    const auto a_negative = a.sign * (kind[kHighSigned] + kind[kHighMixed]);
    const auto b_negative = b.sign * kind[kHighSigned];

    const auto bottom = AddSignedLimbs<2>(row, "product", record.first * record.second);
    const auto middle = AddLimbs<2>(row, "product", record.first * record.second >> 32);
    const auto top = AddLimbs<4>(row, "product",
                                 ComputeHighProduct(record.first, row.GetInteger(a_negative),
                                                    record.second, row.GetInteger(b_negative)));
    BigSum<Row, 8>()
        .SubtractProduct(a.limbs, b.limbs)
        .Add(a_negative, b.limbs, 4)
        .Add(b_negative, a.limbs, 4)
        .Add(1, bottom.limbs)
        .Add(1, middle, 2)
        .Add(1, top, 4)
        .RequireZeroModulo(row);

    const auto is_high = kind[kHighSigned] + kind[kHighMixed] + kind[kHighUnsigned];
    const auto high = JoinWord(top, 16);
    cycle.Write(
        {DefineColumn(row, "result", Select(is_high, high.low, Join(bottom.limbs, 0, 2, 16))),
         DefineColumn(row, "result",
                      is_high * high.high + kind[kLow] * Join(middle, 0, 2, 16) +
                          kind[kLowHalf] * bottom.sign * kHalfOnes)},
        record);
    cycle.Finish(op::kMultiply + kind.index);
  }
};

// The limbs of x, or of -x where `negate` is set.
template <class Row>
SPILLWAY_INLINE Values<Row, 4> NegateIf(Row& row, const char* name, const RowValue<Row>& negate,
                                        const RowWord<Row>& x) {
  const auto limbs = AddLimbs<4>(row, name, GetInteger(row, x) * (1 - 2 * row.GetInteger(negate)));
  const auto result = JoinWord(limbs, 16);
  RequireSum(row, negate, x, result, {0, 0});
  row.Require("the low half is kept", (1 - negate) * (result.low - x.low));
  row.Require("the high half is kept", (1 - negate) * (result.high - x.high));
  return limbs;
}

// Divides the magnitudes, which has one answer, and then restores the sign. Overflow needs no case
// of its own: the quotient 2^63 already has the bits that RISC-V asks for.
struct DivideTable {
  static constexpr const char* kName = "div";
  using Record = TripleStep;

  template <class Row>
  SPILLWAY_INLINE static void DefineRow(Row& row, const Record& record) {
    Cycle cycle(row, record.step);
    const uint32_t variant = cycle.GetVariant(op::kDivide);
    const auto is_signed = AddFlag(row, "is signed", (variant & 1) != 0);
    const auto is_remainder = AddFlag(row, "is remainder", (variant & 2) != 0);
    const auto is_half = AddFlag(row, "is half", (variant & op::kHalf) != 0);
    const auto a = ExtendOperand(row, cycle.ReadRs1(record.first), is_half, is_signed);
    const auto b = ExtendOperand(row, cycle.ReadRs2(record.second), is_half, is_signed);
    const auto dividend = NegateIf(row, "dividend", a.negative, a.word);
    const auto divisor = NegateIf(row, "divisor", b.negative, b.word);

    const uint64_t x = GetInteger(row, JoinWord(dividend, 16));
    const uint64_t y = GetInteger(row, JoinWord(divisor, 16));
    const uint64_t q = y == 0 ? ~uint64_t{0} : x / y;
    const auto quotient = AddLimbs<4>(row, "quotient", q);
    const auto remainder = AddLimbs<4>(row, "remainder", x - q * y);
    BigSum<Row, 8>()
        .AddProduct(1, quotient, divisor)
        .Add(1, remainder)
        .Subtract(dividend)
        .RequireZero(row);
    const auto divides = AddLessThan(row, JoinWord(remainder, 16), JoinWord(divisor, 16));
    for (int i = 0; i < 4; ++i) {
      row.Require("the remainder is below a divisor", (row.active() - divides) * divisor[i]);
      row.Require("dividing by zero gives -1",
                  (row.active() - divides) * (quotient[i] - (kLimbBase - 1)));
    }

    const auto select_half = [&](int first) {
      return DefineColumn(
          row, "magnitude",
          Select(is_remainder, Join(remainder, first, 2, 16), Join(quotient, first, 2, 16)));
    };
    const RowWord<Row> magnitude = {select_half(0), select_half(2)};
    const auto signs_differ = DefineColumn(
        row, "opposed", divides * Select(a.negative, 1 - b.negative, b.negative), CellType::kU8);
    const auto negate =
        DefineColumn(row, "negate", Select(is_remainder, a.negative, signs_differ), CellType::kU8);
    const auto result = JoinWord(NegateIf(row, "result", negate, magnitude), 16);
    cycle.Write(ExtendResult(row, result, is_half), record);
    cycle.Finish(op::kDivide + is_signed + is_remainder * 2 + is_half * op::kHalf);
  }
};

}  // namespace spillway::machine

#endif  // SPILLWAY_ZKVM_AIR_TABLES_PRODUCTS_H_
