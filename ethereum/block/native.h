// The validator as a function of the host, for conformance tests and for debuggers.
#ifndef SPILLWAY_ETHEREUM_BLOCK_NATIVE_H_
#define SPILLWAY_ETHEREUM_BLOCK_NATIVE_H_

#include "absl/status/statusor.h"
#include "ethereum/primitives/chain.h"
#include "ethereum/primitives/types.h"

namespace spillway::validator {

// The hash of the block in a packed input, or kFailedPrecondition with the rule that it breaks.
absl::StatusOr<Hash> ValidateNatively(const Chain& chain, Bytes packed_input);

}  // namespace spillway::validator

#endif  // SPILLWAY_ETHEREUM_BLOCK_NATIVE_H_
