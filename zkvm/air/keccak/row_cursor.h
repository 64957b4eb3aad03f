#ifndef SPILLWAY_ZKVM_AIR_KECCAK_ROW_CURSOR_H_
#define SPILLWAY_ZKVM_AIR_KECCAK_ROW_CURSOR_H_

#include <cstdint>

#include "spillway/field.h"
#include "spillway/row_generator.h"

namespace spillway::keccak_air {

// Fills a row from left to right, so that a generator mirrors its table's list of columns.
class RowCursor {
 public:
  SPILLWAY_INLINE explicit RowCursor(RowWriter row) : row_(row) {}

  SPILLWAY_INLINE void Put(uint64_t cell) { row_.Set(column_++, cell); }

 private:
  RowWriter row_;
  uint32_t column_ = 0;
};

}  // namespace spillway::keccak_air

#endif  // SPILLWAY_ZKVM_AIR_KECCAK_ROW_CURSOR_H_
