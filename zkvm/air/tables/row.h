// A table is written once, as a function of a row and a record:
//
//   const auto x = row.Column("x", record.x, CellType::kU32);
//   row.Require("x is a square", x - root * root);
//
// It runs once on a ConstraintBuilder (machine_air.cc), whose values are expressions, to define the
// AIR. It runs for every record on a RowFiller (traces.cu), whose values are integers modulo 2^64,
// to fill the trace; there the constraints compile to nothing. A row has
//
//   active()                          1, or 0 on padding, where every cell is zero
//   Column(name, cell, type)          the next column
//   Require(name, zero)               a constraint
//   Send, Receive(bus, when, tuple)   the tuple as values, or as one array
//   GetInteger(value)                 the value as an integer, or 0 while defining the AIR
//
// A function's sequence of calls must not depend on the record. This file has the shared gadgets.
#ifndef SPILLWAY_ZKVM_AIR_TABLES_ROW_H_
#define SPILLWAY_ZKVM_AIR_TABLES_ROW_H_

#include <array>
#include <cstddef>
#include <cstdint>

#include "spillway/field.h"
#include "spillway/row_generator.h"

namespace spillway::machine {

enum class BusId : uint8_t {
  kState,      // pc, time
  kRegisters,  // index, low, high, time in slots
  kMemory,     // address, low, high, read-only, time
  kLines,      // the first line of memory that may still be initialized
  kInput,      // time, address
  kOutput,     // time, address, position
  kPublic,     // position, byte
  // Lookups.
  kProgram,  // pc, opcode, rd, rs1, rs2, literal, immediate low and high
  kLimb,     // 16 bits
  kSign,     // 16 bits, the top one
  kBytes,    // two bytes
  kAnd,      // two bytes, their conjunction
  kShift,    // kind, the amount's low byte, power, window
  kSparse,   // 16 bits, their sparse form
  // The Keccak tables' own.
  kEven,
  kKeccakInput,
  kKeccakOutput,
  kCount,
};

inline constexpr uint64_t kLimbBase = uint64_t{1} << 16;
inline constexpr uint64_t kHalfBase = uint64_t{1} << 32;
inline constexpr uint64_t kHalfOnes = kHalfBase - 1;

template <class Row>
using RowValue = typename Row::Value;
template <class Row, size_t kCount>
using Values = std::array<RowValue<Row>, kCount>;

// 64 bits, as two halves. Every value written to a register or to memory is range-checked, so reads
// need no check.
template <class Value>
struct Word {
  Value low;
  Value high;
};
template <class Row>
using RowWord = Word<RowValue<Row>>;

template <class Row>
SPILLWAY_INLINE uint64_t GetInteger(const Row& row, const RowWord<Row>& word) {
  return row.GetInteger(word.low) + (row.GetInteger(word.high) << 32);
}

// The number whose `count` digits of `bits` bits start at digits[first].
template <class Value, size_t kCount>
SPILLWAY_INLINE Value Join(const std::array<Value, kCount>& digits, size_t first, size_t count,
                           int bits) {
  Value sum = digits[first];
  for (size_t i = 1; i < count; ++i) sum += digits[first + i] * (uint64_t{1} << (bits * i));
  return sum;
}

// Word `index` of an array of `bits`-bit digits.
template <class Value, size_t kCount>
SPILLWAY_INLINE Word<Value> JoinWord(const std::array<Value, kCount>& digits, int bits,
                                     size_t index = 0) {
  const size_t half = 32 / bits;
  return {Join(digits, 2 * index * half, half, bits),
          Join(digits, (2 * index + 1) * half, half, bits)};
}

template <class Value>
SPILLWAY_INLINE Value Select(const Value& flag, const Value& if_set, const Value& otherwise) {
  return otherwise + flag * (if_set - otherwise);
}

// A column that equals `value`, to bring its degree back to one.
template <class Row>
SPILLWAY_INLINE RowValue<Row> DefineColumn(Row& row, const char* name, const RowValue<Row>& value,
                                           CellType type = CellType::kU32) {
  const auto column = row.Column(name, row.GetInteger(value), type);
  row.Require(name, column - value);
  return column;
}

// 0 or 1, and 0 on padding.
template <class Row>
SPILLWAY_INLINE RowValue<Row> AddFlag(Row& row, const char* name, bool set) {
  const auto flag = row.Column(name, set, CellType::kU8);
  row.Require(name, flag * (flag - row.active()));
  return flag;
}

// Flags of which an active row sets exactly one.
template <class Value, size_t kCount>
struct Choice {
  SPILLWAY_INLINE const Value& operator[](size_t i) const { return flags[i]; }

