// The verifier's SIMD type for hashing. It uses compiler vector extensions, so the verifier needs
// no SIMD library. The target of the function that inlines it selects the instruction set.
#ifndef SPILLWAY_STARK_VERIFIER_VECTOR_H_
#define SPILLWAY_STARK_VERIFIER_VECTOR_H_

#include <cstdint>
#include <cstring>

#include "field/lanes.h"
#include "stark/hash/blake3.h"

namespace spillway {

template <class T, int kBytes>
struct Vector {
  using Raw [[gnu::vector_size(kBytes)]] = T;

  Vector() = default;
  SPILLWAY_INLINE explicit Vector(T each) {
    // GCC would scalarize a direct broadcast before it knows the target instruction set.
    T lanes[kBytes / sizeof(T)];
    for (T& lane : lanes) lane = each;
    std::memcpy(&raw, lanes, kBytes);
  }
  SPILLWAY_INLINE static Vector Of(const Raw& raw) {
    Vector vector;
    vector.raw = raw;
    return vector;
  }

  SPILLWAY_INLINE friend Vector operator+(const Vector& a, const Vector& b) {
    return Of(a.raw + b.raw);
  }
  SPILLWAY_INLINE friend Vector operator^(const Vector& a, const Vector& b) {
    return Of(a.raw ^ b.raw);
  }
  SPILLWAY_INLINE friend Vector operator&(const Vector& a, const Vector& b) {
    return Of(a.raw & b.raw);
  }
  SPILLWAY_INLINE friend Vector operator~(const Vector& a) { return Of(~a.raw); }

  Raw raw;
};

template <int kBits, int kBytes>
SPILLWAY_INLINE Vector<uint32_t, kBytes> RotateRight(const Vector<uint32_t, kBytes>& a) {
  return a.Of(a.raw >> kBits | a.raw << (32 - kBits));
}

template <int kBits, int kBytes>
SPILLWAY_INLINE Vector<uint64_t, kBytes> RotateLeft(const Vector<uint64_t, kBytes>& a) {
  return a.Of(a.raw << kBits | a.raw >> (64 - kBits) % 64);
}

template <int kBytes>
struct Lanes<Vector<uint64_t, kBytes>> {
  static constexpr int kCount = kBytes / sizeof(uint64_t);
  SPILLWAY_INLINE static Vector<uint64_t, kBytes> Load(const uint64_t* from) {
    Vector<uint64_t, kBytes> value;
    std::memcpy(&value.raw, from, kBytes);
    return value;
  }
  SPILLWAY_INLINE static void Store(const Vector<uint64_t, kBytes>& value, uint64_t* to) {
    std::memcpy(to, &value.raw, kBytes);
  }
};

// Loads two vectors of 64-bit words as one vector of low halves and one of high halves.
template <int kBytes>
struct Lanes<Halves<Vector<uint32_t, kBytes>>> {
  using Half = Vector<uint32_t, kBytes>;
  static constexpr int kCount = kBytes / sizeof(uint32_t);

  SPILLWAY_INLINE static Halves<Half> Load(const uint64_t* from) {
    Halves<Half> value;
    Exchange(from, &value);
    return value;
  }
  SPILLWAY_INLINE static void Store(const Halves<Half>& value, uint64_t* to) {
    Exchange(&value, to);
  }

 private:
  // Swaps the first vector's high halves with the second's low halves. It is its own inverse.
  SPILLWAY_INLINE static void Exchange(const void* from, void* to) {
    typename Vector<uint64_t, kBytes>::Raw pair[2];
    std::memcpy(pair, from, sizeof(pair));
    const auto difference = (pair[0] >> 32 ^ pair[1]) & UINT32_MAX;
    pair[0] ^= difference << 32;
    pair[1] ^= difference;
    std::memcpy(to, pair, sizeof(pair));
  }
};

}  // namespace spillway

#endif  // SPILLWAY_STARK_VERIFIER_VECTOR_H_
