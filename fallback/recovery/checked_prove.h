// A complete prove: the rounds, the self-check, and diagnosis and retry if the self-check fails.

#ifndef SPILLWAY_FALLBACK_RECOVERY_CHECKED_PROVE_H_
#define SPILLWAY_FALLBACK_RECOVERY_CHECKED_PROVE_H_

#include "absl/status/statusor.h"
#include "fallback/recovery/resources.h"
#include "spillway/prover.h"
#include "stark/prover/proving_data.h"

namespace spillway {

// If `precondition` is an error, the prove fails with it on every rank before any step runs.
absl::StatusOr<Proof> ProveAndCheck(Resources& resources, const ProvingData& data,
                                    ShardSource& source, const ProveOptions& options,
                                    const absl::Status& precondition);

}  // namespace spillway

#endif  // SPILLWAY_FALLBACK_RECOVERY_CHECKED_PROVE_H_
