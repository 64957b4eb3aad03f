// The cubic extension Fp[X] / (X^3 - 2), where challenges live, over any lane type.
#ifndef SPILLWAY_FIELD_EXTENSION_H_
#define SPILLWAY_FIELD_EXTENSION_H_

#include "field/lanes.h"
#include "field/product_sum.h"
#include "spillway/field.h"

namespace spillway {

inline constexpr int kExtensionDegree = 3;

// c[0] + c[1] X + c[2] X^2.
template <class F>
struct Cubic {
  F c[kExtensionDegree];

  SPILLWAY_INLINE Cubic() : Cubic(F(Fp())) {}
  SPILLWAY_INLINE explicit Cubic(const F& base) : c{base, F(Fp()), F(Fp())} {}
  SPILLWAY_INLINE Cubic(const F& c0, const F& c1, const F& c2) : c{c0, c1, c2} {}

  // The same element in every lane.
  SPILLWAY_INLINE static Cubic Broadcast(const Cubic<Fp>& a) {
    return {F(a.c[0]), F(a.c[1]), F(a.c[2])};
  }

  SPILLWAY_INLINE friend Cubic operator+(const Cubic& a, const Cubic& b) {
    return {a.c[0] + b.c[0], a.c[1] + b.c[1], a.c[2] + b.c[2]};
  }
  SPILLWAY_INLINE friend Cubic operator-(const Cubic& a, const Cubic& b) {
    return {a.c[0] - b.c[0], a.c[1] - b.c[1], a.c[2] - b.c[2]};
  }
  SPILLWAY_INLINE friend Cubic operator+(const Cubic& a, const F& b) {
    return {a.c[0] + b, a.c[1], a.c[2]};
  }
  SPILLWAY_INLINE friend Cubic operator-(const Cubic& a, const F& b) {
    return {a.c[0] - b, a.c[1], a.c[2]};
  }
  SPILLWAY_INLINE friend Cubic operator*(const Cubic& a, const F& b) {
    return {a.c[0] * b, a.c[1] * b, a.c[2] * b};
  }
  SPILLWAY_INLINE friend Cubic operator+(const F& a, const Cubic& b) { return b + a; }
  SPILLWAY_INLINE friend Cubic operator-(const F& a, const Cubic& b) { return Cubic(a) - b; }
  SPILLWAY_INLINE friend Cubic operator*(const F& a, const Cubic& b) { return b * a; }
  SPILLWAY_INLINE friend bool operator==(const Cubic& a, const Cubic& b) {
    return a.c[0] == b.c[0] && a.c[1] == b.c[1] && a.c[2] == b.c[2];
  }
};

using Fp3 = Cubic<Fp>;

// Sums extension elements times base or extension elements, and reduces once.
template <class F>
class CubicSum {
 public:
  SPILLWAY_INLINE void Add(const Cubic<F>& a, const F& b) { Add(a.c[0], a.c[1], a.c[2], b); }

  SPILLWAY_INLINE void Add(const Cubic<F>& a, const Cubic<F>& b) {
    const F twice1 = a.c[1] + a.c[1];
    const F twice2 = a.c[2] + a.c[2];
    Add(a, b.c[0]);
    Add(twice2, a.c[0], a.c[1], b.c[1]);  // a X
    Add(twice1, twice2, a.c[0], b.c[2]);  // a X^2
  }

  SPILLWAY_INLINE Cubic<F> Reduce() const {
    return {sums_[0].Reduce(), sums_[1].Reduce(), sums_[2].Reduce()};
  }

 private:
  SPILLWAY_INLINE void Add(const F& a0, const F& a1, const F& a2, const F& b) {
    sums_[0].Add(a0, b);
    sums_[1].Add(a1, b);
    sums_[2].Add(a2, b);
  }

  ProductSum<F> sums_[kExtensionDegree];
};

template <class F>
SPILLWAY_INLINE Cubic<F> operator*(const Cubic<F>& a, const Cubic<F>& b) {
  CubicSum<F> product;
  product.Add(a, b);
  return product.Reduce();
}

// w x + y z, reduced once.
template <class F>
SPILLWAY_INLINE F SumTwoProducts(const F& w, const F& x, const F& y, const F& z) {
  ProductSum<F> sum;
  sum.Add(w, x);
  sum.Add(y, z);
  return sum.Reduce();
}

// The product of a's two conjugates, so that a * Adjugate(a) is in the base field.
template <class F>
SPILLWAY_INLINE Cubic<F> Adjugate(const Cubic<F>& a) {
  const F minus0 = F(Fp()) - a.c[0];
  const F twice2 = a.c[2] + a.c[2];
  return {SumTwoProducts(a.c[0], a.c[0], a.c[1], F(Fp()) - twice2),
          SumTwoProducts(a.c[2], twice2, minus0, a.c[1]),
          SumTwoProducts(a.c[1], a.c[1], minus0, a.c[2])};
}

// Coordinate 0 of a * b. If b is a's adjugate, that is the whole product: a's norm.
template <class F>
SPILLWAY_INLINE F ConstantTerm(const Cubic<F>& a, const Cubic<F>& b) {
  return (a * b).c[0];
}

// The inverse of zero is zero.
template <class F>
SPILLWAY_INLINE Cubic<F> Inverse(const Cubic<F>& a) {
  const Cubic<F> adjugate = Adjugate(a);
  return adjugate * Inverse(ConstantTerm(a, adjugate));
}

// Inverts `count` non-zero values in place with one inversion, using as many of `scratch`.
template <class T>
SPILLWAY_INLINE void InvertAll(T* values, T* scratch, uint64_t count) {
  if (count == 0) return;
  scratch[0] = values[0];
  for (uint64_t i = 1; i < count; ++i) scratch[i] = scratch[i - 1] * values[i];
  T inverse = Inverse(scratch[count - 1]);
  for (uint64_t i = count - 1; i > 0; --i) {
    const T value = values[i];
    values[i] = inverse * scratch[i - 1];
    inverse = inverse * value;
  }
  values[0] = inverse;
}

}  // namespace spillway

#endif  // SPILLWAY_FIELD_EXTENSION_H_
