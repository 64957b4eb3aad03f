// The tables that initialize and finalize registers and memory words.
#ifndef SPILLWAY_ZKVM_AIR_TABLES_BOUNDARY_H_
#define SPILLWAY_ZKVM_AIR_TABLES_BOUNDARY_H_

#include <cstdint>

#include "spillway/field.h"
#include "zkvm/air/tables/row.h"
#include "zkvm/isa/records.h"

namespace spillway::machine {

// The final value and access time of one register or word.
template <class Row>
struct FinalColumns {
  SPILLWAY_INLINE FinalColumns(Row& row, const Final& record)
      : value(AddHalves(row, "final", record.value)),
        time(row.Column("final time", record.time, CellType::kU64)) {}

  RowWord<Row> value;
  RowValue<Row> time;
};

// Sets a line outside the image to zero. The rows of one free region form a chain of growing line
// numbers from its start to its end, so no line is set twice, and none lies in the image.
struct ZeroTable {
  static constexpr const char* kName = "zeroed memory";
  using Record = FinalLine;

  SPILLWAY_INLINE static void DefineRow(auto& row, const Record& record) {
    const auto line = AddCheckedHalf(row, "line", record.line);
    row.Receive(BusId::kLines, row.active(), line - AddCheckedHalf(row, "skipped", record.skipped));
    row.Send(BusId::kLines, row.active(), line + 1);
    for (uint32_t i = 0; i < kLineWords; ++i) {
      const auto address = line * kLineBytes + 8 * i;
      const FinalColumns last(row, record.words[i]);
      row.Send(BusId::kMemory, row.active(), address, 0, 0, 0, 0);
      row.Receive(BusId::kMemory, row.active(), address, last.value.low, last.value.high, 0,
                  last.time);
    }
  }
};

// These two tables have heights and preprocessed columns that depend on the program, so
// machine_air.cc completes their definitions.
template <bool kIsImage>
struct FixedTable {
  static constexpr const char* kName = kIsImage ? "image" : "registers";
  using Record = Final;

  SPILLWAY_INLINE static auto DefineRow(auto& row, const Record& record) {
    return FinalColumns(row, record);
  }
};
using ImageTable = FixedTable<true>;
using RegisterTable = FixedTable<false>;

}  // namespace spillway::machine

#endif  // SPILLWAY_ZKVM_AIR_TABLES_BOUNDARY_H_
