#ifndef SPILLWAY_STARK_VERIFIER_FRI_H_
#define SPILLWAY_STARK_VERIFIER_FRI_H_

#include "absl/status/status.h"
#include "stark/protocol/key.h"
#include "stark/protocol/shape.h"
#include "stark/verifier/for_each.h"
#include "stark/verifier/shard_proof.h"

namespace spillway {

// Follows each query from the opened rows, through the DEEP polynomials and every fold, to the
// final polynomial.
absl::Status CheckQueries(const KeyData& key, const ShardShape& shape, const ShardProof& proof,
                          ForEach for_each);

}  // namespace spillway

#endif  // SPILLWAY_STARK_VERIFIER_FRI_H_
