// Stands in for the machine's accelerators in a native build. A call that would trap aborts.
#include <gmpxx.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "spillway/keccak.h"
#include "zkvm/sdk/include/spillway_guest.h"

namespace spillway::guest {
namespace {

using Words = uint64_t*;

void TrapUnless(bool holds) {
  if (!holds) std::abort();
}

Words Operand(uint64_t address) {
  TrapUnless(address % 8 == 0);
  return reinterpret_cast<Words>(address);  // NOLINT(performance-no-int-to-ptr)
}

mpz_class Read(const uint64_t* words, size_t count) {
  mpz_t view;
  return mpz_class(mpz_roinit_n(view, words, static_cast<mp_size_t>(count)));
}

void Write(const mpz_class& number, Words words, size_t count) {
  for (size_t i = 0; i < count; ++i) words[i] = mpz_getlimbn(number.get_mpz_t(), i);
}

mpz_class Reduced(mpz_class x, const mpz_class& modulus) {
  mpz_mod(x.get_mpz_t(), x.get_mpz_t(), modulus.get_mpz_t());
  return x;
}

// Zero if there is none.
mpz_class Inverse(mpz_class x, const mpz_class& modulus) {
  return mpz_invert(x.get_mpz_t(), x.get_mpz_t(), modulus.get_mpz_t()) != 0 ? x : 0;
}

void Absorb(Words lanes, const uint64_t* block) {
  keccak::State<uint64_t> state;
  for (int i = 0; i < keccak::kLanes; ++i) {
    state[i] = i < keccak::kRateLanes ? lanes[i] ^ block[i] : lanes[i];
  }
  keccak::Permute(state);
  std::ranges::copy(state, lanes);
}

template <int N>
void MultiplyAddWords(const Arguments& arguments) {
  const auto [out, a, b, c, modulus] = arguments;
  uint64_t sum[2 * N];
  mpn_mul_n(sum, Operand(a), Operand(b), N);
  mpn_add(sum, sum, 2 * N, Operand(c), N);
  int size = N;
  while (size > 0 && Operand(modulus)[size - 1] == 0) --size;
  if (size != 0) {
    uint64_t quotient[2 * N] = {};
    mpn_tdiv_qr(quotient, sum, 0, sum, 2 * N, Operand(modulus), size);
    TrapUnless(mpn_zero_p(quotient + N, N) != 0);
    std::fill(sum + size, sum + N, 0);
  }
  std::copy_n(sum, N, Operand(out));
}

void AddPoints(const Arguments& arguments, size_t n, bool doubles) {
  const auto number = [&](int argument, int index) {
    return Read(Operand(arguments[argument]) + n * index, n);
  };
  const mpz_class x1 = number(1, 0);
  const mpz_class y1 = number(1, 1);
  const mpz_class x2 = number(2, 0);
  const mpz_class modulus = number(3, 0);
  const mpz_class rise = doubles ? mpz_class(3 * x1 * x1 + number(3, 1)) : number(2, 1) - y1;
  const mpz_class inverse_run = Inverse(doubles ? mpz_class(2 * y1) : x2 - x1, modulus);
  TrapUnless(inverse_run != 0);
  const mpz_class slope = Reduced(rise * inverse_run, modulus);
  const mpz_class x3 = Reduced(slope * slope - x1 - x2, modulus);
  Write(x3, Operand(arguments[0]), n);
  Write(Reduced(slope * (x1 - x3) - y1, modulus), Operand(arguments[0]) + n, n);
}

void GiveHint(const Arguments& arguments) {
  const size_t n = arguments[2] / 8;
  mpz_class x = Read(Operand(arguments[3]), n);
  const mpz_class modulus = Read(Operand(arguments[4]), n);
  if (arguments[0] == kSquareRoot) {
    const mpz_class exponent = (modulus + 1) / 4;
    mpz_powm(x.get_mpz_t(), x.get_mpz_t(), exponent.get_mpz_t(), modulus.get_mpz_t());
  } else {
    x = arguments[0] == kInverse ? Inverse(x, modulus) : x / modulus;
  }
  Write(x, Operand(arguments[1]), n);
}

}  // namespace

void Emulate(Call call, const Arguments& arguments) {
  switch (call) {
    case kKeccak:
      return Absorb(Operand(arguments[0]), Operand(arguments[1]));
    case kMultiplyAdd256:
      return MultiplyAddWords<4>(arguments);
    case kMultiplyAdd384:
      return MultiplyAddWords<6>(arguments);
    case kCurveAdd256:
    case kCurveDouble256:
      return AddPoints(arguments, 4, call == kCurveDouble256);
    case kCurveAdd384:
    case kCurveDouble384:
      return AddPoints(arguments, 6, call == kCurveDouble384);
    case kHint:
      return GiveHint(arguments);
    default:
      std::abort();
  }
}

}  // namespace spillway::guest
