// Unsigned integers of a fixed number of 64-bit limbs. Arithmetic wraps around.
#ifndef SPILLWAY_ZKVM_CRYPTO_UINT_H_
#define SPILLWAY_ZKVM_CRYPTO_UINT_H_

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <type_traits>

#include "zkvm/crypto/bytes.h"

namespace spillway::crypto {

using U128 = __uint128_t;

// Reads a big-endian number into limbs that are zero, and enough for it.
inline void ReadBigEndian(Bytes bytes, uint64_t* limbs) {
  size_t size = bytes.size();
  for (; size >= 8; size -= 8) *limbs++ = ByteSwap(Load(bytes.data() + size - 8));
  if (size == 0) return;
  uint64_t top = 0;
  for (const uint8_t byte : bytes.first(size)) top = top << 8 | byte;
  *limbs = top;
}

template <int N>
struct UInt {
  static constexpr int kBytes = 8 * N;

  static consteval UInt FromHex(std::string_view hex) {
    UInt x = {};
    for (size_t i = 0; i < hex.size(); ++i) {
      x.limb[i / 16] |= HexDigit(hex[hex.size() - 1 - i]) << 4 * (i % 16);
    }
    return x;
  }

  // Reads kBytes bytes.
  SPILLWAY_ALWAYS_INLINE static UInt FromBigEndian(const uint8_t* bytes) {
    UInt x;
    for (int i = 0; i < N; ++i) x.limb[i] = ByteSwap(Load(bytes + 8 * (N - 1 - i)));
    return x;
  }

  // There must be at most kBytes.
  static UInt FromBigEndian(Bytes bytes) {
    UInt x = {};
    ReadBigEndian(bytes, x.limb.data());
    return x;
  }

  SPILLWAY_ALWAYS_INLINE void ToBigEndian(uint8_t* bytes) const {
    for (int i = 0; i < N; ++i) Store(bytes + 8 * (N - 1 - i), ByteSwap(limb[i]));
  }

  // Truncates, or extends with zeros.
  template <int M>
  SPILLWAY_ALWAYS_INLINE constexpr UInt<M> Resize() const {
    UInt<M> x = {};
    for (int i = 0; i < std::min(N, M); ++i) x.limb[i] = limb[i];
    return x;
  }

  SPILLWAY_ALWAYS_INLINE constexpr bool FitsLimb() const { return IsZeroFrom(1); }
  SPILLWAY_ALWAYS_INLINE constexpr bool IsZero() const { return IsZeroFrom(0); }
  // The value, or the largest limb if it does not fit one.
  SPILLWAY_ALWAYS_INLINE constexpr uint64_t Saturated() const {
    return FitsLimb() ? limb[0] : UINT64_MAX;
  }
  constexpr bool Bit(unsigned index) const { return (limb[index / 64] >> index % 64 & 1) != 0; }
  // The top bit, which is the sign in two's complement.
  constexpr bool IsNegative() const { return limb[N - 1] >> 63 != 0; }

  constexpr int BitWidth() const {
    for (int i = N - 1; i >= 0; --i) {
      if (limb[i] != 0) return 64 * i + std::bit_width(limb[i]);
    }
    return 0;
  }

  SPILLWAY_ALWAYS_INLINE friend constexpr bool operator==(const UInt& a, const UInt& b) {
    for (int i = 0; i < N; ++i) {
      if (a.limb[i] != b.limb[i]) return false;
    }
    return true;
  }

  SPILLWAY_ALWAYS_INLINE friend constexpr bool operator<(const UInt& a, const UInt& b) {
    for (int i = N - 1; i > 0; --i) {
      if (a.limb[i] != b.limb[i]) return a.limb[i] < b.limb[i];
    }
    return a.limb[0] < b.limb[0];
  }
  friend constexpr bool operator>(const UInt& a, const UInt& b) { return b < a; }
  friend constexpr bool operator<=(const UInt& a, const UInt& b) { return !(b < a); }
  friend constexpr bool operator>=(const UInt& a, const UInt& b) { return !(a < b); }

  SPILLWAY_ALWAYS_INLINE friend constexpr UInt operator+(UInt a, const UInt& b) {
    uint64_t carry = 0;
    for (int i = 0; i < N; ++i) {
      const uint64_t sum = a.limb[i] + b.limb[i];
      a.limb[i] = sum + carry;
      carry = static_cast<uint64_t>(sum < b.limb[i]) + static_cast<uint64_t>(a.limb[i] < sum);
    }
    return a;
  }

