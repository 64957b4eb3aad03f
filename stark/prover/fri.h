// R4: FRI's commit phase.
#ifndef SPILLWAY_STARK_PROVER_FRI_H_
#define SPILLWAY_STARK_PROVER_FRI_H_

#include <map>
#include <vector>

#include "absl/status/statusor.h"
#include "stark/protocol/key.h"
#include "stark/protocol/shape.h"
#include "stark/prover/channel.h"
#include "stark/prover/merkle_tree.h"
#include "stark/tiles/tile.h"
#include "stark/tiles/workspace.h"

namespace spillway {

struct FriCommitments {
  Channel channel;  // after every layer's roots and the final polynomial
  std::vector<MerkleTree> trees;
};

// `deep` has the result of OutOfDomain::DefineDeep for each height.
absl::StatusOr<FriCommitments> CommitFri(Workspace& workspace, const KeyData& key,
                                         const ShardShape& shape,
                                         const std::map<PowerOfTwo, TilePtr>& deep,
                                         Channel channel);

}  // namespace spillway

#endif  // SPILLWAY_STARK_PROVER_FRI_H_
