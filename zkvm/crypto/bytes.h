// Byte strings and unaligned words.
#ifndef SPILLWAY_ZKVM_CRYPTO_BYTES_H_
#define SPILLWAY_ZKVM_CRYPTO_BYTES_H_

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

// For the few-instruction functions that a call would double the cost of.
#define SPILLWAY_ALWAYS_INLINE inline __attribute__((always_inline))

namespace spillway::crypto {

static_assert(std::endian::native == std::endian::little);

using Bytes = std::span<const uint8_t>;

template <class T = uint64_t>
SPILLWAY_ALWAYS_INLINE T Load(const void* from) {
  T value;
  __builtin_memcpy(&value, from, sizeof(T));
  return value;
}

template <class T>
SPILLWAY_ALWAYS_INLINE void Store(void* to, const T& value) {
  __builtin_memcpy(to, &value, sizeof(T));
}

// Hides a value from the optimizer, which would otherwise rewrite the code around it for the worse.
template <class T>
SPILLWAY_ALWAYS_INLINE T Opaque(T value) {
  asm("" : "+r"(value));
  return value;
}

// RV64IM has no instruction for this. Three rounds of swaps take 13; the compiler's own takes 21.
SPILLWAY_ALWAYS_INLINE uint64_t ByteSwap(uint64_t x) {
#ifdef __riscv
  static constexpr uint64_t kMasks[] = {0x00ff00ff00ff00ff, 0x0000ffff0000ffff};
  const uint64_t* masks = Opaque(kMasks);
  x = (x & masks[0]) << 8 | (x >> 8 & masks[0]);
  x = (x & masks[1]) << 16 | (x >> 16 & masks[1]);
  return x << 32 | x >> 32;
#else
  return std::byteswap(x);
#endif
}

// Copies `size` bytes, last first. The ranges must not overlap.
inline void CopyReversed(uint8_t* to, const uint8_t* from, size_t size) {
  const uint8_t* end = from + size;
  for (const uint8_t* last = from + size % 8; end != last; to += 8) {
    end -= 8;
    const uint64_t word = Load(end);
    Store(to, word == 0 ? word : ByteSwap(word));
  }
  while (end != from) *to++ = *--end;
}

// A 256-bit digest. The words hold its bytes in order.
struct Hash {
  uint8_t* data() { return reinterpret_cast<uint8_t*>(word); }
  const uint8_t* data() const { return reinterpret_cast<const uint8_t*>(word); }
  Bytes bytes() const { return {data(), sizeof(word)}; }

  SPILLWAY_ALWAYS_INLINE friend bool operator==(const Hash& a, const Hash& b) {
    return a.word[0] == b.word[0] && a.word[1] == b.word[1] && a.word[2] == b.word[2] &&
           a.word[3] == b.word[3];
  }

  uint64_t word[4];
};

consteval uint64_t HexDigit(char digit) { return digit <= '9' ? digit - '0' : digit - 'a' + 10; }

consteval Hash HashFromHex(const char (&hex)[65]) {
  Hash hash = {};
  for (int i = 0; i < 64; ++i) hash.word[i / 16] |= HexDigit(hex[i]) << 4 * (i % 16 ^ 1);
  return hash;
}

}  // namespace spillway::crypto

#endif  // SPILLWAY_ZKVM_CRYPTO_BYTES_H_