  SPILLWAY_ALWAYS_INLINE friend constexpr UInt operator-(UInt a, const UInt& b) {
    uint64_t borrow = 0;
    for (int i = 0; i < N; ++i) {
      const uint64_t difference = a.limb[i] - b.limb[i];
      const auto wrapped = static_cast<uint64_t>(a.limb[i] < b.limb[i]);
      a.limb[i] = difference - borrow;
      borrow = wrapped + static_cast<uint64_t>(difference < borrow);
    }
    return a;
  }
  constexpr UInt operator-() const { return UInt{} - *this; }

  SPILLWAY_ALWAYS_INLINE friend constexpr UInt operator*(const UInt& a, const UInt& b) {
    UInt product = {};
    for (int i = 0; i < N; ++i) {
      if (i > 0 && b.limb[i] == 0) continue;
      uint64_t carry = 0;
      for (int j = 0; i + j < N; ++j) {
        const U128 sum = U128{a.limb[j]} * b.limb[i] + product.limb[i + j] + carry;
        product.limb[i + j] = static_cast<uint64_t>(sum);
        carry = static_cast<uint64_t>(sum >> 64);
      }
    }
    return product;
  }

  SPILLWAY_ALWAYS_INLINE friend constexpr UInt operator&(UInt a, const UInt& b) {
    for (int i = 0; i < N; ++i) a.limb[i] &= b.limb[i];
    return a;
  }
  SPILLWAY_ALWAYS_INLINE friend constexpr UInt operator|(UInt a, const UInt& b) {
    for (int i = 0; i < N; ++i) a.limb[i] |= b.limb[i];
    return a;
  }
  SPILLWAY_ALWAYS_INLINE friend constexpr UInt operator^(UInt a, const UInt& b) {
    for (int i = 0; i < N; ++i) a.limb[i] ^= b.limb[i];
    return a;
  }
  SPILLWAY_ALWAYS_INLINE friend constexpr UInt operator~(UInt a) {
    for (uint64_t& word : a.limb) word = ~word;
    return a;
  }

  // Any distance is allowed. Whole limbs move in steps, which keeps the value in registers.
  SPILLWAY_ALWAYS_INLINE friend constexpr UInt operator<<(UInt a, uint64_t bits) {
    if (bits >= 64 * N) return {};
    for (int step = std::bit_floor(unsigned{N - 1}); step > 0; step /= 2) {
      if ((bits & 64 * step) == 0) continue;
      for (int i = N - 1; i >= 0; --i) a.limb[i] = i >= step ? a.limb[i - step] : 0;
    }
    if (bits % 64 == 0) return a;
    for (int i = N - 1; i > 0; --i)
      a.limb[i] = a.limb[i] << bits % 64 | a.limb[i - 1] >> -bits % 64;
    a.limb[0] <<= bits % 64;
    return a;
  }

  SPILLWAY_ALWAYS_INLINE friend constexpr UInt operator>>(UInt a, uint64_t bits) {
    if (bits >= 64 * N) return {};
    for (int step = std::bit_floor(unsigned{N - 1}); step > 0; step /= 2) {
      if ((bits & 64 * step) == 0) continue;
      for (int i = 0; i < N; ++i) a.limb[i] = i + step < N ? a.limb[i + step] : 0;
    }
    if (bits % 64 == 0) return a;
    for (int i = 0; i < N - 1; ++i)
      a.limb[i] = a.limb[i] >> bits % 64 | a.limb[i + 1] << -bits % 64;
    a.limb[N - 1] >>= bits % 64;
    return a;
  }

  SPILLWAY_ALWAYS_INLINE constexpr bool IsZeroFrom(int first) const {
    for (int i = first; i < N; ++i) {
      if (limb[i] != 0) return false;
      // A branch costs less than half as much to prove as the OR that would replace it.
      if (!std::is_constant_evaluated()) asm volatile("");
    }
    return true;
  }

  std::array<uint64_t, N> limb;  // least significant first
};

using U256 = UInt<4>;
using U384 = UInt<6>;

}  // namespace spillway::crypto

#endif  // SPILLWAY_ZKVM_CRYPTO_UINT_H_
