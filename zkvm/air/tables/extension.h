// Lets a 64-bit table do the 32-bit form of its instruction too, on rows where `is_half` is set.
#ifndef SPILLWAY_ZKVM_AIR_TABLES_EXTENSION_H_
#define SPILLWAY_ZKVM_AIR_TABLES_EXTENSION_H_

#include "spillway/field.h"
#include "zkvm/air/tables/row.h"

namespace spillway::machine {

template <class Value>
struct Operand {
  Word<Value> word;
  Value negative;
};

template <class Row>
SPILLWAY_INLINE Operand<RowValue<Row>> ExtendOperand(Row& row, const RowWord<Row>& x,
                                                     const RowValue<Row>& is_half,
                                                     const RowValue<Row>& is_signed) {
  const auto sign = AddHalfSign(row, Select(is_half, x.low, x.high));
  const auto negative = DefineColumn(row, "negative", sign * is_signed, CellType::kU8);
  return {{x.low, DefineColumn(row, "extended", Select(is_half, negative * kHalfOnes, x.high))},
          negative};
}

template <class Row>
SPILLWAY_INLINE RowWord<Row> ExtendResult(Row& row, const RowWord<Row>& x,
                                          const RowValue<Row>& is_half) {
  const auto sign = AddHalfSign(row, x.low);
  return {x.low, DefineColumn(row, "extended result", Select(is_half, sign * kHalfOnes, x.high))};
}

}  // namespace spillway::machine

#endif  // SPILLWAY_ZKVM_AIR_TABLES_EXTENSION_H_
