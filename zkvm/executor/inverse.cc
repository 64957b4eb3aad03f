// The binary algorithm for the gcd, many steps at a time, after Pornin. From (f, g) = (modulus, x),
// a step halves g, having made it even by setting (f, g) = (min(f, g), |f - g|). That ends at g = 0
// and f = gcd. Throughout, f = d x and g = e x modulo the modulus.
#include "zkvm/executor/inverse.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <ranges>
#include <tuple>
#include <utility>

namespace spillway::machine {
namespace {

// This many steps depend on only this many low bits, and their matrix fits in words.
constexpr int kBits = 62;
constexpr int64_t kMask = (int64_t{1} << kBits) - 1;

// Digits of kBits bits. The last has the sign.
template <size_t kDigits>
using Number = std::array<int64_t, kDigits>;

// The next value of f or g, times 2^kBits, in terms of both.
struct Combination {
  int64_t f_coefficient;
  int64_t g_coefficient;
};

// Takes kBits steps, on the lowest and the highest bits of f and g alone. Those may misjudge which
// is less only if the two are close, and then leave a small number that is negative.
template <size_t kDigits>
std::array<Combination, 2> Steps(const Number<kDigits>& f, const Number<kDigits>& g) {
  size_t top = kDigits - 1;
  while (top > 1 && (f[top] | g[top]) == 0) --top;
  const int shift = std::bit_width<uint64_t>(f[top] | g[top]);
  const auto high = [&](const Number<kDigits>& x) {
    return x[top] << (kBits - shift) | x[top - 1] >> shift;
  };
  int64_t f_high = high(f);
  int64_t g_high = high(g);
  int64_t f_low = f[0];
  int64_t g_low = g[0];
  Combination for_f = {1, 0};
  Combination for_g = {0, 1};
  int zeros = __builtin_ctzll(g_low | int64_t{1} << kBits);
  for (int64_t limit = int64_t{1} << kBits;;) {
    g_high >>= zeros;
    g_low >>= zeros;
    for_f = {for_f.f_coefficient << zeros, for_f.g_coefficient << zeros};
    limit >>= zeros;
    if (limit == 1) return {for_f, for_g};
    zeros = __builtin_ctzll((g_low - f_low) | limit);
    // A mask, since a branch here would be mispredicted half of the time.
    const int64_t swaps = (g_high - f_high) >> 63;
    const auto subtract = [&](int64_t& in_f, int64_t& in_g) {
      const int64_t difference = in_g - in_f;
      in_f += difference & swaps;
      in_g = (difference ^ swaps) - swaps;
    };
    subtract(f_high, g_high);
    subtract(f_low, g_low);
    subtract(for_f.f_coefficient, for_g.f_coefficient);
    subtract(for_f.g_coefficient, for_g.g_coefficient);
  }
}

// (by.f_coefficient f + by.g_coefficient g + times modulus) / 2^kBits, which must be whole.
template <size_t kDigits>
Number<kDigits> Combine(Combination by, const Number<kDigits>& f, const Number<kDigits>& g,
                        int64_t times = 0, const Number<kDigits>& modulus = {}) {
  Number<kDigits> result;
  __int128_t sum = 0;
  for (size_t i = 0; i < kDigits; ++i) {
    sum += __int128_t{by.f_coefficient} * f[i] + __int128_t{by.g_coefficient} * g[i] +
           __int128_t{times} * modulus[i];
    if (i > 0) result[i - 1] = static_cast<int64_t>(sum) & kMask;
    sum >>= kBits;
  }
  result.back() = static_cast<int64_t>(sum);
  return result;
}

template <size_t kDigits>
Number<kDigits> ToDigits(const mpz_class& natural) {
  Number<kDigits> digits = {};
  for (size_t i = 0; i < kDigits; ++i) {
    const size_t limb = kBits * i / 64;
    const __uint128_t pair = __uint128_t{mpz_getlimbn(natural.get_mpz_t(), limb + 1)} << 64 |
                             mpz_getlimbn(natural.get_mpz_t(), limb);
    digits[i] = static_cast<int64_t>(pair >> kBits * i % 64) & kMask;
  }
  return digits;
}

template <size_t kDigits>
bool InvertModuloOdd(mpz_class& inverse, const mpz_class& x, const mpz_class& modulus) {
  mpz_mod(inverse.get_mpz_t(), x.get_mpz_t(), modulus.get_mpz_t());
  const Number<kDigits> m = ToDigits<kDigits>(modulus);
  uint64_t reciprocal = m[0];  // to 3 bits, and each of Newton's steps doubles them
  for (int i = 0; i < 5; ++i) reciprocal *= 2 - reciprocal * m[0];

  Number<kDigits> f = m;
  Number<kDigits> g = ToDigits<kDigits>(inverse);
  Number<kDigits> d = {};
  Number<kDigits> e = {1};
  // Divides by 2^kBits as Montgomery does, which adds at most the modulus to the magnitude.
  const auto combine_modulo = [&](Combination by) {
    const uint64_t low = static_cast<uint64_t>(by.f_coefficient) * d[0] +
                         static_cast<uint64_t>(by.g_coefficient) * e[0];
    return Combine(by, d, e, (0 - low * reciprocal) & kMask, m);
  };
  // Negates the combination if its result would be negative.
  const auto combine_positive = [&](Combination& by) {
    const Number<kDigits> result = Combine(by, f, g);
    if (result.back() >= 0) return result;
    by = {-by.f_coefficient, -by.g_coefficient};
    return Combine(by, f, g);
  };
  while (std::ranges::any_of(g, std::identity())) {
    auto [for_f, for_g] = Steps(f, g);
    std::tie(f, g) = std::pair(combine_positive(for_f), combine_positive(for_g));
    std::tie(d, e) = std::pair(combine_modulo(for_f), combine_modulo(for_g));
  }
  if (f != Number<kDigits>{1}) return false;
  inverse = 0;
  for (const int64_t digit : d | std::views::reverse) {
    inverse <<= kBits;
    inverse += digit;
  }
  mpz_mod(inverse.get_mpz_t(), inverse.get_mpz_t(), modulus.get_mpz_t());
  return true;
}

}  // namespace

bool Invert(mpz_class& inverse, const mpz_class& x, const mpz_class& modulus) {
  const size_t words = mpz_size(modulus.get_mpz_t());
  if (mpz_even_p(modulus.get_mpz_t()) || words > 6) {
    return mpz_invert(inverse.get_mpz_t(), x.get_mpz_t(), modulus.get_mpz_t()) != 0;
  }
  // The extra digit lets d and e grow.
  return words <= 4 ? InvertModuloOdd<5>(inverse, x, modulus)
                    : InvertModuloOdd<7>(inverse, x, modulus);
}

}  // namespace spillway::machine
