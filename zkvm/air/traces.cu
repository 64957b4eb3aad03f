// Instantiates the row generators: for the host, and for the GPU too when nvcc compiles this file.
#include <cstdint>
#include <span>
#include <type_traits>

#include "spillway/row_generator.cuh"
#include "spillway/trace.h"
#include "zkvm/air/keccak/permutation.h"
#include "zkvm/air/keccak/row_cursor.h"
#include "zkvm/air/log.h"
#include "zkvm/air/machine_air.h"

namespace spillway::machine {
namespace {

// Inlined a thousand times, this would be most of the time that the file takes to compile.
#ifdef __CUDACC__
__host__ __device__ __noinline__
#else
[[gnu::noinline]]
#endif
    void PutOutOfLine(keccak_air::RowCursor& cursor, uint64_t cell) {
  cursor.Put(cell);
}

// The row that fills a table. tables/row.h describes its methods.
template <bool kIsWide>
class RowFiller {
 public:
  using Value = uint64_t;

  SPILLWAY_INLINE explicit RowFiller(RowWriter writer) : cursor_(writer) {}

  SPILLWAY_INLINE static uint64_t active() { return 1; }
  SPILLWAY_INLINE static uint64_t GetInteger(uint64_t value) { return value; }

  SPILLWAY_INLINE uint64_t Column(const char* /*name*/, uint64_t cell, CellType /*type*/) {
    if constexpr (kIsWide) {
      PutOutOfLine(cursor_, cell);
    } else {
      cursor_.Put(cell);
    }
    return cell;
  }

  SPILLWAY_INLINE static void Require(const char* /*name*/, uint64_t /*zero*/) {}
  template <class... Rest>
  SPILLWAY_INLINE static void Send(BusId /*bus*/, const Rest&... /*rest*/) {}
  template <class... Rest>
  SPILLWAY_INLINE static void Receive(BusId /*bus*/, const Rest&... /*rest*/) {}

 private:
  keccak_air::RowCursor cursor_;
};

template <class Table, bool kHasSelector>
struct Rows {
  SPILLWAY_INLINE void operator()(const typename Table::Record* log, uint64_t row,
                                  RowWriter writer) const {
    RowFiller<(sizeof(*log) > 256)> filler(writer);
    if (kHasSelector) filler.Column("active", 1, CellType::kU8);
    Table::DefineRow(filler, log[row]);
  }
};

template <class Table>
Trace MakeTrace(const Log& log, const TableShape& shape) {
  const std::span<const typename Table::Record> records = log.GetRecords<Table>();
  if (records.empty()) return {};
  if constexpr (std::is_same_v<Table, PermutationTable>) {
    return keccak_air::MakePermutationTrace(records);
  } else {
    using Functor = Rows<Table, !std::is_same_v<typename Table::Record, Final>>;
    return Trace::Generated(records.size(),
                            MakeDeviceRowGenerator(Functor(), records, shape.cell_types));
  }
}

}  // namespace

Shard MakeTraces(const Log& log, const TableShapes& shapes) {
  Shard shard;
  ForEachTable([&](auto table, size_t index) {
    shard.push_back(MakeTrace<decltype(table)>(log, shapes[index]));
  });
  return shard;
}

}  // namespace spillway::machine
