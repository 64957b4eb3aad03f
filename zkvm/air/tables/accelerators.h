// The accelerators. A row is one call. It accesses each operand at a tick of its own, and the
// result last, so operands that overlap behave as they would in a sequence of loads and stores.
#ifndef SPILLWAY_ZKVM_AIR_TABLES_ACCELERATORS_H_
#define SPILLWAY_ZKVM_AIR_TABLES_ACCELERATORS_H_

#include <array>
#include <cstddef>
#include <cstdint>

#include "spillway/field.h"
#include "spillway/keccak.h"
#include "zkvm/air/keccak/permutation.h"
#include "zkvm/air/keccak/sparse.h"
#include "zkvm/air/tables/big_sum.h"
#include "zkvm/air/tables/cycle.h"
#include "zkvm/air/tables/row.h"
#include "zkvm/isa/instruction.h"
#include "zkvm/isa/records.h"
#include "zkvm/sdk/include/spillway_calls.h"

namespace spillway::machine {

// A call whose arguments are pointers. The first points to the result.
template <class Row, int kArguments>
class Accelerator {
 public:
  using Value = RowValue<Row>;

  SPILLWAY_INLINE Accelerator(Row& row, const CallStep<kArguments>& call, const Value& number)
      : row_(row) {
    Cycle cycle(row, call.step);
    time_ = cycle.time();
    cycle.Read(int{kA7}, {number, 0}, call.step.gaps[0]);
    for (int i = 0; i < kArguments; ++i) {
      pointers_[i] = row.Column("pointer", call.arguments[i], CellType::kU32);
      cycle.Read(kA0 + i, {pointers_[i], 0}, call.gaps[i]);
    }
    cycle.Finish(op::kCall, kArguments);
  }

  SPILLWAY_INLINE const Value& time() const { return time_; }
  SPILLWAY_INLINE const Value& pointer(int argument) const { return pointers_[argument]; }

  SPILLWAY_INLINE void Read(int argument, int word, const Word<Value>& value,
                            const WordAccess& access) const {
    ReadWord(row_, time_ + (argument - 1), pointers_[argument] + 8 * word, value, access);
  }
  SPILLWAY_INLINE void Write(int word, const Word<Value>& before, const Word<Value>& after,
                             const WordAccess& access) const {
    WriteWord(row_, time_ + (kArguments - 1), pointers_[0] + 8 * word, before, after, access);
  }

  // The limbs of the number that starts at word `first` of an operand.
  template <size_t kLimbs>
  SPILLWAY_INLINE void ReadNumber(std::array<Value, kLimbs>& limbs, const char* name, int argument,
                                  const WordAccess* words, int first = 0) const {
    for (size_t i = 0; i < kLimbs / 4; ++i) {
      const WordAccess& word = words[first + i];
      for (int j = 0; j < 4; ++j) limbs[4 * i + j] = AddLimb(row_, name, word.value >> (16 * j));
      Read(argument, first + i, JoinWord(limbs, 16, i), word);
    }
  }
  template <size_t kLimbs>
  SPILLWAY_INLINE void WriteNumber(const std::array<Value, kLimbs>& limbs, const WordAccess* words,
                                   int first = 0) const {
    for (size_t i = 0; i < kLimbs / 4; ++i) {
      const WordAccess& word = words[first + i];
      Write(first + i, AddHalves(row_, "overwritten", word.value), JoinWord(limbs, 16, i), word);
    }
  }

 private:
  Row& row_;
  Value time_;
  std::array<Value, kArguments> pointers_;
};

// Carries a state between memory and the Keccak-f table, as `absorb` and `squeeze` do for strings
// (docs/keccak.md). The time is the tag, so each call gets the output of its own input.
struct KeccakTable {
  static constexpr const char* kName = "keccak";
  using Record = KeccakStep;

  SPILLWAY_INLINE static keccak::State<uint64_t> ComputeInputState(const Record& record) {
    keccak::State<uint64_t> state;
    for (int i = 0; i < keccak::kLanes; ++i) {
      state[i] = record.state[i].value ^ (i < keccak::kRateLanes ? record.block[i].value : 0);
    }
    return state;
  }

