// The tables that chain Keccak-f into Keccak-256: one row absorbs a block, and one squeezes a
// digest. docs/keccak.md has the argument for their soundness.
#ifndef SPILLWAY_ZKVM_AIR_KECCAK_SPONGE_H_
#define SPILLWAY_ZKVM_AIR_KECCAK_SPONGE_H_

#include <span>

#include "spillway/air.h"
#include "spillway/trace.h"
#include "spillway/verifier.h"
#include "zkvm/air/keccak/keccak256.h"
#include "zkvm/air/keccak/lookups.h"
#include "zkvm/air/keccak/permutation.h"

namespace spillway::keccak_air {

// Adds the tables "absorb" and "squeeze", and returns the bus on which they send digests.
//
// A string's last block calls Keccak-f with the string's tag, which is not zero, and its other
// blocks call it with zero.
Bus AddSpongeTables(Air& air, const SparseLookups& lookups, const PermutationBuses& keccak_f);

// The claim that the string with `tag`, which must not be zero, has `digest`.
BusMessage MakeDigestClaim(Bus digests, uint32_t tag, const Digest& digest);

struct Absorption {
  keccak::State<uint64_t> before;
  Block block;
  uint32_t tag;
  bool chained;  // `before` is a permutation's output, and not the initial state
};

// The tables' traces, which borrow their arguments.
Trace MakeAbsorbTrace(std::span<const Absorption> blocks);
Trace MakeSqueezeTrace(std::span<const TaggedState> final_states);

}  // namespace spillway::keccak_air

#endif  // SPILLWAY_ZKVM_AIR_KECCAK_SPONGE_H_
