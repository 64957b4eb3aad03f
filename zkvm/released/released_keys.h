// The keys that earlier releases gave to a guest and to the block validator, so that their proofs
// still verify. README.md in this directory describes the data.
#ifndef SPILLWAY_ZKVM_RELEASED_RELEASED_KEYS_H_
#define SPILLWAY_ZKVM_RELEASED_RELEASED_KEYS_H_

#include <vector>

#include "absl/status/statusor.h"
#include "spillway/prover.h"
#include "spillway/verifier.h"
#include "zkvm/isa/program.h"

namespace spillway::machine {

// Omits a release that refused `program`, or whose constraints would accept a run that traps.
absl::StatusOr<std::vector<VerifyingKey>> DeriveReleasedGuestKeys(const Program& program,
                                                                  const Parameters& parameters,
                                                                  const Prover& prover);

absl::StatusOr<std::vector<VerifyingKey>> DeriveReleasedBlockKeys(const Parameters& parameters);

}  // namespace spillway::machine

#endif  // SPILLWAY_ZKVM_RELEASED_RELEASED_KEYS_H_
