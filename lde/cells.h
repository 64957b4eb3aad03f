// Dispatches a CellType to its C++ type once, outside a loop.
#ifndef SPILLWAY_LDE_CELLS_H_
#define SPILLWAY_LDE_CELLS_H_

#include <cstdint>

#include "lde/column.h"
#include "spillway/field.h"
#include "spillway/row_generator.h"

namespace spillway {

// Calls `visit` with the column's data, cast to a pointer to its cell type.
template <class Visit>
SPILLWAY_INLINE void VisitCells(Column column, const Visit& visit) {
  if (column.type == CellType::kU64) {
    visit(static_cast<const uint64_t*>(column.data));
  } else if (column.type == CellType::kU8) {
    visit(static_cast<const uint8_t*>(column.data));
  } else if (column.type == CellType::kU16) {
    visit(static_cast<const uint16_t*>(column.data));
  } else {
    visit(static_cast<const uint32_t*>(column.data));
  }
}

// The column without its first `rows` cells.
inline Column Skip(Column column, uint64_t rows) {
  return {static_cast<const uint8_t*>(column.data) + rows * SizeOf(column.type), column.type};
}

}  // namespace spillway

#endif  // SPILLWAY_LDE_CELLS_H_
