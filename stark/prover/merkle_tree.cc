#include "stark/prover/merkle_tree.h"

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "stark/hash/hash.h"
#include "util/status_macros.h"

namespace spillway {
namespace {

// A trimmed tree stores 1/8 of its nodes, and at least kMinStoredLevelSize in its widest level.
constexpr PowerOfTwo kTrimmingFactor = PowerOfTwo::FromLog(3);
constexpr PowerOfTwo kMinStoredLevelSize = PowerOfTwo::FromLog(14);

// Hashes a level's rows a batch of columns at a time, so that they need not all be in memory. If
// the level is not the leaves, each message starts with the node's two children.
absl::Status HashLevel(Workspace& workspace, Hash hash, const MerkleTree::Level& level,
                       bool is_leaves, const std::vector<WordColumns>& trees) {
  const uint64_t rows = level.rows.value();
  const uint32_t children = is_leaves ? 0 : 2 * kDigestWords;
  const auto total = static_cast<uint32_t>(children + level.cosets.front().size());
  const auto batch = static_cast<uint32_t>(
      std::min<uint64_t>(total, workspace.GetBatchWidth(rows, GetBlockWordCount(hash))));

  const uint32_t state_words = GetStateWordCount(hash, total);
  BlockPtr state;
  if (batch < total || total > kStatelessWords) {
    ASSIGN_OR_RETURN(state, workspace.Allocate(rows, trees.size() * state_words));
  }
  for (uint32_t begin = 0; begin < total; begin += batch) {
    const MessagePart part = {begin, std::min(total, begin + batch), total};
    const uint32_t first = std::max(begin, children) - children;
    for (size_t c = 0; c < trees.size(); ++c) {
      ASSIGN_OR_RETURN(
          const Lease lease,
          workspace.Read(std::span(level.cosets[c]).subspan(first, part.end - children - first)));
      std::vector<const uint64_t*> words;
      for (uint32_t i = begin; i < children; ++i) {
        words.push_back(trees[c][i % kDigestWords] + (2 + i / kDigestWords) * rows);
      }
      std::ranges::copy(lease.words(), std::back_inserter(words));
      const WordColumns saved = state ? state->words().FromColumn(c * state_words) : WordColumns();
      RETURN_IF_ERROR(workspace.Submit(
          HashRows{hash, rows, std::move(words), part, saved, trees[c].FromRow(rows)}));
    }
  }
  return absl::OkStatus();
}

absl::Status BuildTrees(Workspace& workspace, Hash hash, std::span<const MerkleTree::Level> levels,
                        const Block& out) {
  std::vector<WordColumns> trees(levels.front().cosets.size());
  for (size_t c = 0; c < trees.size(); ++c) trees[c] = out.words().FromColumn(c * kDigestWords);
  for (size_t l = 0; l < levels.size(); ++l) {
    RETURN_IF_ERROR(HashLevel(workspace, hash, levels[l], l == 0, trees));
    const PowerOfTwo stop =
        l + 1 < levels.size() ? levels[l + 1].rows * PowerOfTwo::FromLog(1) : PowerOfTwo();
    if (levels[l].rows > stop) {
      RETURN_IF_ERROR(workspace.Submit(HashLevels{hash, levels[l].rows, stop, trees}));
    }
  }
  return absl::OkStatus();
}

// Writes only the first `rows` of each tree.
absl::Status BuildUpperLevels(Workspace& workspace, Hash hash,
                              std::span<const MerkleTree::Level> levels, uint64_t rows,
                              WordColumns out) {
  const uint64_t width = kDigestWords * levels.front().cosets.size();
  ASSIGN_OR_RETURN(const BlockPtr whole,
                   workspace.Allocate(2 * levels.front().rows.value(), width));
  RETURN_IF_ERROR(BuildTrees(workspace, hash, levels, *whole));
  Pack pack;
  for (size_t c = 0; c < width; ++c) {
    pack.from.push_back({whole->words()[c], CellType::kU64, rows});
    pack.to.push_back(out[c]);
  }
  return workspace.Submit(pack);
}

// Building coset by coset needs less scratch memory, but re-extends evicted columns per coset.
absl::Status BuildTrimmedTrees(Workspace& workspace, Hash hash,
                               std::span<const MerkleTree::Level> levels, uint64_t rows,
                               const Block& out) {
  const auto& [leaves, cosets] = levels.front();
  if (levels.size() > 1 ||
      cosets.front().size() > workspace.GetBatchWidth(leaves.value(), GetBlockWordCount(hash))) {
    return BuildUpperLevels(workspace, hash, levels, rows, out.words());
  }
  for (size_t c = 0; c < cosets.size(); ++c) {
    const MerkleTree::Level single_coset = {leaves, {cosets[c]}};
    RETURN_IF_ERROR(BuildUpperLevels(workspace, hash, {&single_coset, 1}, rows,
                                     out.words().FromColumn(c * kDigestWords)));
  }
  return absl::OkStatus();
}

}  // namespace

MerkleTree::MerkleTree(TileStore& store, Hash hash, std::vector<Level> levels) : hash_(hash) {
  if (levels.empty()) return;
  levels_ = std::make_shared<const std::vector<Level>>(std::move(levels));
  nodes_.resize(levels_->front().cosets.size());
  const PowerOfTwo leaves = levels_->front().rows;
  const bool trims = store.trims_trees() && leaves > kMinStoredLevelSize;
  stored_level_size_ = trims ? std::max(kMinStoredLevelSize, leaves / kTrimmingFactor) : leaves;
  const uint64_t rows = 2 * stored_level_size_.value();
  const TilePtr tile =
      store.Define(rows, kDigestWords * nodes_.size(), Origin::kTree,
                   [=, all = levels_](Workspace& workspace, const Block& out) {
                     return trims ? BuildTrimmedTrees(workspace, hash, *all, rows, out)
                                  : BuildTrees(workspace, hash, *all, out);
                   });
  for (const ColumnRef& ref : GetColumns(tile)) nodes_[ref.index / kDigestWords].push_back(ref);
}

absl::StatusOr<Commitment> MerkleTree::Commit(Workspace& workspace) const {
  Selection roots;
  SelectRoots(roots);
  return roots.Fetch(workspace);
}

void MerkleTree::SelectRoots(Selection& selection) const {
  if (!nodes_.empty()) selection.Add(GetColumns(nodes_.front().front().tile), {1});
}

std::vector<MerkleTree::Level> BuildTreeLevels(const TreeShape& shape,
                                               const std::vector<Matrix>& matrices) {
  std::vector<MerkleTree::Level> levels;
  for (const TreeLevel& level : shape) {
    std::vector<ColumnRefs> cosets(matrices.front().cosets.size());
    for (size_t c = 0; c < cosets.size(); ++c) {
      for (const auto& [instance, columns] : level.segments) {
        const auto first = matrices[instance].cosets[c].begin();
        cosets[c].insert(cosets[c].end(), first + columns.begin, first + columns.end);
      }
    }
    levels.push_back({level.rows, std::move(cosets)});
  }
  return levels;
}

}  // namespace spillway
