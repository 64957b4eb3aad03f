// Host multiplication of cells by extension elements, with deferred reduction.
//
// A cell is split into limbs short enough that their products with 32-bit halves can be summed in
// 64-bit words. A narrow cell has fewer limbs, and proportionally fewer products.
#ifndef SPILLWAY_FIELD_CELL_FACTOR_H_
#define SPILLWAY_FIELD_CELL_FACTOR_H_

#include <cstdint>

#include "field/extension.h"
#include "spillway/field.h"

namespace spillway {

inline constexpr int kCellLimbBits = 22;

template <class Cell>
inline constexpr int kCellLimbs = (8 * sizeof(Cell) + kCellLimbBits - 1) / kCellLimbBits;

// The number of terms, with all of their limbs, that a word can sum while staying below 2^63.
inline constexpr uint64_t kMaxCellTerms = 160;
static_assert((kMaxCellTerms * kCellLimbs<uint64_t> + 1) << (kCellLimbBits + 32) < uint64_t{1}
                                                                                       << 63);

// A constant factor multiplied by each limb's weight, and split into 32-bit halves.
struct CellFactor {
  explicit CellFactor(Fp3 factor) {
    for (auto& limb : halves) {
      for (int k = 0; k < kExtensionDegree; ++k) {
        limb[k][0] = static_cast<uint32_t>(factor.c[k].value());
        limb[k][1] = factor.c[k].value() >> 32;
      }
      factor = factor * Fp(uint64_t{1} << kCellLimbBits);
    }
  }

  uint64_t halves[kCellLimbs<uint64_t>][kExtensionDegree][2];
};

}  // namespace spillway

#endif  // SPILLWAY_FIELD_CELL_FACTOR_H_
