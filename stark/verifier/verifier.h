#ifndef SPILLWAY_STARK_VERIFIER_VERIFIER_H_
#define SPILLWAY_STARK_VERIFIER_VERIFIER_H_

#include <cstdint>
#include <span>

#include "absl/status/status.h"
#include "spillway/verifier.h"
#include "stark/protocol/key.h"
#include "stark/verifier/for_each.h"

namespace spillway {

// Implements Verify at the key's security level. `statement` must have passed CheckStatement.
absl::Status VerifyProof(const KeyData& key, const Statement& statement,
                         std::span<const uint8_t> proof, ForEach for_each);

}  // namespace spillway

#endif  // SPILLWAY_STARK_VERIFIER_VERIFIER_H_
