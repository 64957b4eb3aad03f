// The calls that move bytes, and the one that ends the run.
#ifndef SPILLWAY_ZKVM_AIR_TABLES_STREAMS_H_
#define SPILLWAY_ZKVM_AIR_TABLES_STREAMS_H_

#include <cstdint>

#include "spillway/field.h"
#include "zkvm/air/tables/cycle.h"
#include "zkvm/air/tables/row.h"
#include "zkvm/isa/instruction.h"
#include "zkvm/isa/records.h"
#include "zkvm/sdk/include/spillway_calls.h"

namespace spillway::machine {

// The only row that receives the state without sending one, so every run has exactly one.
struct ExitTable {
  static constexpr const char* kName = "exit";
  using Record = CallStep<1>;

  SPILLWAY_INLINE static void DefineRow(auto& row, const Record& call) {
    Cycle cycle(row, call.step);
    const auto group = AddFlag(row, "group", call.number == guest::kExitGroup);
    cycle.Read(int{kA7}, {int{guest::kExit} + group, 0}, call.step.gaps[0]);
    cycle.Read(int{kA0}, {0, 0}, call.gaps[0]);
    cycle.Fetch(op::kCall);
  }
};

// A read, a write, a log write or a hint. It sends its buffer's start address on a bus and receives
// the end address, and rows of the next two tables form a chain between them.
struct StreamTable {
  static constexpr const char* kName = "read or write";
  using Record = StreamStep;

  template <class Row>
  SPILLWAY_INLINE static void DefineRow(Row& row, const Record& record) {
    const CallStep<3>& call = record.call;
    Cycle cycle(row, call.step);
    const auto kind =
        AddChoice<4>(row, "kind", call.number == guest::kHint ? 3 : call.arguments[0]);
    const auto& [reads, writes, logs, hints] = kind.flags;
    cycle.Read(int{kA7},
               {reads * int{guest::kRead} + (writes + logs) * int{guest::kWrite} +
                    hints * int{guest::kHint},
                0},
               call.step.gaps[0]);

    const auto count = AddCheckedHalf(row, "count", record.count);
    const auto descriptor = AddHalves(row, "descriptor", call.arguments[0]);
    const auto buffer = AddHalves(row, "buffer", call.arguments[1]);
    const auto size = AddHalves(row, "size", call.arguments[2]);
    cycle.Access(row.active(), kFirstSlot, int{kA0}, descriptor, {count, 0}, call.gaps[0]);
    cycle.Read(kA0 + 1, buffer, call.gaps[1]);
    cycle.Read(kA0 + 2, size, call.gaps[2]);
    row.Require("the descriptor is the kind", (1 - hints) * (descriptor.low - kind.index));
    row.Require("the descriptor is small", (1 - hints) * descriptor.high);
    row.Require("the buffer is in memory", (1 - logs) * count * buffer.high);

    const auto is_short = AddLessThan(row, {count, 0}, size);
    row.Require("only a read stops short", is_short * (1 - reads));
    row.Require("the count is the size", (1 - is_short) * (count - size.low));
    row.Send(BusId::kLimb, hints, int{guest::kMaxHintBytes} - count);
    const auto [position, ended] = AddHalves(row, "streams", record.streams);
    row.Require("the input ends once", reads * ended * count);
    const RowWord<Row> streams = {DefineColumn(row, "position", position + writes * count),
                                  DefineColumn(row, "ended", ended + is_short - ended * is_short)};
    cycle.Access(row.active(), kFirstSlot, int{kStreams}, {position, ended}, streams,
                 call.step.gaps[1]);

    row.Send(BusId::kInput, reads + hints, cycle.time(), buffer.low);
    row.Receive(BusId::kInput, reads + hints, cycle.time(), buffer.low + count);
    row.Send(BusId::kOutput, writes, cycle.time(), buffer.low, position);
    row.Receive(BusId::kOutput, writes, cycle.time(), buffer.low + count, streams.low);
    cycle.Finish(op::kCall);
  }
};

// One run of bytes within a word.
template <class Row>
struct ByteRun {
  SPILLWAY_INLINE ByteRun(Row& row, const Transfer& record)
      : time(row.Column("time", record.step.time, CellType::kU32)),
        address(row.Column("address", record.address, CellType::kU32)),
        bytes(AddBytes<8>(row, "bytes", record.word.value)) {
    RowValue<Row> runs = {};
    RowValue<Row> first = {};
    for (uint32_t i = 0; i < 8; ++i) {
      covers[i] = AddFlag(row, "covers", i - record.address % 8 < record.count);
      const auto starts = i == 0 ? covers[i] : covers[i] * (1 - covers[i - 1]);
      runs += starts;
      first += starts * i;
      count += covers[i];
    }
    row.Require("the bytes form one run", runs - row.active());
    skipped = DefineColumn(row, "skipped", first, CellType::kU8);
  }

  RowValue<Row> time;
  RowValue<Row> address;  // of the run
  Values<Row, 8> bytes;
  Values<Row, 8> covers;
  RowValue<Row> count = {};
  RowValue<Row> skipped;
};

// Writes bytes of the prover's choosing.
struct InputTable {
  static constexpr const char* kName = "input";
  using Record = Transfer;

  SPILLWAY_INLINE static void DefineRow(auto& row, const Record& record) {
    const ByteRun run(row, record);
    const auto after = AddBytes<8>(row, "after", record.after);
    for (int i = 0; i < 8; ++i) {
      row.Require("other bytes are kept", (1 - run.covers[i]) * (after[i] - run.bytes[i]));
    }
    WriteWord(row, run.time, run.address - run.skipped, JoinWord(run.bytes, 8), JoinWord(after, 8),
              record.word);
    row.Receive(BusId::kInput, row.active(), run.time, run.address);
    row.Send(BusId::kInput, row.active(), run.time, run.address + run.count);
  }
};

// Sends each byte to the statement.
struct OutputTable {
  static constexpr const char* kName = "output";
  using Record = Transfer;

  SPILLWAY_INLINE static void DefineRow(auto& row, const Record& record) {
    const ByteRun run(row, record);
    const auto position = row.Column("position", record.position, CellType::kU32);
    for (int i = 0; i < 8; ++i) {
      row.Send(BusId::kPublic, run.covers[i], position - run.skipped + i, run.bytes[i]);
    }
    ReadWord(row, run.time, run.address - run.skipped, JoinWord(run.bytes, 8), record.word);
    row.Receive(BusId::kOutput, row.active(), run.time, run.address, position);
    row.Send(BusId::kOutput, row.active(), run.time, run.address + run.count, position + run.count);
  }
};

}  // namespace spillway::machine

#endif  // SPILLWAY_ZKVM_AIR_TABLES_STREAMS_H_
