#ifndef SPILLWAY_STARK_VERIFIER_CONSTRAINTS_H_
#define SPILLWAY_STARK_VERIFIER_CONSTRAINTS_H_

#include "absl/status/status.h"
#include "spillway/verifier.h"
#include "stark/air/logup.h"
#include "stark/protocol/key.h"
#include "stark/protocol/shape.h"
#include "stark/verifier/shard_proof.h"

namespace spillway {

// Checks that, at z, an instance's combined constraints are its quotient times x^n - 1.
absl::Status CheckConstraints(const KeyData& key, const Statement& statement,
                              const BusChallenges& bus, const ShardShape& shape,
                              const ShardProof& proof, size_t instance);

}  // namespace spillway

#endif  // SPILLWAY_STARK_VERIFIER_CONSTRAINTS_H_
