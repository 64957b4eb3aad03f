// The Keccak-f[1600] table, which other tables call over two buses. docs/keccak.md has the
// argument for its soundness.
#ifndef SPILLWAY_ZKVM_AIR_KECCAK_PERMUTATION_H_
#define SPILLWAY_ZKVM_AIR_KECCAK_PERMUTATION_H_

#include <array>
#include <cstdint>
#include <span>

#include "spillway/air.h"
#include "spillway/field.h"
#include "spillway/keccak.h"
#include "spillway/trace.h"
#include "zkvm/air/keccak/lookups.h"
#include "zkvm/air/keccak/sparse.h"

namespace spillway::keccak_air {

// One row for each round, and one for the output.
inline constexpr uint32_t kRowsPerPermutation = keccak::kRounds + 1;

// Both carry a tag of the caller's choosing, then kStateLimbs limbs.
struct PermutationBuses {
  // Callers send the input. Its digits are 0, 1 or 2, and a digit's parity is the bit, so a caller
  // folds any XOR into the lookup that reads it. ThetaStep::GetInputDigits gives the digits.
  Bus input;
  // Callers receive the output, in sparse form, under the input's tag. Outputs with equal tags are
  // interchangeable: a caller that needs a particular output must keep its tags distinct.
  Bus output;
};

PermutationBuses AddPermutationTable(Air& air, const SparseLookups& lookups);

struct TaggedState {
  keccak::State<uint64_t> state;
  uint32_t tag;
};

// The table's trace, which borrows `inputs`.
Trace MakePermutationTrace(std::span<const TaggedState> inputs);

// The bit index at which a left rotation by `rotation` splits each byte of a lane.
constexpr int GetCutBit(int rotation) { return (64 - rotation) % 8; }

// Theta, with its intermediate values: a = state ^ d, and d[x] = c[x - 1] ^ (c[x + 1] <<< 1).
struct ThetaStep {
  SPILLWAY_INLINE static ThetaStep Compute(const keccak::State<uint64_t>& state) {
    ThetaStep step = {.a = state, .c = keccak::Parities(state), .d = {}};
    keccak::Theta(step.a);
    for (int x = 0; x < 5; ++x) step.d[x] = step.a[x] ^ state[x];
    return step;
  }

  // The digits of one byte of `state`, as the input bus carries them.
  SPILLWAY_INLINE uint32_t GetInputDigits(int lane, int byte) const {
    return GetSparseByte(a[lane], byte) + GetSparseByte(d[lane % 5], byte);
  }

  keccak::State<uint64_t> a;
  std::array<uint64_t, 5> c;
  std::array<uint64_t, 5> d;
};

}  // namespace spillway::keccak_air

#endif  // SPILLWAY_ZKVM_AIR_KECCAK_PERMUTATION_H_