  template <class Row>
  SPILLWAY_INLINE static void DefineRow(Row& row, const Record& record) {
    const Accelerator call(row, record.call, int{guest::kKeccak});
    keccak::State<uint64_t> state = ComputeInputState(record);
    const auto theta = keccak_air::ThetaStep::Compute(state);
    keccak::Permute(state);

    Values<Row, 1 + keccak_air::kStateLimbs> input = {call.time()};
    Values<Row, 1 + keccak_air::kStateLimbs> output = {call.time()};
    for (int lane = 0; lane < keccak::kLanes; ++lane) {
      const bool absorbs = lane < keccak::kRateLanes;
      const uint64_t old_lane = record.state[lane].value;
      const uint64_t block_lane = absorbs ? record.block[lane].value : 0;
      const Lane<Row> before(row, "state", old_lane);
      const Lane<Row> after(row, "output", state[lane]);
      call.Write(lane, before.word, after.word, record.state[lane]);
      Lane<Row> block;
      if (absorbs) {
        block = Lane<Row>(row, "block", block_lane);
        call.Read(1, lane, block.word, record.block[lane]);
      }

      // The input is state ^ block, because the digits of their sum with it are even.
      const auto even_sum = [&](int byte) {
        const auto sum = row.Column("sum",
                                    theta.GetInputDigits(lane, byte) +
                                        keccak_air::GetSparseByte(old_lane, byte) +
                                        keccak_air::GetSparseByte(block_lane, byte),
                                    CellType::kU32);
        row.Send(BusId::kEven, row.active(), sum);
        return sum;
      };
      for (int i = 0; i < keccak_air::kLaneLimbs; ++i) {
        const auto low = even_sum(2 * i);
        const int limb = 1 + keccak_air::kLaneLimbs * lane + i;
        input[limb] =
            keccak_air::JoinBytes(low, even_sum(2 * i + 1)) - before.sparse[i] - block.sparse[i];
        output[limb] = after.sparse[i];
      }
    }
    row.Send(BusId::kKeccakInput, row.active(), input);
    row.Receive(BusId::kKeccakOutput, row.active(), output);
  }

 private:
  // A word, in plain form and in sparse.
  template <class Row>
  struct Lane {
    Lane() = default;
    SPILLWAY_INLINE Lane(Row& row, const char* name, uint64_t bits) {
      Values<Row, 4> limbs;
      for (int i = 0; i < 4; ++i, bits >>= 16) {
        limbs[i] = row.Column(name, bits % kLimbBase, CellType::kU16);
        sparse[i] = row.Column("sparse", keccak_air::GetSparseLimb(bits), CellType::kU64);
        row.Send(BusId::kSparse, row.active(), limbs[i], sparse[i]);
      }
      word = JoinWord(limbs, 16);
    }

    RowWord<Row> word = {};
    Values<Row, 4> sparse = {};
  };
};

// Adds range-checked limbs of a number that the executor computed.
template <size_t kLimbs, class Row>
SPILLWAY_INLINE Values<Row, kLimbs> AddNumberLimbs(Row& row, const char* name,
                                                   const uint64_t* words) {
  Values<Row, kLimbs> limbs;
  for (size_t i = 0; i < kLimbs; ++i) limbs[i] = AddLimb(row, name, words[i / 4] >> (16 * (i % 4)));
  return limbs;
}

// x < modulus, or else the modulus is zero, which stands for 2^(16 kLimbs). Returns whether it is.
template <class Row, size_t kLimbs>
SPILLWAY_INLINE RowValue<Row> RequireReduced(Row& row, const Values<Row, kLimbs>& x,
                                             const Values<Row, kLimbs>& modulus) {
  constexpr size_t kHalves = kLimbs / 2;
  Values<Row, kHalves> differences;
  RowValue<Row> any_bit = {};
  size_t highest = 0;
  for (size_t i = 0; i < kHalves; ++i) {
    differences[i] = Join(modulus, 2 * i, 2, 16) - Join(x, 2 * i, 2, 16);
    any_bit += Join(modulus, 2 * i, 2, 16);
    if (row.GetInteger(differences[i]) != 0) highest = i;
  }
  const auto decides = AddChoice<kHalves + 1>(row, "deciding half",
                                              row.GetInteger(any_bit) == 0 ? kHalves : highest);
  row.Require("only zero stands for the power of two", decides[kHalves] * any_bit);
  RowValue<Row> decided_below = {};
  RowValue<Row> margin = {};
  for (size_t i = 0; i < kHalves; ++i) {
    row.Require("the halves above are equal", decided_below * differences[i]);
    decided_below += decides[i];
    margin += decides[i] * (differences[i] - 1);
  }
  row.Require("the result is reduced",
              AddCheckedHalf(row, "margin", row.GetInteger(margin)) - margin);
  return decides[kHalves];
}

template <int kWords>
struct MultiplyAddTable {
  static constexpr const char* kName = kWords == 4 ? "multiply-add 256" : "multiply-add 384";
  static constexpr int kNumber = kWords == 4 ? guest::kMultiplyAdd256 : guest::kMultiplyAdd384;
  static constexpr size_t kLimbs = 4 * kWords;
  using Record = MultiplyAddStep<kWords>;

