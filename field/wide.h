// The GPU's lane type for lde/stage.h: a field element as an unreduced, signed 96-bit integer.
//
// With t = 2^32, t^2 = t - 1 and t^3 = -1. So a sum is three additions with no correction, and a
// product by a power of two is a rotation of the limbs. Only the carry chains differ between the
// device and the host, which runs the same formulas in tests.
#ifndef SPILLWAY_FIELD_WIDE_H_
#define SPILLWAY_FIELD_WIDE_H_

#include <cstdint>

#include "spillway/field.h"

namespace spillway {

#ifdef __CUDACC__
// Not a literal, for which ptxas would split one multiply-add into two instructions.
static __constant__ uint32_t opaque_epsilon = 0xFFFFFFFF;
#endif

class Wide {
 public:
  using Word = uint64_t;

  Wide() = default;

  SPILLWAY_INLINE static Wide From(Word word) { return {Low(word), High(word), 0}; }

  // The result is in (-2^32, 2^65 - 2^33].
  SPILLWAY_INLINE static Wide Product(Word a, Word b) {
    const __uint128_t product = static_cast<__uint128_t>(a) * b;
    const auto high = static_cast<uint64_t>(product >> 64);
    return (From(static_cast<uint64_t>(product)) - From(High(high))).AddTimesTSquared(Low(high));
  }

  SPILLWAY_INLINE friend Wide operator+(Wide a, Wide b) {
#ifdef __CUDA_ARCH__
    asm("add.cc.u32 %0, %0, %3; addc.cc.u32 %1, %1, %4; addc.u32 %2, %2, %5;"
        : "+r"(a.low_), "+r"(a.middle_), "+r"(a.top_)
        : "r"(b.low_), "r"(b.middle_), "r"(b.top_));
    return a;
#else
    return FromBits(a.bits() + b.bits());
#endif
  }

  SPILLWAY_INLINE friend Wide operator-(Wide a, Wide b) {
#ifdef __CUDA_ARCH__
    asm("sub.cc.u32 %0, %0, %3; subc.cc.u32 %1, %1, %4; subc.u32 %2, %2, %5;"
        : "+r"(a.low_), "+r"(a.middle_), "+r"(a.top_)
        : "r"(b.low_), "r"(b.middle_), "r"(b.top_));
    return a;
#else
    return FromBits(a.bits() - b.bits());
#endif
  }

  // Needs |value| 2^(kBits % 32) < 2^95, which holds throughout a transform of up to 32 points.
  // The result is no larger than a Product.
  template <int kBits>
  SPILLWAY_INLINE Wide Shifted() const {
    if constexpr (kBits == 0) {
      return *this;
    } else {
      constexpr int kRest = kBits % 32;
      static_assert(kRest != 0, "no transform shifts by whole limbs");
      // As unsigned, a negative value is too large by t^3 = -1, so add 1 in the vacated bits.
      const uint32_t y0 = (low_ << kRest) + (top_ >> 31);
      const uint32_t y1 = Funnel<kRest>(low_, middle_);
      const uint32_t y2 = Funnel<kRest>(middle_, top_);
      if constexpr (kBits < 32) return Wide(y0, y1, 0).AddTimesTSquared(y2);
      if constexpr (kBits < 64) return (Wide(0, y0, 0) - From(y2)).AddTimesTSquared(y1);
      return From(uint64_t{y0} * kEpsilon) - Wide(y1, y2, 0);
    }
  }

  // Adds 256 p, and the 2^64 that Narrow subtracts.
  SPILLWAY_INLINE Wide Biased() const { return *this + Wide(256, 0xFFFFFF00, 256); }

  // Returns a canonical word. Folding the top limb gives v + 2^64 - p for some v in [0, 2p), which
  // carries exactly when v >= p.
  SPILLWAY_INLINE Word Narrow() const {
    const Wide folded = Wide(low_, middle_, ~0U).AddTimesTSquared(top_);
    return (uint64_t{folded.middle_} << 32 | folded.low_) - folded.top_;
  }

 private:
  static constexpr uint32_t kEpsilon = 0xFFFFFFFF;  // t^2 mod p

  SPILLWAY_INLINE Wide(uint32_t low, uint32_t middle, uint32_t top)
      : low_(low), middle_(middle), top_(top) {}

  SPILLWAY_INLINE static uint32_t Low(uint64_t word) { return static_cast<uint32_t>(word); }
  SPILLWAY_INLINE static uint32_t High(uint64_t word) { return static_cast<uint32_t>(word >> 32); }

  template <int kBits>
  SPILLWAY_INLINE static uint32_t Funnel(uint32_t below, uint32_t limb) {
#ifdef __CUDA_ARCH__
    return __funnelshift_l(below, limb, kBits);
#else
    return limb << kBits | below >> (32 - kBits);
#endif
  }

  // Adds limb * (t - 1).
  SPILLWAY_INLINE Wide AddTimesTSquared(uint32_t limb) const {
#ifdef __CUDA_ARCH__
    Wide sum = *this;
    asm("mad.lo.cc.u32 %0, %3, %4, %0; madc.hi.cc.u32 %1, %3, %4, %1; addc.u32 %2, %2, 0;"
        : "+&r"(sum.low_), "+&r"(sum.middle_), "+r"(sum.top_)
        : "r"(limb), "r"(opaque_epsilon));
    return sum;
#else
    return *this + From(uint64_t{limb} * kEpsilon);
#endif
  }

#ifndef __CUDA_ARCH__
  __uint128_t bits() const { return __uint128_t{top_} << 64 | uint64_t{middle_} << 32 | low_; }
  static Wide FromBits(__uint128_t bits) {
    const auto word = static_cast<uint64_t>(bits);
    return {Low(word), High(word), static_cast<uint32_t>(bits >> 64)};
  }
#endif

  uint32_t low_ = 0;
  uint32_t middle_ = 0;
  uint32_t top_ = 0;
};

}  // namespace spillway

#endif  // SPILLWAY_FIELD_WIDE_H_
