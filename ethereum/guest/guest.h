// The validator as a guest of the machine.
#ifndef SPILLWAY_ETHEREUM_GUEST_GUEST_H_
#define SPILLWAY_ETHEREUM_GUEST_GUEST_H_

#include "ethereum/primitives/chain.h"
#include "ethereum/primitives/types.h"

namespace spillway::validator {

// Outputs the block's hash, and returns only if the block is valid.
void RunGuest(const Chain& chain, Bytes packed_input);

}  // namespace spillway::validator

#endif  // SPILLWAY_ETHEREUM_GUEST_GUEST_H_
