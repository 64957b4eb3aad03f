// Loads and stores. The common aligned forms have narrow tables, and one pair takes any size at any
// address. Where two tables could prove the same instruction they agree, so the executor chooses.
#ifndef SPILLWAY_ZKVM_AIR_TABLES_LOADS_H_
#define SPILLWAY_ZKVM_AIR_TABLES_LOADS_H_

#include <array>
#include <cstdint>

#include "spillway/field.h"
#include "zkvm/air/tables/cycle.h"
#include "zkvm/air/tables/row.h"
#include "zkvm/isa/instruction.h"
#include "zkvm/isa/records.h"

namespace spillway::machine {

struct LoadWordTable {
  static constexpr const char* kName = "ld";
  using Record = MemoryStep<1>;

  SPILLWAY_INLINE static void DefineRow(auto& row, const Record& record) {
    Cycle cycle(row, record.step);
    const auto address = cycle.ComputeAddress(record.base);
    const auto word = AddHalves(row, "word", record.words[0].value);
    ReadWord(row, cycle.time(), address, word, record.words[0]);
    cycle.Write(word, record.second);
    cycle.Finish(op::kLoad + 3);
  }
};

struct StoreWordTable {
  static constexpr const char* kName = "sd";
  using Record = MemoryStep<1>;

  SPILLWAY_INLINE static void DefineRow(auto& row, const Record& record) {
    Cycle cycle(row, record.step);
    const auto address = cycle.ComputeAddress(record.base);
    const auto word = AddHalves(row, "word", record.words[0].value);
    WriteWord(row, cycle.time(), address, word, cycle.ReadRs2(record.second), record.words[0]);
    cycle.Finish(op::kStore + 3);
  }
};

// The half of a word that an access falls in.
template <class Row>
struct HalfAccess {
  SPILLWAY_INLINE HalfAccess(Row& row, Cycle<Row>& cycle, const MemoryStep<1>& record)
      : address(cycle.ComputeAddress(record.base)),
        upper(AddFlag(row, "upper", (row.GetInteger(address) & 4) != 0)),
        word(AddHalves(row, "word", record.words[0].value)),
        half(Select(upper, word.high, word.low)) {
    address -= upper * 4;
  }

  // The word, with `change` added to the half.
  SPILLWAY_INLINE RowWord<Row> AddToHalf(Row& row, const RowValue<Row>& change) const {
    return {DefineColumn(row, "after", word.low + (1 - upper) * change),
            DefineColumn(row, "after", word.high + upper * change)};
  }

  RowValue<Row> address;  // of the word
  RowValue<Row> upper;
  RowWord<Row> word;
  RowValue<Row> half;
};

template <class Row>
struct ByteAccess : HalfAccess<Row> {
  SPILLWAY_INLINE ByteAccess(Row& row, Cycle<Row>& cycle, const MemoryStep<1>& record)
      : HalfAccess<Row>(row, cycle, record),
        position(AddChoice<4>(row, "position", row.GetInteger(this->address) % 4)),
        bytes(AddBytes<4>(row, "bytes", row.GetInteger(this->half))) {
    row.Require("the bytes make up the half", Join(bytes, 0, 4, 8) - this->half);
    this->address -= position.index;
  }

  Choice<RowValue<Row>, 4> position;
  Values<Row, 4> bytes;
};

// lw and lwu.
struct LoadHalfTable {
  static constexpr const char* kName = "lw";
  using Record = MemoryStep<1>;

  SPILLWAY_INLINE static void DefineRow(auto& row, const Record& record) {
    Cycle cycle(row, record.step);
    const HalfAccess at(row, cycle, record);
    ReadWord(row, cycle.time(), at.address, at.word, record.words[0]);
    const auto [limbs, sign] = AddSignedLimbs<2>(row, "loaded", row.GetInteger(at.half));
    const auto loaded = Join(limbs, 0, 2, 16);
    row.Require("the half is loaded", loaded - at.half);
    const auto is_signed = AddFlag(row, "is signed", cycle.GetVariant(op::kLoad) >= 4);
    const auto negative = DefineColumn(row, "negative", sign * is_signed, CellType::kU8);
    cycle.Write({loaded, negative * kHalfOnes}, record.second);
    cycle.Finish(op::kLoad + 2 + is_signed * 4);
  }
};

struct StoreHalfTable {
  static constexpr const char* kName = "sw";
  using Record = MemoryStep<1>;

  SPILLWAY_INLINE static void DefineRow(auto& row, const Record& record) {
    Cycle cycle(row, record.step);
    const HalfAccess at(row, cycle, record);
    const auto after = at.AddToHalf(row, cycle.ReadRs2(record.second).low - at.half);
    WriteWord(row, cycle.time(), at.address, at.word, after, record.words[0]);
    cycle.Finish(op::kStore + 2);
  }
};

struct LoadByteTable {
  static constexpr const char* kName = "lbu";
  using Record = MemoryStep<1>;

  template <class Row>
  SPILLWAY_INLINE static void DefineRow(Row& row, const Record& record) {
    Cycle cycle(row, record.step);
    const ByteAccess at(row, cycle, record);
    ReadWord(row, cycle.time(), at.address, at.word, record.words[0]);
    RowValue<Row> loaded = {};
    for (int i = 0; i < 4; ++i) loaded += at.position[i] * at.bytes[i];
    cycle.Write({DefineColumn(row, "loaded", loaded, CellType::kU8), 0}, record.second);
    cycle.Finish(op::kLoad);
  }
};

struct StoreByteTable {
  static constexpr const char* kName = "sb";
  using Record = MemoryStep<1>;