  std::array<Value, kCount> flags;
  Value index;
};

template <size_t kCount, class Row>
SPILLWAY_INLINE Choice<RowValue<Row>, kCount> AddChoice(Row& row, const char* name,
                                                        uint64_t index) {
  Choice<RowValue<Row>, kCount> choice = {{row.active()}, {}};
  for (size_t i = 1; i < kCount; ++i) {
    choice.flags[i] = AddFlag(row, name, index == i);
    choice.flags[0] -= choice.flags[i];
    choice.index += choice.flags[i] * i;
  }
  row.Require(name, choice[0] * (choice[0] - row.active()));
  return choice;
}

// Two columns with no range check.
template <class Row>
SPILLWAY_INLINE RowWord<Row> AddHalves(Row& row, const char* name, uint64_t value) {
  const auto low = row.Column(name, value & kHalfOnes, CellType::kU32);
  return {low, row.Column(name, value >> 32, CellType::kU32)};
}

// The low 16 bits of `value`, range-checked.
template <class Row>
SPILLWAY_INLINE RowValue<Row> AddLimb(Row& row, const char* name, uint64_t value) {
  const auto limb = row.Column(name, value % kLimbBase, CellType::kU16);
  row.Send(BusId::kLimb, row.active(), limb);
  return limb;
}

template <size_t kCount, class Row>
SPILLWAY_INLINE Values<Row, kCount> AddLimbs(Row& row, const char* name, uint64_t value) {
  Values<Row, kCount> limbs;
  for (size_t i = 0; i < kCount; ++i) limbs[i] = AddLimb(row, name, value >> (16 * i));
  return limbs;
}

// The low 32 bits of `value`, range-checked.
template <class Row>
SPILLWAY_INLINE RowValue<Row> AddCheckedHalf(Row& row, const char* name, uint64_t value) {
  return Join(AddLimbs<2>(row, name, value), 0, 2, 16);
}

template <class Row>
SPILLWAY_INLINE RowWord<Row> AddCheckedWord(Row& row, const char* name, uint64_t value) {
  return JoinWord(AddLimbs<4>(row, name, value), 16);
}

// The low bytes of `value`, an even number of them, range-checked.
template <size_t kCount, class Row>
SPILLWAY_INLINE Values<Row, kCount> AddBytes(Row& row, const char* name, uint64_t value) {
  Values<Row, kCount> bytes;
  for (size_t i = 0; i < kCount; ++i) {
    bytes[i] = row.Column(name, value >> (8 * i) & 0xFF, CellType::kU8);
    if (i % 2 == 1) row.Send(BusId::kBytes, row.active(), bytes[i - 1], bytes[i]);
  }
  return bytes;
}

// The top bit of `limb`, which this also range-checks.
template <class Row>
SPILLWAY_INLINE RowValue<Row> AddLimbSign(Row& row, const RowValue<Row>& limb) {
  const auto sign = row.Column("sign", row.GetInteger(limb) >> 15, CellType::kU8);
  row.Send(BusId::kSign, row.active(), limb, sign);
  return sign;
}

// Range-checked limbs, with the top bit of the last.
template <class Value, size_t kCount>
struct SignedLimbs {
  std::array<Value, kCount> limbs;
  Value sign;
};

template <size_t kCount, class Row>
SPILLWAY_INLINE SignedLimbs<RowValue<Row>, kCount> AddSignedLimbs(Row& row, const char* name,
                                                                  uint64_t value) {
  SignedLimbs<RowValue<Row>, kCount> result;
  for (size_t i = 0; i + 1 < kCount; ++i) result.limbs[i] = AddLimb(row, name, value >> (16 * i));
  result.limbs[kCount - 1] =
      row.Column(name, (value >> (16 * kCount - 16)) % kLimbBase, CellType::kU16);
  result.sign = AddLimbSign(row, result.limbs[kCount - 1]);
  return result;
}

// The top bit of 32.
template <class Row>
SPILLWAY_INLINE RowValue<Row> AddHalfSign(Row& row, const RowValue<Row>& half) {
  const auto [limbs, sign] = AddSignedLimbs<2>(row, "signed half", row.GetInteger(half));
  row.Require("the limbs make up the half", Join(limbs, 0, 2, 16) - half);
  return sign;
}

// Where `when` is 1, a + b = sum modulo 2^32. Returns 2^32 times the carry.
template <class Row>
SPILLWAY_INLINE RowValue<Row> RequireHalfSum(Row& row, const RowValue<Row>& when,
                                             const RowValue<Row>& a, const RowValue<Row>& b,
                                             const RowValue<Row>& sum) {
  const auto carry = a + b - sum;
  row.Require("the low carry is 0 or 1", when * carry * (carry - kHalfBase));
  return carry;
}

// Where `when` is 1, a + b = sum modulo 2^64.
template <class Row>
SPILLWAY_INLINE void RequireSum(Row& row, const RowValue<Row>& when, const RowWord<Row>& a,
                                const RowWord<Row>& b, const RowWord<Row>& sum) {
  const auto carry =
      RequireHalfSum(row, when, a.low, b.low, sum.low) + (a.high + b.high - sum.high) * kHalfBase;
  row.Require("the high carry is 0 or 1",
              when * carry * (carry - RowValue<Row>(kHalfBase) * kHalfBase));
}

// Whether a < b. The high halves may be negative, as long as they differ by less than 2^32. Only
// the pair of halves that decides the order needs a range check.
template <class Row>
SPILLWAY_INLINE RowValue<Row> AddLessThan(Row& row, const RowWord<Row>& a, const RowWord<Row>& b) {
  const auto by_high = AddFlag(row, "high halves differ", row.GetInteger(a.high - b.high) != 0);
  row.Require("equal high halves leave it to the low", (1 - by_high) * (a.high - b.high));
  const auto difference = Select(by_high, a.high - b.high, a.low - b.low);
  const auto less = AddFlag(row, "less", static_cast<int64_t>(row.GetInteger(difference)) < 0);
  const auto margin = Select(less, 0 - difference - 1, difference - by_high);
  row.Require("the order has a margin",
              AddCheckedHalf(row, "margin", row.GetInteger(margin)) - margin);
  return less;
}

}  // namespace spillway::machine

#endif  // SPILLWAY_ZKVM_AIR_TABLES_ROW_H_
