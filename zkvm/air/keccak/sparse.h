// Sparse form: bit i of a value becomes digit i in base 8. Adding sparse values then adds their
// bits position by position with no carries, and one lookup judges eight such sums at once.
#ifndef SPILLWAY_ZKVM_AIR_KECCAK_SPARSE_H_
#define SPILLWAY_ZKVM_AIR_KECCAK_SPARSE_H_

#include <cstdint>

#include "spillway/field.h"
#include "spillway/keccak.h"

namespace spillway::keccak_air {

inline constexpr int kLaneBytes = 8;
// States cross buses as limbs of two sparse bytes: 48 bits, so sums of them stay far below p.
inline constexpr int kLaneLimbs = kLaneBytes / 2;
inline constexpr int kStateLimbs = keccak::kLanes * kLaneLimbs;

// 8^digit.
SPILLWAY_INLINE constexpr uint64_t GetDigitWeight(int digit) { return uint64_t{1} << (3 * digit); }

// The sparse form of the low byte of `bits`.
SPILLWAY_INLINE constexpr uint32_t ToSparse(uint64_t bits) {
  uint32_t spread = bits & 0xFF;
  spread = (spread | spread << 8) & 0x00F00F;
  spread = (spread | spread << 4) & 0x0C30C3;
  return (spread | spread << 2) & 0x249249;
}

SPILLWAY_INLINE constexpr uint32_t GetSparseByte(uint64_t lane, int byte) {
  return ToSparse(lane >> (8 * byte));
}

// Value is uint64_t or Expr.
template <class Value>
constexpr Value JoinBytes(const Value& low, const Value& high) {
  return low + high * GetDigitWeight(8);
}

// The sparse form of the low two bytes of `bits`.
SPILLWAY_INLINE constexpr uint64_t GetSparseLimb(uint64_t bits) {
  return JoinBytes<uint64_t>(GetSparseByte(bits, 0), GetSparseByte(bits, 1));
}

SPILLWAY_INLINE constexpr uint64_t GetSparseLimb(const keccak::State<uint64_t>& state, int limb) {
  return GetSparseLimb(state[limb / kLaneLimbs] >> (16 * (limb % kLaneLimbs)));
}

}  // namespace spillway::keccak_air

#endif  // SPILLWAY_ZKVM_AIR_KECCAK_SPARSE_H_