  template <class Row>
  SPILLWAY_INLINE static void DefineRow(Row& row, const Record& record) {
    Cycle cycle(row, record.step);
    const ByteAccess at(row, cycle, record);
    const auto stored = AddBytes<2>(row, "stored", record.second);
    const auto low = Join(stored, 0, 2, 8) + AddLimb(row, "rest", record.second >> 16) * kLimbBase;
    cycle.ReadRs2({low, row.Column("high", record.second >> 32, CellType::kU32)});
    Values<Row, 4> changes;
    for (int i = 0; i < 4; ++i) changes[i] = at.position[i] * (stored[0] - at.bytes[i]);
    WriteWord(row, cycle.time(), at.address, at.word, at.AddToHalf(row, Join(changes, 0, 4, 8)),
              record.words[0]);
    cycle.Finish(op::kStore);
  }
};

// The bytes of the two words that any access may touch. The second is all zero unless it does.
template <class Row>
struct AnyAccess {
  using Value = RowValue<Row>;

  SPILLWAY_INLINE AnyAccess(Row& row, Cycle<Row>& cycle, const MemoryStep<2>& record)
      : address(cycle.ComputeAddress(record.base)),
        position(AddChoice<8>(row, "position", row.GetInteger(address) % 8)),
        log_size(AddChoice<4>(row, "log size", cycle.instruction().opcode % 4)) {
    address -= position.index;
    Value reaches_second = {};
    for (int i = 0; i < 8; ++i) {
      for (int k = 0; k < 4; ++k) {
        if (i < 1 << k) covers[i] += log_size[k];
      }
      if (i > 0) reaches_second += covers[i] * position[8 - i];
    }
    crosses = DefineColumn(row, "crosses", reaches_second, CellType::kU8);
    for (int w = 0; w < 2; ++w) {
      const auto word = AddBytes<8>(row, "bytes", record.words[w].value);
      for (int i = 0; i < 8; ++i) bytes[8 * w + i] = word[i];
    }
  }

  SPILLWAY_INLINE void Access(Row& row, const Value& time, const MemoryStep<2>& record,
                              const std::array<Word<Value>, 2>& after,
                              const std::array<Value, 2>& read_only) const {
    const auto second = JoinWord(bytes, 8, 1);
    AccessWord(row, row.active(), time, address, JoinWord(bytes, 8), after[0], read_only[0],
               record.words[0].gap);
    const Value gap = AccessWord(row, crosses, time, address + 8, second, after[1], read_only[1],
                                 record.words[1].gap);
    row.Require("an unused word is zero", (1 - crosses) * (second.low + second.high + gap));
    row.Require("an unused word has no flag", (1 - crosses) * read_only[1]);
  }

  Value address;  // of the first word
  Choice<Value, 8> position;
  Choice<Value, 4> log_size;
  std::array<Value, 8> covers = {};  // whether the size is above each index
  Value crosses;
  std::array<Value, 16> bytes;
};

struct LoadAnyTable {
  static constexpr const char* kName = "load";
  using Record = MemoryStep<2>;

  template <class Row>
  SPILLWAY_INLINE static void DefineRow(Row& row, const Record& record) {
    Cycle cycle(row, record.step);
    const AnyAccess at(row, cycle, record);
    const Values<Row, 2> read_only = {
        row.Column("read-only", record.words[0].read_only, CellType::kU8),
        row.Column("read-only", record.words[1].read_only, CellType::kU8)};
    at.Access(row, cycle.time(), record, {JoinWord(at.bytes, 8), JoinWord(at.bytes, 8, 1)},
              read_only);

    Values<Row, 8> loaded = {};
    RowValue<Row> top = {};
    for (int i = 0; i < 8; ++i) {
      for (int p = 0; p < 8; ++p) loaded[i] += at.position[p] * at.bytes[p + i];
      if (i == 0 || i == 1 || i == 3) top += at.log_size[(i + 1) / 2] * loaded[i];
      loaded[i] *= at.covers[i];
    }
    const auto sign = AddLimbSign(row, DefineColumn(row, "top byte", top, CellType::kU8) * 256);
    const auto is_signed = AddFlag(row, "is signed", cycle.GetVariant(op::kLoad) >= 4);
    for (int i = 1; i < 8; ++i) loaded[i] += sign * is_signed * (1 - at.covers[i]) * 0xFF;
    const auto result = JoinWord(loaded, 8);
    cycle.Write({DefineColumn(row, "result", result.low), DefineColumn(row, "result", result.high)},
                record.second);
    cycle.Finish(op::kLoad + at.log_size.index + is_signed * 4);
  }
};

struct StoreAnyTable {
  static constexpr const char* kName = "store";
  using Record = MemoryStep<2>;

  template <class Row>
  SPILLWAY_INLINE static void DefineRow(Row& row, const Record& record) {
    Cycle cycle(row, record.step);
    const AnyAccess at(row, cycle, record);
    const auto stored = AddBytes<8>(row, "stored", record.second);
    cycle.ReadRs2(JoinWord(stored, 8));
    Values<Row, 16> bytes = at.bytes;
    for (int p = 0; p < 8; ++p) {
      for (int i = 0; i < 8; ++i) {
        bytes[p + i] += at.position[p] * at.covers[i] * (stored[i] - at.bytes[p + i]);
      }
    }
    const auto after = [&](int word) -> RowWord<Row> {
      const auto halves = JoinWord(bytes, 8, word);
      return {DefineColumn(row, "after", halves.low), DefineColumn(row, "after", halves.high)};
    };
    at.Access(row, cycle.time(), record, {after(0), after(1)}, {});
    cycle.Finish(op::kStore + at.log_size.index);
  }
};

}  // namespace spillway::machine

#endif  // SPILLWAY_ZKVM_AIR_TABLES_LOADS_H_
