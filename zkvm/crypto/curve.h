// Points on short Weierstrass curves of odd order, in affine coordinates: an inverse is a hint, and
// costs one product to check.
//
// A Curve has a Field, and kA and kB of y^2 = x^3 + a x + b.
#ifndef SPILLWAY_ZKVM_CRYPTO_CURVE_H_
#define SPILLWAY_ZKVM_CRYPTO_CURVE_H_

#include <cstddef>
#include <cstdint>
#include <optional>

#include "zkvm/crypto/field.h"
#include "zkvm/crypto/uint.h"

namespace spillway::crypto {

// Infinity is (0, 0). With an odd order, no other point has y = 0.
template <class Curve>
struct Point {
  using Field = typename Curve::Field;

  // x^3 + a x + b
  static Field EvaluateCurveEquation(const Field& x) {
    return MulAdd(MulAdd(x, x, Curve::kA), x, Curve::kB);
  }

  // Nothing unless the coordinates are given and lie on the curve, or are both zero.
  static std::optional<Point> Checked(const std::optional<Field>& x,
                                      const std::optional<Field>& y) {
    if (!x || !y || (!(x->IsZero() && y->IsZero()) && *y * *y != EvaluateCurveEquation(*x)))
      return std::nullopt;
    return Point{*x, *y};
  }
  static std::optional<Point> Decode(const uint8_t* bytes) {
    return Checked(Field::Decode(bytes), Field::Decode(bytes + Field::kBytes));
  }
  void Encode(uint8_t* bytes) const {
    x.Encode(bytes);
    y.Encode(bytes + Field::kBytes);
  }

  SPILLWAY_ALWAYS_INLINE bool IsInfinity() const { return y.IsZero(); }
  friend bool operator==(const Point& p, const Point& q) { return p.x == q.x && p.y == q.y; }
  Point operator-() const { return {x, -y}; }

  // These three take finite points, and a chord needs q.x != x.
  Field TangentSlope() const {
    static constexpr Field kThree = Field::Small(3);
    return MulAdd(x * x, kThree, Curve::kA) * (y + y).Inverse();
  }
  Field ChordSlope(const Point& q) const { return (q.y - y) * (q.x - x).Inverse(); }
  // Adds the other point, at `other_x`, of the line with this slope.
  void AddAlongLine(const Field& slope, const Field& other_x) {
    const Field sum_x = slope * slope - x - other_x;
    y = slope * (x - sum_x) - y;
    x = sum_x;
  }

  template <int kTimes = 1>
  SPILLWAY_ALWAYS_INLINE void Double() {
    if (IsInfinity()) [[unlikely]]
      return;
    for (int i = 0; i < kTimes; ++i) {
      if constexpr (kIsPrimeField<Field>) {
        guest::CurveDouble(raw(), raw(), RawCurve());
      } else {
        AddAlongLine(TangentSlope(), x);
      }
    }
  }

  SPILLWAY_ALWAYS_INLINE Point& operator+=(const Point& q) {
    if (IsInfinity() || q.IsInfinity() || x == q.x) [[unlikely]] {
      AddExceptional(q);
    } else if constexpr (kIsPrimeField<Field>) {
      guest::CurveAdd(raw(), raw(), const_cast<Point&>(q).raw(), RawCurve());
    } else {
      AddAlongLine(ChordSlope(q), q.x);
    }
    return *this;
  }
  friend Point operator+(Point p, const Point& q) { return p += q; }
  friend Point operator-(Point p, const Point& q) { return p += -q; }

  // Bit by bit, which suits a short or sparse constant. See products.h for any other scalar.
  template <int N>
  Point Times(const UInt<N>& scalar) const {
    Point product = {};
    for (int bit = scalar.BitWidth() - 1; bit >= 0; --bit) {
      product.Double();
      if (scalar.Bit(bit)) product += *this;
    }
    return product;
  }

  Field x;
  Field y;

 private:
  [[gnu::noinline]] void AddExceptional(const Point& q) {
    if (q.IsInfinity()) return;
    if (IsInfinity()) {
      *this = q;
    } else if (y == q.y) {
      Double();
    } else {
      *this = {};
    }
  }

  auto& raw() { return *reinterpret_cast<guest::Point<Field::kLimbs>*>(this); }
  static const auto& RawCurve() {
    static constexpr guest::Curve<Field::kLimbs> kCurve = {Field::kModulus.limb,
                                                           Curve::kA.value.limb};
    return kCurve;
  }
};

}  // namespace spillway::crypto

#endif  // SPILLWAY_ZKVM_CRYPTO_CURVE_H_
