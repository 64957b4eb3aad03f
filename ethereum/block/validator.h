// Stateless validation of an Ethereum block.
#ifndef SPILLWAY_ETHEREUM_BLOCK_VALIDATOR_H_
#define SPILLWAY_ETHEREUM_BLOCK_VALIDATOR_H_

#include "ethereum/primitives/arena.h"
#include "ethereum/primitives/chain.h"
#include "ethereum/primitives/input.h"
#include "ethereum/primitives/reject.h"
#include "ethereum/primitives/types.h"

namespace spillway::validator {

// The hash of an encoded block's header. It commits to the parent, and so to the state before the
// block, and to the state after it.
Hash ComputeBlockHash(Bytes block);

// Rejects the input's block unless it is valid on top of the parent that it names.
void ValidateBlock(const Chain& chain, Input& input, Arena& arena, Progress& progress);

}  // namespace spillway::validator

#endif  // SPILLWAY_ETHEREUM_BLOCK_VALIDATOR_H_
