// A SIMD vector of unreduced field elements: the host's `Wide` for lde/stage.h.
#if defined(SPILLWAY_FIELD_WIDE_VECTOR_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef SPILLWAY_FIELD_WIDE_VECTOR_INL_H_
#undef SPILLWAY_FIELD_WIDE_VECTOR_INL_H_
#else
#define SPILLWAY_FIELD_WIDE_VECTOR_INL_H_
#endif

#include <cstdint>

#include "field/fp_vector-inl.h"
#include "field/words-inl.h"
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace spillway {
namespace HWY_NAMESPACE {

// low + high 2^48, with signed limbs. 2^48 is a square root of -1, so this is a Gaussian integer
// and multiplying by 2^48 swaps the limbs. A fresh term's limbs are below 2^49 in magnitude, which
// leaves headroom to add without carrying.
struct WideVector {
  using Word = Words;
  static constexpr int kLimbBits = 48;

  static WideVector From(const Words& word) {
    return {LowBits<kLimbBits>(word), ShiftRight<kLimbBits>(word)};
  }

  static WideVector Product(const Words& a, const Words& b) {
    const PartialProducts product(a, b);
    return {
        LowBits<kLimbBits>(JoinHalves(product.low, product.middle)) - ShiftRight<32>(product.high),
        ShiftRight<16>(product.middle) + MultiplyLow(product.high, Words(uint64_t{1} << 16))};
  }

  template <int kBits>
  WideVector Shifted() const {
    if constexpr (kBits == 0) {
      return *this;
    } else if constexpr (kBits >= kLimbBits) {
      return WideVector{Words(uint64_t{0}) - high, low}.Shifted<kBits - kLimbBits>();
    } else {
      constexpr int kKept = kLimbBits - kBits;
      return {LowBits<kLimbBits>(ShiftLeft<kBits>(low)) - ShiftRightSigned<kKept>(high),
              LowBits<kLimbBits>(ShiftLeft<kBits>(high)) + ShiftRightSigned<kKept>(low)};
    }
  }

  // Adds (2^57 + 2^9) + (2^57 - 2^9) 2^48, which is 2^9 (2^96 + 1).
  WideVector Biased() const {
    constexpr uint64_t kLarge = uint64_t{1} << 57;
    constexpr uint64_t kSmall = kLarge >> kLimbBits;
    return {low + Words(kLarge + kSmall), high + Words(kLarge - kSmall)};
  }

  // Bits 0, 16 and 48 of `high` have weights 2^48, 2^64 = 2^32 - 1 and 2^96 = -1.
  Words Narrow() const {
    const Words folded = MultiplyLow(ShiftRight<16>(high), Words(kEpsilon));
    return AddWords(AddWords(ShiftLeft<kLimbBits>(high), folded), low - ShiftRight<48>(high));
  }

  Words low;
  Words high;
};

inline WideVector operator+(const WideVector& a, const WideVector& b) {
  return {a.low + b.low, a.high + b.high};
}

inline WideVector operator-(const WideVector& a, const WideVector& b) {
  return {a.low - b.low, a.high - b.high};
}

}  // namespace HWY_NAMESPACE
}  // namespace spillway
HWY_AFTER_NAMESPACE();

#endif  // SPILLWAY_FIELD_WIDE_VECTOR_INL_H_
