// Prime fields of up to 384 bits, and their quadratic extensions.
//
// Every operation is the accelerator's multiply-add, so a sum costs what a product does, and the
// formulas with the fewest operations are the schoolbook ones.
#ifndef SPILLWAY_ZKVM_CRYPTO_FIELD_H_
#define SPILLWAY_ZKVM_CRYPTO_FIELD_H_

#include <cstdint>
#include <optional>
#include <string_view>
#include <type_traits>

#include "zkvm/crypto/accelerators.h"
#include "zkvm/crypto/uint.h"

namespace spillway::crypto {

// An element, always reduced.
template <const auto& kPrime>
struct Fp {
  using Int = std::remove_cvref_t<decltype(kPrime)>;
  static constexpr const Int& kModulus = kPrime;
  static constexpr size_t kLimbs = Int::kBytes / 8;
  static constexpr size_t kBytes = Int::kBytes;

  static constexpr Fp Small(int64_t n) {
    return {n < 0 ? kPrime - Int{static_cast<uint64_t>(-n)} : Int{static_cast<uint64_t>(n)}};
  }
  static consteval Fp FromHex(std::string_view hex) { return {Int::FromHex(hex)}; }
  static Fp Reduce(const Int& any) { return {Remainder(any, kPrime)}; }

  // Big-endian. Nothing if the number is not below the modulus.
  static std::optional<Fp> Decode(const uint8_t* bytes) {
    const Int number = Int::FromBigEndian(bytes);
    return number < kPrime ? std::optional(Fp{number}) : std::nullopt;
  }
  void Encode(uint8_t* bytes) const { value.ToBigEndian(bytes); }

  SPILLWAY_ALWAYS_INLINE bool IsZero() const { return value == Int{}; }
  // sgn0 of RFC 9380.
  bool IsOdd() const { return value.Bit(0); }
  SPILLWAY_ALWAYS_INLINE friend bool operator==(const Fp& a, const Fp& b) {
    return a.value == b.value;
  }

  // Sets this to a * b + c. Any of them may be this.
  SPILLWAY_ALWAYS_INLINE void Set(const Fp& a, const Fp& b, const Fp& c = Constant<0>()) {
    MultiplyAdd(value, a.value, b.value, c.value, kPrime);
  }
  SPILLWAY_ALWAYS_INLINE friend Fp MulAdd(const Fp& a, const Fp& b, const Fp& c) {
    Fp out;
    out.Set(a, b, c);
    return out;
  }

  template <int64_t kNumber>
  static const Fp& Constant() {
    static constexpr Fp kValue = Small(kNumber);
    return kValue;
  }

  friend Fp operator*(const Fp& a, const Fp& b) { return MulAdd(a, b, Constant<0>()); }
  friend Fp operator+(const Fp& a, const Fp& b) { return MulAdd(b, Constant<1>(), a); }
  friend Fp operator-(const Fp& a, const Fp& b) { return MulAdd(b, Constant<-1>(), a); }
  Fp operator-() const { return *this * Constant<-1>(); }

  // This must not be zero.
  Fp Inverse() const { return {guest::Invert<kLimbs>(value.limb, kPrime.limb)}; }

  // Finds a root of this and returns true, or a root of its negative. The prover picks the sign.
  bool FindRootOfEitherSign(Fp& root) const {
    static_assert(kPrime.limb[0] % 4 == 3);
    return guest::SquareRoot<kLimbs>(root.value.limb, value.limb, kPrime.limb);
  }

  // The prover chooses either root, so the caller must normalize the sign.
  std::optional<Fp> SquareRoot() const {
    Fp root;
    return FindRootOfEitherSign(root) ? std::optional(root) : std::nullopt;
  }

  Int value;
};

// re + im i, with i^2 = -1.
template <class F>
struct Fp2 {
  using Base = F;
  static constexpr size_t kBytes = 2 * F::kBytes;

  static constexpr Fp2 Small(int64_t re, int64_t im = 0) { return {F::Small(re), F::Small(im)}; }
  static consteval Fp2 FromHex(std::string_view re, std::string_view im) {
    return {F::FromHex(re), F::FromHex(im)};
  }

  // The real part first.
  static std::optional<Fp2> Decode(const uint8_t* bytes) {
    const std::optional<F> re = F::Decode(bytes);
    const std::optional<F> im = F::Decode(bytes + F::kBytes);
    return re && im ? std::optional(Fp2{*re, *im}) : std::nullopt;
  }
  void Encode(uint8_t* bytes) const {
    re.Encode(bytes);
    im.Encode(bytes + F::kBytes);
  }

  bool IsZero() const { return re.IsZero() && im.IsZero(); }
  bool IsOdd() const { return re.IsZero() ? im.IsOdd() : re.IsOdd(); }
  friend bool operator==(const Fp2& a, const Fp2& b) { return a.re == b.re && a.im == b.im; }

  // Sets this to a * b + c, given -b.im. Only c may be this.
  SPILLWAY_ALWAYS_INLINE void Set(const Fp2& a, const Fp2& b, const F& minus_b_im, const Fp2& c) {
    re.Set(a.re, b.re, c.re);
    re.Set(a.im, minus_b_im, re);
    im.Set(a.re, b.im, c.im);
    im.Set(a.im, b.re, im);
  }
  friend Fp2 MulAdd(const Fp2& a, const Fp2& b, const Fp2& c) {
    Fp2 out;
    out.Set(a, b, -b.im, c);
    return out;
  }
  friend Fp2 MulAdd(const Fp2& a, const F& b, const Fp2& c) {
    return {MulAdd(a.re, b, c.re), MulAdd(a.im, b, c.im)};
  }

  friend Fp2 operator*(const Fp2& a, const Fp2& b) {
    static constexpr Fp2 kNothing = {};
    return MulAdd(a, b, kNothing);
  }
  friend Fp2 operator*(const Fp2& a, const F& b) { return {a.re * b, a.im * b}; }
  friend Fp2 operator+(const Fp2& a, const Fp2& b) { return {a.re + b.re, a.im + b.im}; }
  friend Fp2 operator-(const Fp2& a, const Fp2& b) { return {a.re - b.re, a.im - b.im}; }
  Fp2 operator-() const { return {-re, -im}; }

  Fp2 Conjugate() const { return {re, -im}; }
  F Norm() const { return MulAdd(re, re, im * im); }
  Fp2 Inverse() const { return Conjugate() * Norm().Inverse(); }

  std::optional<Fp2> SquareRoot() const {
    F root;
    if (im.IsZero()) return re.FindRootOfEitherSign(root) ? Fp2{root, {}} : Fp2{{}, root};
    const std::optional<F> modulus = Norm().SquareRoot();
    if (!modulus) return std::nullopt;
    // (x + y i)^2 has (re + modulus) / 2 equal to x^2 or to -y^2, and im = 2 x y.
    const F half = {(F::kModulus >> 1) + typename F::Int{1}};
    const bool is_real = ((re + *modulus) * half).FindRootOfEitherSign(root);
    const F other = im * half * root.Inverse();
    return is_real ? Fp2{root, other} : Fp2{other, root};
  }

  F re;
  F im;
};

template <class F>
inline constexpr bool kIsPrimeField = requires { F::kModulus; };

}  // namespace spillway::crypto

#endif  // SPILLWAY_ZKVM_CRYPTO_FIELD_H_