  template <class Row>
  SPILLWAY_INLINE static void DefineRow(Row& row, const Record& record) {
    const Accelerator call(row, record.call, int{kNumber});
    Values<Row, kLimbs> a;
    Values<Row, kLimbs> b;
    Values<Row, kLimbs> c = {};  // as halves, since it is in no product
    Values<Row, kLimbs> modulus;
    call.ReadNumber(a, "a", 1, record.operands[1].data());
    call.ReadNumber(b, "b", 2, record.operands[2].data());
    for (int i = 0; i < kWords; ++i) {
      const auto word = AddHalves(row, "c", record.operands[3][i].value);
      call.Read(3, i, word, record.operands[3][i]);
      c[4 * i] = word.low;
      c[4 * i + 2] = word.high;
    }
    call.ReadNumber(modulus, "modulus", 4, record.operands[4].data());

    const auto quotient = AddNumberLimbs<kLimbs>(row, "quotient", record.quotient.data());
    const auto result = AddNumberLimbs<kLimbs>(row, "result", record.result.data());
    call.WriteNumber(result, record.operands[0].data());
    const auto wraps = RequireReduced(row, result, modulus);
    BigSum<Row, 2 * kLimbs>()
        .AddProduct(1, a, b)
        .Add(1, c)
        .SubtractProduct(quotient, modulus)
        .Add(0 - wraps, quotient, kLimbs)
        .Subtract(result)
        .RequireZero(row);
  }
};

// Addition and doubling. The slope's denominator comes with its inverse, so the exceptional cases
// have no row, whatever the modulus and however the inputs are reduced.
template <int kWords>
struct CurveTable {
  static constexpr const char* kName = kWords == 4 ? "curve 256" : "curve 384";
  static constexpr int kNumber = kWords == 4 ? guest::kCurveAdd256 : guest::kCurveAdd384;
  static constexpr size_t kLimbs = 4 * kWords;
  using Record = CurveStep<kWords>;

  template <class Row>
  SPILLWAY_INLINE static void DefineRow(Row& row, const Record& record) {
    using Big = Values<Row, kLimbs>;
    using Sum = BigSum<Row, 2 * kLimbs>;
    const auto doubles = AddFlag(row, "doubles", record.call.number != kNumber);
    const Accelerator call(row, record.call, int{kNumber} + doubles);
    row.Require("a doubling has one point", doubles * (call.pointer(1) - call.pointer(2)));
    std::array<Big, 6> operands;
    for (int i = 0; i < 6; ++i) {
      call.ReadNumber(operands[i], "operand", 1 + i / 2, record.operands[1 + i / 2].data(),
                      i % 2 * kWords);
    }
    const auto& [x1, y1, x2, y2, modulus, a] = operands;
    // With a modulus this large, every quotient fits in one more limb.
    row.Send(BusId::kLimb, row.active(), modulus[kLimbs - 1] - 256);

    const Big inverse = AddNumberLimbs<kLimbs>(row, "inverse", record.unknowns[0].data());
    const Big slope = AddNumberLimbs<kLimbs>(row, "slope", record.unknowns[1].data());
    const Big x3 = AddNumberLimbs<kLimbs>(row, "x", record.unknowns[2].data());
    const Big y3 = AddNumberLimbs<kLimbs>(row, "y", record.unknowns[3].data());
    call.WriteNumber(x3, record.operands[0].data());
    call.WriteNumber(y3, record.operands[0].data(), kWords);
    RequireReduced(row, x3, modulus);
    RequireReduced(row, y3, modulus);

    // One sum at a time, since a GPU reserves the deepest stack for every thread that it can run.
    const auto require_multiple = [&](Sum& sum, int equation) {
      std::array<uint64_t, kWords + 1> biased = record.quotients[equation];
      biased[kWords] += kLimbBase / 2;
      auto quotient = AddNumberLimbs<kLimbs + 1>(row, "quotient", biased.data());
      quotient[kLimbs] -= row.active() * (kLimbBase / 2);
      sum.SubtractProduct(quotient, operands[4]).RequireZero(row);
      sum = {};
    };
    Sum sum;
    Big run;
    for (size_t i = 0; i < kLimbs; ++i) run[i] = x2[i] - x1[i] + doubles * y1[i] * 2;
    require_multiple(sum.AddProduct(1, inverse, run).Subtract(Values<Row, 1>{row.active()}), 0);
    sum.AddProduct(0 - doubles * 3, x1, x1).Add(0 - doubles, a);
    require_multiple(sum.AddProduct(1, slope, run).Subtract(y2).Add(1, y1), 1);
    require_multiple(sum.AddProduct(1, slope, slope).Subtract(x1).Subtract(x2).Subtract(x3), 2);
    for (size_t i = 0; i < kLimbs; ++i) run[i] = x1[i] - x3[i];
    require_multiple(sum.AddProduct(1, slope, run).Subtract(y1).Subtract(y3), 3);
  }
};

}  // namespace spillway::machine

#endif  // SPILLWAY_ZKVM_AIR_TABLES_ACCELERATORS_H_
