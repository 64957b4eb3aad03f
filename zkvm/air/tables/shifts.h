// Shifts, as products with a power of two (see Shift in instruction.h).
#ifndef SPILLWAY_ZKVM_AIR_TABLES_SHIFTS_H_
#define SPILLWAY_ZKVM_AIR_TABLES_SHIFTS_H_

#include <cstdint>

#include "spillway/field.h"
#include "zkvm/air/tables/cycle.h"
#include "zkvm/air/tables/extension.h"
#include "zkvm/air/tables/row.h"
#include "zkvm/isa/instruction.h"
#include "zkvm/isa/records.h"

namespace spillway::machine {

// half * power. It is below 2^63, and must be shown so: in 64 bits, adding p would give a second
// set of limbs.
template <class Row>
SPILLWAY_INLINE RowWord<Row> ScaleHalf(Row& row, const RowValue<Row>& half,
                                       const RowValue<Row>& power) {
  const uint64_t product = row.GetInteger(half * power);
  const auto limbs = AddLimbs<3>(row, "scaled", product);
  const auto top = row.Column("scaled", product >> 48, CellType::kU16);
  row.Send(BusId::kSign, row.active(), top, 0);
  const RowWord<Row> scaled = {Join(limbs, 0, 2, 16), limbs[2] + top * kLimbBase};
  row.Require("the limbs make up the product", scaled.low + scaled.high * kHalfBase - half * power);
  return scaled;
}

// `negative` fills the bits above x with ones.
template <class Row>
SPILLWAY_INLINE RowWord<Row> ShiftWord(Row& row, const RowWord<Row>& x,
                                       const RowValue<Row>& negative, const RowValue<Row>& power,
                                       const Choice<RowValue<Row>, 4>& window) {
  const auto low = ScaleHalf(row, x.low, power);
  const auto high = ScaleHalf(row, x.high, power);
  // The two parts of a half share no bit, so nothing carries.
  const Values<Row, 5> halves = {0, low.low, low.high + high.low,
                                 high.high + negative * (kHalfBase - power), negative * kHalfOnes};
  const auto select_half = [&](int first) {
    RowValue<Row> half = {};
    for (int i = 0; i < 4; ++i) half += window[i] * halves[first + i];
    return DefineColumn(row, "shifted", half);
  };
  return {select_half(0), select_half(1)};
}

// slli and srli.
struct ShiftConstantTable {
  static constexpr const char* kName = "slli";
  using Record = PairStep;

  SPILLWAY_INLINE static void DefineRow(auto& row, const Record& record) {
    Cycle cycle(row, record.step);
    const auto x = cycle.ReadRs1(record.first);
    const auto window = AddChoice<4>(row, "window", cycle.GetVariant(op::kShiftConstant));
    cycle.Write(ShiftWord(row, x, 0, cycle.AddLiteral(), window), record.second);
    cycle.Finish(op::kShiftConstant + window.index);
  }
};

struct ShiftTable {
  static constexpr const char* kName = "shift";
  using Record = TripleStep;

  SPILLWAY_INLINE static void DefineRow(auto& row, const Record& record) {
    Cycle cycle(row, record.step);
    const uint32_t variant = cycle.GetVariant(op::kShift);
    const auto direction = AddChoice<3>(row, "direction", variant % op::kHalf);
    const auto is_half = AddFlag(row, "is half", variant >= op::kHalf);
    const auto kind = direction.index + is_half * op::kHalf;
    const auto [x, negative] =
        ExtendOperand(row, cycle.ReadRs1(record.first), is_half, direction[2]);

    const auto amount = row.Column("amount", record.second & 0xFF, CellType::kU8);
    const auto rest = AddCheckedHalf(row, "rest", (record.second & kHalfOnes) >> 8);
    cycle.ReadRs2OrImmediate(
        {amount + rest * 256, row.Column("high", record.second >> 32, CellType::kU32)});
    const Shift shift = Shift::FromAmount(variant, record.second);
    const auto power = row.Column("power", shift.power, CellType::kU32);
    const auto window = AddChoice<4>(row, "window", shift.window);
    row.Send(BusId::kShift, row.active(), kind, amount, power, window.index);

    cycle.Write(ExtendResult(row, ShiftWord(row, x, negative, power, window), is_half), record);
    cycle.Finish(op::kShift + kind);
  }
};

}  // namespace spillway::machine

#endif  // SPILLWAY_ZKVM_AIR_TABLES_SHIFTS_H_
