// The prover's side of stark/protocol/merkle.h.
#ifndef SPILLWAY_STARK_PROVER_MERKLE_TREE_H_
#define SPILLWAY_STARK_PROVER_MERKLE_TREE_H_

#include <memory>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "lde/domain.h"
#include "spillway/verifier.h"
#include "stark/protocol/key.h"
#include "stark/protocol/shape.h"
#include "stark/protocol/transcript.h"
#include "stark/prover/matrix.h"
#include "stark/prover/selection.h"
#include "stark/tiles/tile.h"
#include "stark/tiles/workspace.h"

namespace spillway {

class MerkleTree {
 public:
  struct Level {
    PowerOfTwo rows;
    std::vector<ColumnRefs> cosets;
  };

  MerkleTree() = default;
  // `levels` are tallest first. With none, the commitment and the openings are empty.
  MerkleTree(TileStore& store, Hash hash, std::vector<Level> levels);

  absl::StatusOr<Commitment> Commit(Workspace& workspace) const;
  void SelectRoots(Selection& selection) const;

  // The words of each tree's opening, one after another.
  static absl::StatusOr<Words> Open(std::span<const MerkleTree> trees, const Queries& queries,
                                    Workspace& workspace);

 private:
  class Opening;

  Hash hash_ = {};
  std::shared_ptr<const std::vector<Level>> levels_;
  PowerOfTwo stored_level_size_;   // the size of the widest level in `nodes_`; an opening
                                   // recomputes the nodes that it needs below it
  std::vector<ColumnRefs> nodes_;  // by coset, in the layout of HashLevels
};

// The LDE columns that a tree of this shape commits to. `matrices` is by instance.
std::vector<MerkleTree::Level> BuildTreeLevels(const TreeShape& shape,
                                               const std::vector<Matrix>& matrices);

}  // namespace spillway

#endif  // SPILLWAY_STARK_PROVER_MERKLE_TREE_H_
