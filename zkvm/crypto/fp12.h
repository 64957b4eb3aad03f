// The field that pairings map to: polynomials in w over Fp2, with w^6 = xi.
//
// A Tower has Field2, kXi, and kFrobenius = xi^((p - 1) / 6), which is w^p / w.
#ifndef SPILLWAY_ZKVM_CRYPTO_FP12_H_
#define SPILLWAY_ZKVM_CRYPTO_FP12_H_

#include <array>
#include <cstdint>

#include "zkvm/crypto/field.h"
#include "zkvm/crypto/uint.h"

namespace spillway::crypto {

// Calls step(digit) with each digit of the non-adjacent form of n after the leading 1, in order.
template <class Step>
void ForEachSignedDigit(const U256& n, const Step& step) {
  const U256 triple = n + n + n;
  for (int bit = triple.BitWidth() - 2; bit >= 1; --bit) {
    step(static_cast<int>(triple.Bit(bit)) - static_cast<int>(n.Bit(bit)));
  }
}

template <class Tower>
struct Fp12 {
  using F2 = typename Tower::Field2;
  using F = typename F2::Base;

  static Fp12 One() { return {{F2::Small(1)}}; }
  friend bool operator==(const Fp12& a, const Fp12& b) { return a.c == b.c; }

  // Adds scale * w^shift times the terms of `a` from `first` on. `a` must not be this.
  [[gnu::noinline]] void AddProduct(const Fp12& a, const F2& scale, int shift, int first = 0) {
    int i = first;
    if (i + shift < 6) {
      const F minus_im = -scale.im;
      for (; i + shift < 6; ++i) c[i + shift].Set(a.c[i], scale, minus_im, c[i + shift]);
    }
    if (i == 6) return;
    const F2 wrapped = TimesXi(scale);
    const F minus_im = -wrapped.im;
    for (; i < 6; ++i) c[i + shift - 6].Set(a.c[i], wrapped, minus_im, c[i + shift - 6]);
  }

  friend Fp12 operator*(const Fp12& a, const Fp12& b) {
    Fp12 product = {};
    for (int i = 0; i < 6; ++i) product.AddProduct(a, b.c[i], i);
    return product;
  }

  Fp12 Square() const {
    Fp12 square = {};
    for (int i = 0; i < 3; ++i) square.c[2 * i] = MulAdd(c[i], c[i], TimesXi(c[i + 3] * c[i + 3]));
    for (int i = 0; i < 5; ++i) square.AddProduct(*this, c[i] + c[i], i, i + 1);
    return square;
  }

  // To the power p^6, which is the inverse in the cyclotomic subgroup.
  Fp12 Conjugate() const { return {{c[0], -c[1], c[2], -c[3], c[4], -c[5]}}; }

  // To the power p^times.
  Fp12 Frobenius(int times = 1) const {
    Fp12 image;
    image.c[0] = c[0].Conjugate();
    F2 twist = Tower::kFrobenius;
    for (int i = 1; i < 6; ++i, twist = twist * Tower::kFrobenius) {
      image.c[i] = c[i].Conjugate() * twist;
    }
    return times == 1 ? image : image.Frobenius(times - 1);
  }

  // The product of an element's six conjugates over Fp2 lies in Fp2.
  Fp12 Inverse() const {
    const Fp12 second = (*this * Conjugate()).Frobenius(2);
    const Fp12 others = Conjugate() * second * second.Frobenius(2);
    Fp12 inverse = {};
    inverse.AddProduct(others, (*this * others).c[0].Inverse(), 0);
    return inverse;
  }

  // Granger and Scott's square, for the cyclotomic subgroup. Over Fp4 = Fp2(s), with s = w^3,
  // (A + B w + C w^2)^2 = (3 A^2 - 2 A') + (3 s C^2 + 2 B') w + (3 B^2 - 2 C') w^2,
  // where ' negates s.
  Fp12 CyclotomicSquare() const {
    Fp12 square;
    for (int i = 0; i < 3; ++i) {
      const F2 even = MulAdd(c[i], c[i], TimesXi(c[i + 3] * c[i + 3]));
      const F2 half_odd = i == 2 ? TimesXi(c[i] * c[i + 3]) : c[i] * c[i + 3];
      const int odd = (2 * i + 3) % 6;
      Combine<3, -2>(square.c[2 * i], even, c[2 * i]);
      Combine<6, 2>(square.c[odd], half_odd, c[odd]);
    }
    return square;
  }

  Fp12 CyclotomicPower(uint64_t exponent) const {
    const Fp12 inverse = Conjugate();
    Fp12 power = *this;
    ForEachSignedDigit({exponent}, [&](int digit) {
      power = power.CyclotomicSquare();
      if (digit != 0) power = power * (digit > 0 ? *this : inverse);
    });
    return power;
  }

  std::array<F2, 6> c;

 private:
  static F2 TimesXi(const F2& x) {
    static_assert(Tower::kXi.im.value == F::Small(1).value);
    return {MulAdd(x.re, Tower::kXi.re, -x.im), MulAdd(x.im, Tower::kXi.re, x.re)};
  }

  template <int kX, int kY>
  static void Combine(F2& out, const F2& x, const F2& y) {
    out.re.Set(x.re, F::template Constant<kX>(), y.re * F::template Constant<kY>());
    out.im.Set(x.im, F::template Constant<kX>(), y.im * F::template Constant<kY>());
  }
};

}  // namespace spillway::crypto

#endif  // SPILLWAY_ZKVM_CRYPTO_FP12_H_
