// Short sums of extension elements times cells: the inner loop of R2, R3 and the DEEP combination.
#if defined(SPILLWAY_FIELD_CELL_SUM_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef SPILLWAY_FIELD_CELL_SUM_INL_H_
#undef SPILLWAY_FIELD_CELL_SUM_INL_H_
#else
#define SPILLWAY_FIELD_CELL_SUM_INL_H_
#endif

#include <cstdint>

#include "field/cell_factor.h"
#include "field/extension.h"
#include "field/fp_vector-inl.h"
#include "field/words-inl.h"
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace spillway {
namespace HWY_NAMESPACE {

// Limb `limb` of each cell. Cells need not be canonical.
template <class Cell>
inline Words CellLimb(const Words& cells, int limb) {
  const Words rest = limb == 0   ? cells
                     : limb == 1 ? ShiftRight<kCellLimbBits>(cells)
                                 : ShiftRight<2 * kCellLimbBits>(cells);
  return limb + 1 < kCellLimbs<Cell> ? LowBits<kCellLimbBits>(rest) : rest;
}

// A CubicSum that trades capacity for speed: see field/cell_factor.h. It holds kMaxCellTerms terms.
class CellSum {
 public:
  CellSum() : CellSum(Fp3()) {}
  explicit CellSum(const Fp3& start) {
    for (int k = 0; k < kExtensionDegree; ++k) {
      low_[k] = Words(start.c[k].value() & kEpsilon);
      high_[k] = Words(start.c[k].value() >> 32);
    }
  }

  template <class Cell>
  void Add(const CellFactor& factor, const Words& cells) {
#pragma GCC unroll 3
    for (int limb = 0; limb < kCellLimbs<Cell>; ++limb) {
#pragma GCC unroll 3
      for (int k = 0; k < kExtensionDegree; ++k) {
        const uint64_t* halves = factor.halves[limb][k];
        Add(k, Words(halves[0]), Words(halves[1]), CellLimb<Cell>(cells, limb));
      }
    }
  }

  // For a factor that differs from lane to lane. The caller accounts for the limb's weight.
  void AddLimb(const Cubic<FpVector>& factor, const Words& limb) {
#pragma GCC unroll 3
    for (int k = 0; k < kExtensionDegree; ++k) {
      Add(k, factor.c[k].words(), ShiftRight<32>(factor.c[k].words()), limb);
    }
  }

  Cubic<FpVector> Reduce() const {
    return {FromHalves(low_[0], high_[0]), FromHalves(low_[1], high_[1]),
            FromHalves(low_[2], high_[2])};
  }

 private:
  void Add(int k, const Words& low, const Words& high, const Words& limb) {
    low_[k] = low_[k] + MultiplyLow(limb, low);
    high_[k] = high_[k] + MultiplyLow(limb, high);
  }

  Words low_[kExtensionDegree];
  Words high_[kExtensionDegree];
};

}  // namespace HWY_NAMESPACE
}  // namespace spillway
HWY_AFTER_NAMESPACE();

#endif  // SPILLWAY_FIELD_CELL_SUM_INL_H_
