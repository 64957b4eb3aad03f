// The machine's accelerators, for C++ guests. Each is one `ecall`, proved by a table of its own.
//
// - A number is N 64-bit words, least significant first, with N = 4 or 6. It is a plain integer,
//   never in Montgomery form.
// - Every operand is aligned to 8 bytes. Operands may overlap in any way, the result included: all
//   are read before the result is written.
// - A call that breaks a rule stated here traps, and a run that traps has no proof.
//
// For scale, an ordinary instruction costs about 40 cells, a 256-bit MultiplyAdd 550, a 256-bit
// curve operation 1,300 and a permutation 29,000. At 384 bits the costs are half as much again.
#ifndef SPILLWAY_ZKVM_SDK_INCLUDE_SPILLWAY_GUEST_H_
#define SPILLWAY_ZKVM_SDK_INCLUDE_SPILLWAY_GUEST_H_

#include <array>
#include <cstddef>
#include <cstdint>

#include "spillway_calls.h"

namespace spillway::guest {

#ifdef __riscv
// Makes a call. Registers are loaded only for the arguments given.
template <class... Arguments>
[[gnu::always_inline]] inline uint64_t Invoke(Call call, Arguments... arguments) {
  const uint64_t words[5] = {(uint64_t)arguments...};  // NOLINT(google-readability-casting)
  register uint64_t a7 asm("a7") = call;
  register uint64_t a0 asm("a0") = words[0];
  register uint64_t a1 asm("a1") = words[1];
  register uint64_t a2 asm("a2") = words[2];
  register uint64_t a3 asm("a3") = words[3];
  register uint64_t a4 asm("a4") = words[4];
  if constexpr (sizeof...(arguments) <= 2) {
    asm volatile("ecall" : : "r"(a7), "r"(a0), "r"(a1) : "memory");
  } else if constexpr (sizeof...(arguments) == 3) {
    asm volatile("ecall" : "+r"(a0) : "r"(a7), "r"(a1), "r"(a2) : "memory");
  } else if constexpr (sizeof...(arguments) == 4) {
    asm volatile("ecall" : : "r"(a7), "r"(a0), "r"(a1), "r"(a2), "r"(a3) : "memory");
  } else if (call == kHint) {
    asm volatile("ecall" : "+r"(a0) : "r"(a7), "r"(a1), "r"(a2), "r"(a3), "r"(a4) : "memory");
  } else {
    asm volatile("ecall" : : "r"(a7), "r"(a0), "r"(a1), "r"(a2), "r"(a3), "r"(a4) : "memory");
  }
  return a0;
}
#else
// A native build has accelerators and hints if it links zkvm/crypto/native.cc.
using Arguments = std::array<uint64_t, 5>;
void Emulate(Call call, const Arguments& arguments);

template <class... Words>
uint64_t Invoke(Call call, Words... words) {
  Emulate(call, {(uint64_t)words...});  // NOLINT(google-readability-casting)
  return 0;
}
#endif

template <size_t N>
  requires(N == 4 || N == 6)
using Number = std::array<uint64_t, N>;

// XORs the 17 words at `block` into the first 17 of the 25 at `state`, and applies Keccak-f[1600].
inline void KeccakAbsorb(uint64_t* state, const uint64_t* block) { Invoke(kKeccak, state, block); }

inline void KeccakF(uint64_t* state) {
  static constexpr std::array<uint64_t, 17> kNothing = {};
  KeccakAbsorb(state, kNothing.data());
}

// out = (a * b + c) mod modulus, fully reduced. The modulus is any number; zero means 2^(64 N).
// The quotient must fit in N words, as it does whenever a or b is below the modulus. So this also
// adds (b = 1), subtracts (b = modulus - 1) and reduces (a = 0).
template <size_t N>
void MultiplyAdd(Number<N>& out, const Number<N>& a, const Number<N>& b, const Number<N>& c,
                 const Number<N>& modulus) {
  Invoke(N == 4 ? kMultiplyAdd256 : kMultiplyAdd384, &out, &a, &b, &c, &modulus);
}

// y^2 = x^3 + a x + b. The modulus is at least 2^(64 N - 8). The formulas do not need b.
template <size_t N>
struct Curve {
  Number<N> modulus;
  Number<N> a;
};

// Affine. Nothing checks that it is on the curve, and there is no point at infinity. Coordinates
// need not be reduced; a result's always are.
template <size_t N>
struct Point {
  Number<N> x;
  Number<N> y;
};

// out = p + q, by the chord. Traps unless q.x - p.x is invertible: the caller handles p = ±q.
template <size_t N>
void CurveAdd(Point<N>& out, const Point<N>& p, const Point<N>& q, const Curve<N>& curve) {
  Invoke(N == 4 ? kCurveAdd256 : kCurveAdd384, &out, &p, &q, &curve);
}

// out = 2 p, by the tangent. Traps unless 2 p.y is invertible.
template <size_t N>
void CurveDouble(Point<N>& out, const Point<N>& p, const Curve<N>& curve) {
  Invoke(N == 4 ? kCurveDouble256 : kCurveDouble384, &out, &p, &p, &curve);
}

namespace internal {

template <size_t N>
inline constexpr Number<N> kZero = {};

// Traps on a hint that fails its check.
inline void Check(bool holds) {
  if (!holds) __builtin_trap();
}

template <size_t N>
bool Equal(const Number<N>& a, const Number<N>& b) {
  for (size_t i = 0; i < N; ++i) {
    if (a[i] != b[i]) return false;
  }
  return true;
}

template <size_t N>
bool Less(const Number<N>& a, const Number<N>& b) {
  for (size_t i = N; i-- > 0;) {
    if (a[i] != b[i]) return a[i] < b[i];
  }
  return false;
}

// Any number below the modulus that the prover likes.
template <size_t N>
Number<N> ReducedHint(Hint hint, const Number<N>& x, const Number<N>& modulus) {
  Number<N> out;
  Invoke(kHint, hint, &out, sizeof(out), &x, &modulus);
  Check(Less(out, modulus));
  return out;
}

}  // namespace internal

// The checked hints. The prover supplies each result, and these functions prove it right.

// 1 / x, reduced. Traps unless x is invertible and the modulus is above 1.
template <size_t N>
Number<N> Invert(const Number<N>& x, const Number<N>& modulus) {
  const Number<N> inverse = internal::ReducedHint(kInverse, x, modulus);
  Number<N> product;
  MultiplyAdd(product, inverse, x, internal::kZero<N>, modulus);
  internal::Check(internal::Equal(product, Number<N>{1}));
  return inverse;
}

// Whether x is a square modulo a prime that is 3 mod 4, as the fields of secp256k1, P-256, BN254
// and BLS12-381 are. Sets `root` to a reduced square root of x if it is, and of -x if it is not.
// The prover chooses which of the two roots, so fix the sign before anything depends on it.
template <size_t N>
bool SquareRoot(Number<N>& root, const Number<N>& x, const Number<N>& prime) {
  Number<N> reduced;
  Number<N> square;
  MultiplyAdd(reduced, internal::kZero<N>, x, x, prime);
  const Number<N> hint = internal::ReducedHint(kSquareRoot, x, prime);
  MultiplyAdd(square, hint, hint, internal::kZero<N>, prime);
  const bool is_square = internal::Equal(square, reduced);
  if (!is_square) {  // -1 is no square, so a root of -x shows that x has none
    MultiplyAdd(square, hint, hint, reduced, prime);
    internal::Check(internal::Equal(square, internal::kZero<N>));
  }
  root = hint;
  return is_square;
}

// x / divisor, rounded down, for a divisor that is not zero. MultiplyAdd gives the remainder.
template <size_t N>
Number<N> Divide(const Number<N>& x, const Number<N>& divisor) {
  Number<N> quotient;
  Number<N> remainder;
  Number<N> sum;
  Number<N> ones;
  ones.fill(~uint64_t{0});
  internal::Check(!internal::Equal(divisor, internal::kZero<N>));
  Invoke(kHint, kQuotient, &quotient, sizeof(quotient), &x, &divisor);
  MultiplyAdd(remainder, internal::kZero<N>, x, x, divisor);
  // quotient * divisor + remainder is below the product of 2^(64 N) and 2^(64 N) - 1, so it is x if
  // it agrees with x modulo both.
  MultiplyAdd(sum, quotient, divisor, remainder, internal::kZero<N>);
  internal::Check(internal::Equal(sum, x));
  MultiplyAdd(sum, quotient, divisor, remainder, ones);
  internal::Check(internal::Equal(sum, internal::Equal(x, ones) ? internal::kZero<N> : x));
  return quotient;
}

}  // namespace spillway::guest

#endif  // SPILLWAY_ZKVM_SDK_INCLUDE_SPILLWAY_GUEST_H_
