// The Keccak-f[1600] permutation, for host and device code. The library hashes with it, and row
// generators can call its steps to obtain a round's intermediate values.
//
// Lane is uint64_t, or any type with ^, &, ~, a RotateLeft overload and a uint64_t constructor.
// The lane at (x, y) is state[x + 5 * y].
#ifndef SPILLWAY_KECCAK_H_
#define SPILLWAY_KECCAK_H_

#include <array>
#include <cstdint>
#include <utility>

#include "spillway/field.h"

namespace spillway::keccak {

inline constexpr int kLanes = 25;
inline constexpr int kRounds = 24;
inline constexpr int kRateLanes = 17;  // of Keccak-256

template <class Lane>
using State = std::array<Lane, kLanes>;

// How far rho rotates a lane: triangular numbers along the orbit of (1, 0) under pi.
SPILLWAY_INLINE constexpr int RhoOffset(int lane) {
  for (int t = 0, x = 1, y = 0; t < kLanes - 1; ++t) {
    if (x + 5 * y == lane) return (t + 1) * (t + 2) / 2 % 64;
    x = std::exchange(y, (2 * x + 3 * y) % 5);
  }
  return 0;
}

// Where pi moves a lane.
SPILLWAY_INLINE constexpr int PiTarget(int lane) {
  return lane / 5 + 5 * ((2 * (lane % 5) + 3 * (lane / 5)) % 5);
}

// Bit 2^j - 1 of a round's constant is output 7 * round + j of the standard's shift register.
constexpr std::array<uint64_t, kRounds> MakeRoundConstants() {
  std::array<uint64_t, kRounds> constants = {};
  uint64_t lfsr = 1;
  for (uint64_t& constant : constants) {
    for (int j = 0; j < 7; ++j) {
      constant |= (lfsr & 1) << ((1 << j) - 1);
      lfsr = (lfsr << 1) ^ ((lfsr >> 7) * 0x171);
    }
  }
  return constants;
}

#ifdef __CUDA_ARCH__
__constant__ constexpr std::array<uint64_t, kRounds> kRoundConstants = MakeRoundConstants();
#else
inline constexpr std::array<uint64_t, kRounds> kRoundConstants = MakeRoundConstants();
#endif

template <int kBits>
SPILLWAY_INLINE uint64_t RotateLeft(uint64_t lane) {
  return lane << kBits | lane >> ((64 - kBits) % 64);
}

// The XOR of the five lanes at each x.
template <class Lane>
SPILLWAY_INLINE std::array<Lane, 5> Parities(const State<Lane>& a) {
  std::array<Lane, 5> c;
  for (int x = 0; x < 5; ++x) c[x] = a[x] ^ a[x + 5] ^ a[x + 10] ^ a[x + 15] ^ a[x + 20];
  return c;
}

template <class Lane>
SPILLWAY_INLINE void Theta(State<Lane>& a) {
  const std::array<Lane, 5> c = Parities(a);
  for (int x = 0; x < 5; ++x) {
    const Lane d = c[(x + 4) % 5] ^ RotateLeft<1>(c[(x + 1) % 5]);
    for (int y = 0; y < 5; ++y) a[x + 5 * y] = a[x + 5 * y] ^ d;
  }
}

template <class Lane, int... kLane>
SPILLWAY_INLINE State<Lane> RhoPi(const State<Lane>& a, std::integer_sequence<int, kLane...>) {
  State<Lane> b;
  ((b[PiTarget(kLane)] = RotateLeft<RhoOffset(kLane)>(a[kLane])), ...);
  return b;
}

// The rest of a round, after Theta.
template <class Lane>
SPILLWAY_INLINE void RhoPiChiIota(State<Lane>& a, int round) {
  const State<Lane> b = RhoPi(a, std::make_integer_sequence<int, kLanes>());
  for (int y = 0; y < kLanes; y += 5) {
    for (int x = 0; x < 5; ++x) a[y + x] = b[y + x] ^ (~b[y + (x + 1) % 5] & b[y + (x + 2) % 5]);
  }
  a[0] = a[0] ^ Lane(kRoundConstants[round]);
}

// Applies the first `rounds` rounds.
template <class Lane>
SPILLWAY_INLINE void Permute(State<Lane>& a, int rounds = kRounds) {
  for (int round = 0; round < rounds; ++round) {
    Theta(a);
    RhoPiChiIota(a, round);
  }
}

}  // namespace spillway::keccak

#endif  // SPILLWAY_KECCAK_H_
