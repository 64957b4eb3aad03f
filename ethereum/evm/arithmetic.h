// The EVM's operations on words, beyond those of U256. Signed words are in two's complement.
#ifndef SPILLWAY_ETHEREUM_EVM_ARITHMETIC_H_
#define SPILLWAY_ETHEREUM_EVM_ARITHMETIC_H_

#include <algorithm>
#include <cstdint>

#include "ethereum/primitives/types.h"
#include "zkvm/crypto/accelerators.h"

namespace spillway::validator {

inline constexpr U256 kZeroWord = {};

inline U256 Mul(const U256& a, const U256& b) {
  return crypto::MultiplyAdd(a, b, kZeroWord, kZeroWord);
}

inline U256 Div(const U256& a, const U256& b) {
  if (b.IsZero() || a < b) return {};
  return a.FitsLimb() ? U256{a.limb[0] / b.limb[0]} : crypto::Quotient(a, b);
}

inline U256 Mod(const U256& a, const U256& b) {
  return b.IsZero() ? U256{} : crypto::Remainder(a, b);
}

inline U256 NegateIf(const U256& a, bool negate) { return negate ? -a : a; }
inline U256 Abs(const U256& a) { return NegateIf(a, a.IsNegative()); }

inline U256 SDiv(const U256& a, const U256& b) {
  return NegateIf(Div(Abs(a), Abs(b)), a.IsNegative() != b.IsNegative());
}

inline U256 SMod(const U256& a, const U256& b) {
  return NegateIf(Mod(Abs(a), Abs(b)), a.IsNegative());
}

inline U256 MulAddMod(const U256& a, const U256& b, const U256& c, const U256& modulus) {
  if (modulus.IsZero()) return {};
  // The accelerator needs a factor below the modulus.
  if (b < modulus) return crypto::MultiplyAdd(a, b, c, modulus);
  return crypto::MultiplyAdd(a, crypto::Remainder(b, modulus), c, modulus);
}

inline U256 Exp(const U256& base, const U256& exponent) {
  // Old compilers shift by raising 2 or 256.
  if (base == U256{2}) return U256{1} << exponent.Saturated();
  if (base == U256{256}) return U256{1} << 8 * std::min<uint64_t>(exponent.Saturated(), 32);
  if (exponent.IsZero()) return {1};
  U256 power = base;
  for (int bit = exponent.BitWidth() - 2; bit >= 0; --bit) {
    crypto::MultiplyAdd(power, power, power, kZeroWord, kZeroWord);
    if (exponent.Bit(bit)) crypto::MultiplyAdd(power, power, base, kZeroWord, kZeroWord);
  }
  return power;
}

inline U256 Sar(const U256& bits, const U256& a) {
  return a.IsNegative() ? ~(~a >> bits.Saturated()) : a >> bits.Saturated();
}

inline U256 SignExtend(const U256& last_byte, const U256& a) {
  if (last_byte.Saturated() >= U256::kBytes) return a;
  const uint64_t top = last_byte.limb[0] / 8;
  const uint64_t spare_bits = 56 - 8 * (last_byte.limb[0] % 8);
  const int64_t limb = static_cast<int64_t>(a.limb[top] << spare_bits) >> spare_bits;
  U256 extended;
  for (uint64_t i = 0; i < 4; ++i)
    extended.limb[i] = i < top ? a.limb[i] : i == top ? limb : limb >> 63;
  return extended;
}

// Counts from the most significant byte.
inline U256 Byte(const U256& index, const U256& a) {
  if (index.Saturated() >= U256::kBytes) return {};
  return {reinterpret_cast<const uint8_t*>(&a)[U256::kBytes - 1 - index.limb[0]]};
}

}  // namespace spillway::validator

#endif  // SPILLWAY_ETHEREUM_EVM_ARITHMETIC_H_
