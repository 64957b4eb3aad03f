// The sponge that commits to the balances: each is added to lane 0, and 16 rounds follow. It is
// structured like Poseidon, but has had no cryptanalysis. Use a standard hash in production.
#ifndef SPILLWAY_EXAMPLES_ROLLUP_STATE_HASH_H_
#define SPILLWAY_EXAMPLES_ROLLUP_STATE_HASH_H_

#include <array>
#include <cstdint>

#include "spillway/field.h"

namespace rollup {

inline constexpr int kLanes = 8;
inline constexpr int kRootLanes = 4;
inline constexpr int kRounds = 16;

template <class Value>
using Lanes = std::array<Value, kLanes>;

inline spillway::Fp RoundConstant(int round, int lane) {
  return spillway::Pow(spillway::Fp(7), uint64_t{64} + round * kLanes + lane);
}

// Value is Fp for the trace and Expr for the constraints, so the two cannot disagree.
template <class Value>
Lanes<Value> Round(Lanes<Value> state, const Value& absorbed, const Lanes<Value>& constants) {
  constexpr Lanes<uint64_t> kCirculant = {7, 1, 3, 8, 8, 3, 4, 9};
  state[0] = state[0] + absorbed;
  Lanes<Value> mixed = {};
  for (int i = 0; i < kLanes; ++i) {
    const Value x = state[i] + constants[i];
    const Value cube = x * x * x;
    const Value seventh = cube * cube * x;
    for (int j = 0; j < kLanes; ++j) {
      mixed[j] = mixed[j] + seventh * spillway::Fp(kCirculant[(kLanes + i - j) % kLanes]);
    }
  }
  return mixed;
}

}  // namespace rollup

#endif  // SPILLWAY_EXAMPLES_ROLLUP_STATE_HASH_H_
