// Products of 256-bit scalars and points of a group of prime order n, and their sums.
//
// A Curve may give kBeta, a cube root of 1, and kU and kV, with n = u^2 + u v + v^2, such that
// (x, y) -> (beta x, y) multiplies by u / v. That halves the doublings (Gallant, Lambert,
// Vanstone).
#ifndef SPILLWAY_ZKVM_CRYPTO_PRODUCTS_H_
#define SPILLWAY_ZKVM_CRYPTO_PRODUCTS_H_

#include <array>
#include <cstddef>
#include <cstdint>

#include "zkvm/crypto/accelerators.h"
#include "zkvm/crypto/curve.h"

namespace spillway::crypto {

// How many parts a scalar is cut into, and the bits of each.
template <class Curve>
inline constexpr int kParts = requires { Curve::kBeta; } ? 2 : 1;
template <class Curve>
inline constexpr unsigned kPartBits = 256 / kParts<Curve>;

// A point times each number of kBits bits.
template <class Curve, int kBits = 4>
class Multiples {
 public:
  void Fill(const Point<Curve>& point) {
    table_[0] = {};
    for (size_t i = 1; i < table_.size(); ++i) {
      table_[i] = table_[i - 1];
      table_[i] += point;
    }
  }

  // Adds the multiple for the scalar's digit at `bit`, if a digit starts there.
  SPILLWAY_ALWAYS_INLINE void AddDigit(Point<Curve>& sum, const U256& scalar, unsigned bit) const {
    if (bit % kBits != 0) return;
    const size_t digit =
        reinterpret_cast<const uint8_t*>(&scalar)[bit / 8] >> bit % 8 & (kSize - 1);
    if (digit != 0) sum += table_[digit];
  }

 private:
  static_assert(kBits == 4 || kBits == 8);
  static constexpr size_t kSize = size_t{1} << kBits;

  std::array<Point<Curve>, kSize> table_;
};

// A scalar times a point, as a term of SumOfProducts.
template <class Curve>
class Product {
 public:
  Product(const U256& scalar, const Point<Curve>& point) {
    if constexpr (kParts<Curve> == 1) {
      scalars_[0] = scalar;
      multiples_[0].Fill(point);
    } else {
      // (u, -v) and (u + v, u) are short pairs that stand for zero. Taking the nearest multiple of
      // each from (scalar, 0) leaves parts of at most u + v / 2, which is below 2^128.
      constexpr U256 kU = Curve::kU;
      constexpr U256 kV = Curve::kV;
      const U256 first = ScaledByOrder(scalar, kU);
      const U256 second = ScaledByOrder(scalar, kV);
      SetPart(0, scalar - kU * first - (kU + kV) * second, point);
      SetPart(1, kV * first - kU * second, {Curve::kBeta * point.x, point.y});
    }
  }

  SPILLWAY_ALWAYS_INLINE void AddDigits(Point<Curve>& sum, unsigned bit) const {
    for (int i = 0; i < kParts<Curve>; ++i) multiples_[i].AddDigit(sum, scalars_[i], bit);
  }

 private:
  // a b / n, to the nearest integer.
  static U256 ScaledByOrder(const U256& a, const U256& b) {
    static constexpr U384 kOrder =
        (Curve::kU * (Curve::kU + Curve::kV) + Curve::kV * Curve::kV).template Resize<6>();
    static constexpr U384 kHalfOrder = kOrder >> 1;
    return Quotient(MultiplyAdd(a.Resize<6>(), b.Resize<6>(), kHalfOrder, kZero<6>), kOrder)
        .template Resize<4>();
  }

  void SetPart(int part, const U256& signed_scalar, const Point<Curve>& point) {
    const bool is_negative = signed_scalar.IsNegative();
    scalars_[part] = is_negative ? -signed_scalar : signed_scalar;
    multiples_[part].Fill(is_negative ? -point : point);
  }

  std::array<U256, kParts<Curve>> scalars_;
  std::array<Multiples<Curve>, kParts<Curve>> multiples_;
};

// For a point that is multiplied often enough to repay larger tables.
template <class Curve>
class FixedBase {
 public:
  explicit FixedBase(Point<Curve> point) {
    for (int i = 0; i < kParts<Curve>; ++i) {
      if (i > 0) point = point.Times(U256{1} << kPartBits<Curve>);
      multiples_[i].Fill(point);
    }
  }

  SPILLWAY_ALWAYS_INLINE void AddDigits(Point<Curve>& sum, const U256& scalar, unsigned bit) const {
    for (int i = 0; i < kParts<Curve>; ++i) {
      multiples_[i].AddDigit(sum, scalar, kPartBits<Curve> * i + bit);
    }
  }

 private:
  std::array<Multiples<Curve, 8>, kParts<Curve>> multiples_;
};

// Straus's method: one chain of doublings serves a whole sum. `add_digits(sum, bit)` calls
// AddDigits for each term.
template <class Curve, class AddDigits>
Point<Curve> SumOfProducts(const AddDigits& add_digits) {
  Point<Curve> sum = {};
  for (unsigned bit = kPartBits<Curve>; bit > 0;) {
    sum.template Double<4>();
    add_digits(sum, bit -= 4);
  }
  return sum;
}

template <class Curve>
Point<Curve> operator*(const U256& scalar, const Point<Curve>& point) {
  if (scalar.Saturated() >> 32 == 0) return point.Times(scalar);
  const Product<Curve> product(scalar, point);
  return SumOfProducts<Curve>(
      [&](Point<Curve>& sum, unsigned bit) { product.AddDigits(sum, bit); });
}

}  // namespace spillway::crypto

#endif  // SPILLWAY_ZKVM_CRYPTO_PRODUCTS_H_
