// Views of columns. They point into the memory of the strategy that receives them.
#ifndef SPILLWAY_LDE_COLUMN_H_
#define SPILLWAY_LDE_COLUMN_H_

#include <cstdint>

#include "field/extension.h"
#include "field/lanes.h"
#include "spillway/field.h"
#include "spillway/row_generator.h"

namespace spillway {

SPILLWAY_INLINE constexpr uint64_t SizeOf(CellType type) { return static_cast<uint64_t>(type); }

// Adjacent cells of any width, aligned to one cell.
struct Column {
  const void* data = nullptr;
  CellType type = CellType::kU64;

  SPILLWAY_INLINE uint64_t operator[](uint64_t row) const {
    if (type == CellType::kU64) return static_cast<const uint64_t*>(data)[row];
    if (type == CellType::kU8) return static_cast<const uint8_t*>(data)[row];
    if (type == CellType::kU16) return static_cast<const uint16_t*>(data)[row];
    return static_cast<const uint32_t*>(data)[row];
  }
};

// Columns of words, `stride` words apart.
struct WordColumns {
  uint64_t* data = nullptr;
  uint64_t stride = 0;

  SPILLWAY_INLINE uint64_t* operator[](uint64_t column) const { return data + column * stride; }
  SPILLWAY_INLINE WordColumns FromColumn(uint64_t column) const {
    return {(*this)[column], stride};
  }
  SPILLWAY_INLINE WordColumns FromRow(uint64_t row) const { return {data + row, stride}; }
};

// A column of extension elements is three columns of words.
template <class F>
SPILLWAY_INLINE Cubic<F> LoadCubic(WordColumns from, uint64_t row) {
  return {Lanes<F>::Load(from[0] + row), Lanes<F>::Load(from[1] + row),
          Lanes<F>::Load(from[2] + row)};
}

template <class F>
SPILLWAY_INLINE void StoreCubic(const Cubic<F>& value, WordColumns to, uint64_t row) {
  for (int k = 0; k < kExtensionDegree; ++k) Lanes<F>::Store(value.c[k], to[k] + row);
}

}  // namespace spillway

#endif  // SPILLWAY_LDE_COLUMN_H_
