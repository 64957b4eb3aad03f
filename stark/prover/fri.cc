#include "stark/prover/fri.h"

#include <array>
#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

#include "lde/polynomial.h"
#include "stark/prover/selection.h"
#include "util/status_macros.h"

namespace spillway {
namespace {

// One coset of a layer, as a cubic column.
WordColumns GetCoset(const Block& layer, uint64_t coset) {
  const uint64_t cosets = layer.columns.size() / kExtensionDegree;
  return {layer.words()[coset], cosets * layer.stride};
}

MerkleTree::Level BuildLeafLevel(const TilePtr& values, const FriLayer& layer, PowerOfTwo blowup) {
  MerkleTree::Level level = {layer.folded_rows(), std::vector<ColumnRefs>(blowup.value())};
  for (ColumnRef ref : GetColumns(values)) {
    for (; ref.first_row < layer.rows.value(); ref.first_row += layer.folded_rows().value()) {
      level.cosets[ref.index % blowup.value()].push_back(ref);
    }
  }
  return level;
}

// `joining` is null if no table has the folded height.
TilePtr DefineFolded(TileStore& store, const TilePtr& values, const FriLayer& layer,
                     PowerOfTwo blowup, const Folding& folding, const TilePtr& joining) {
  const uint64_t rows = layer.folded_rows().value();
  const auto compute = [=](Workspace& workspace, const Block& out) {
    ASSIGN_OR_RETURN(const BlockPtr from, workspace.Read(*values));
    ASSIGN_OR_RETURN(const BlockPtr join, joining ? workspace.Read(*joining) : BlockPtr());
    const Fp step = Inverse(RootOfUnity(layer.rows * blowup));
    for (uint64_t c = 0; c < blowup.value(); ++c) {
      RETURN_IF_ERROR(workspace.Submit(
          Fold{rows, folding, Pow(step, c), Pow(step, blowup.value()), GetCoset(*from, c),
               join ? GetCoset(*join, c) : WordColumns(), GetCoset(out, c)}));
    }
    return absl::OkStatus();
  };
  return store.Define(rows, values->types.size(), Origin::kComputation, compute);
}

// Coset 0 of a layer is the subgroup itself.
absl::Status SendPolynomial(Workspace& workspace, const TilePtr& values, PowerOfTwo blowup,
                            Channel& channel) {
  std::vector<uint64_t> every_row(values->rows);
  std::iota(every_row.begin(), every_row.end(), 0);
  Selection selection;
  for (uint32_t k = 0; k < kExtensionDegree; ++k) {
    selection.Add({{values, static_cast<uint32_t>(k * blowup.value())}}, every_row);
  }
  ASSIGN_OR_RETURN(const Words words, selection.Fetch(workspace));
  std::array<std::vector<Fp>, kExtensionDegree> parts;
  for (size_t k = 0; k < parts.size(); ++k) {
    parts[k] = Interpolate(WordSpan(words).subspan(k * values->rows, values->rows));
  }
  for (uint64_t i = 0; i < values->rows; ++i)
    channel.Send(Fp3(parts[0][i], parts[1][i], parts[2][i]));
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<FriCommitments> CommitFri(Workspace& workspace, const KeyData& key,
                                         const ShardShape& shape,
                                         const std::map<PowerOfTwo, TilePtr>& deep,
                                         Channel channel) {
  std::vector<MerkleTree> trees;
  TilePtr values = deep.at(shape.heights.front());
  for (const FriLayer& layer : shape.fri_layers) {
    trees.emplace_back(workspace.store(), key.hash(),
                       std::vector{BuildLeafLevel(values, layer, key.blowup())});
    ASSIGN_OR_RETURN(const Commitment roots, trees.back().Commit(workspace));
    channel.Send(roots);
    const auto joining = deep.find(layer.folded_rows());
    values = DefineFolded(workspace.store(), values, layer, key.blowup(),
                          Folding(layer.arity, channel.transcript.DrawCubic()),
                          joining == deep.end() ? nullptr : joining->second);
  }
  RETURN_IF_ERROR(SendPolynomial(workspace, values, key.blowup(), channel));
  return FriCommitments{std::move(channel), std::move(trees)};
}

}  // namespace spillway
