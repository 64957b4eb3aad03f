// Expands a compact log into a table's rows, on the host or on a device.
//
// A generator is a trivially copyable functor:
//
//   struct Squares {
//     SPILLWAY_INLINE void operator()(const uint32_t* log, uint64_t row, RowWriter out) const {
//       out.Set(0, log[row]);
//       out.Set(1, uint64_t{log[row]} * log[row]);
//     }
//   };
//
// It is called once for each row, in any order and from many threads, and again whenever the rows
// have to be rebuilt. It must give the same cells every time. Cells that it does not set are zero.
#ifndef SPILLWAY_ROW_GENERATOR_H_
#define SPILLWAY_ROW_GENERATOR_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "spillway/field.h"

namespace spillway {

// How a column's cells are stored; the value is the size in bytes. It is not a range check.
enum class CellType : uint8_t { kU8 = 1, kU16 = 2, kU32 = 4, kU64 = 8 };

// A column being written.
struct OutputColumn {
  void* data;
  CellType type;
};

class RowWriter {
 public:
  SPILLWAY_INLINE RowWriter(const OutputColumn* columns, uint64_t index)
      : columns_(columns), index_(index) {}

  // `column` must exist, and `value` must fit its cell type.
  SPILLWAY_INLINE void Set(uint32_t column, uint64_t value) const {
    const OutputColumn to = columns_[column];
    if (to.type == CellType::kU8) {
      static_cast<uint8_t*>(to.data)[index_] = static_cast<uint8_t>(value);
    } else if (to.type == CellType::kU16) {
      static_cast<uint16_t*>(to.data)[index_] = static_cast<uint16_t>(value);
    } else if (to.type == CellType::kU32) {
      static_cast<uint32_t*>(to.data)[index_] = static_cast<uint32_t>(value);
    } else {
      static_cast<uint64_t*>(to.data)[index_] = value;
    }
  }

 private:
  const OutputColumn* columns_;
  uint64_t index_;
};

// A request for rows [first_row, first_row + rows), written from index 0 of `columns`. The pointers
// are in host or device memory, according to where the generator runs.
struct RowBatch {
  const void* log;
  uint64_t first_row;
  uint64_t rows;
  const OutputColumn* columns;
};

// A functor and its log with their types erased. Make one with MakeRowGenerator, or with
// MakeDeviceRowGenerator from row_generator.cuh.
struct RowGenerator {
  std::span<const std::byte> log;  // borrowed, in host memory
  std::vector<CellType> cell_types;
  std::function<void(const RowBatch&)> on_host;
  // Launches on a cudaStream_t and returns a cudaError_t. If empty, the host's rows are uploaded.
  std::function<int(const RowBatch&, void* stream)> on_device;
};

template <class Functor, class Record>
RowGenerator MakeRowGenerator(Functor functor, std::span<const Record> log,
                              std::vector<CellType> cell_types) {
  static_assert(std::is_trivially_copyable_v<Functor> && std::is_trivially_copyable_v<Record>);
  const auto on_host = [functor](const RowBatch& batch) {
    for (uint64_t i = 0; i < batch.rows; ++i) {
      functor(static_cast<const Record*>(batch.log), batch.first_row + i,
              RowWriter(batch.columns, i));
    }
  };
  return {std::as_bytes(log), std::move(cell_types), on_host, nullptr};
}

}  // namespace spillway

#endif  // SPILLWAY_ROW_GENERATOR_H_
