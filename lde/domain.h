// The points that columns are evaluated on.
//
// A column of n rows is a polynomial's values on H, the subgroup of order n. Its LDE at blowup B
// is its values on kCosetShift times the subgroup of order B n, stored coset by coset: point i of
// that larger domain is row i / B of coset i % B.
#ifndef SPILLWAY_LDE_DOMAIN_H_
#define SPILLWAY_LDE_DOMAIN_H_

#include <compare>
#include <cstdint>

#include "spillway/field.h"

namespace spillway {

// A power of two, kept as its logarithm so that the two cannot be mixed up.
class PowerOfTwo {
 public:
  constexpr PowerOfTwo() = default;
  SPILLWAY_INLINE static constexpr PowerOfTwo FromLog(int log) { return PowerOfTwo(log); }
  // The least power of two that is at least `value`, which is at most 2^63.
  SPILLWAY_INLINE static constexpr PowerOfTwo AtLeast(uint64_t value) {
    int log = 0;
    while (uint64_t{1} << log < value) ++log;
    return PowerOfTwo(log);
  }

  SPILLWAY_INLINE constexpr int log() const { return log_; }
  SPILLWAY_INLINE constexpr uint64_t value() const { return uint64_t{1} << log_; }

  SPILLWAY_INLINE friend constexpr PowerOfTwo operator*(PowerOfTwo a, PowerOfTwo b) {
    return PowerOfTwo(a.log_ + b.log_);
  }
  SPILLWAY_INLINE friend constexpr PowerOfTwo operator/(PowerOfTwo a, PowerOfTwo b) {
    return PowerOfTwo(a.log_ - b.log_);
  }
  friend constexpr auto operator<=>(PowerOfTwo, PowerOfTwo) = default;

 private:
  SPILLWAY_INLINE constexpr explicit PowerOfTwo(int log) : log_(log) {}

  int log_ = 0;
};

inline constexpr int kTwoAdicity = 32;
inline constexpr uint64_t kCosetShift = 7;  // generates the whole multiplicative group

// The generator of the subgroup of this order. Up to order 64 it is 2^(192 / order), so small
// transforms need shifts and no products.
SPILLWAY_INLINE Fp RootOfUnity(PowerOfTwo order) {
  Fp root(7277203076849721926);
  for (int log = kTwoAdicity; log > order.log(); --log) root = root * root;
  return root;
}

// The first point of a coset. Cosets with index `blowup` or higher are outside the LDE, and are
// used for high-degree constraints. All cosets are disjoint from H and from each other.
inline Fp CosetShift(PowerOfTwo rows, PowerOfTwo blowup, uint64_t coset) {
  return Pow(Fp(kCosetShift), 1 + coset / blowup.value()) *
         Pow(RootOfUnity(rows * blowup), coset % blowup.value());
}

}  // namespace spillway

#endif  // SPILLWAY_LDE_DOMAIN_H_
