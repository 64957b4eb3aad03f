#include "stark/prover/out_of_domain.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <iterator>
#include <span>
#include <utility>
#include <vector>

#include "util/status_macros.h"

namespace spillway {
namespace {

// The weight of x at z g equals that of x / g at z. The weights therefore start one cache line
// before the first point, so that both openings can read them without wrapping around.
constexpr uint64_t kLeadRows = 16;

WordColumns GetWeightsAtZ(const Block& weights) { return weights.words().FromRow(kLeadRows); }
WordColumns GetWeightsAtNext(const Block& weights) {
  return weights.words().FromRow(kLeadRows - 1);
}

TilePtr DefineWeights(TileStore& store, PowerOfTwo rows, const Fp3& z) {
  const uint64_t items = (kLeadRows + rows.value() - 1) / Weights::kRowsPerItem + 1;
  const auto compute = [=](Workspace& workspace, const Block& out) {
    const Fp g = RootOfUnity(rows);
    return workspace.Submit(
        Weights{items, Pow(Inverse(g), kLeadRows), g, Pow(g, items), z, out.words()});
  };
  return store.Define(items * Weights::kRowsPerItem, kExtensionDegree, Origin::kExtension, compute);
}

// Columns of one height that are opened at the same points.
struct Group {
  PowerOfTwo rows;
  uint64_t points;
  std::vector<ColumnId> ids;
  ColumnRefs columns;
};

struct DeepTileFunction {
  // Columns with their coefficients.
  using Terms = std::pair<ColumnRefs, std::vector<Fp3>>;

  absl::Status AddTerms(Workspace& workspace, const Terms& terms, WordColumns sum) const {
    return workspace.ReadInBatches(terms.first, rows.value(), [&](uint64_t first, Lease& lease) {
      const auto coefficients = std::span(terms.second).subspan(first, lease.columns.size());
      return workspace.Submit(Combine{
          rows.value(), std::move(lease.columns), {coefficients.begin(), coefficients.end()}, sum});
    });
  }

  absl::Status operator()(Workspace& workspace, const Block& out) const {
    // `out` has at least two cosets, so it serves as scratch memory for the two sums.
    const WordColumns both_sum = out.words();
    const WordColumns rest_sum = both_sum.FromColumn(kExtensionDegree);
    RETURN_IF_ERROR(workspace.Submit(
        Clear{both_sum.data, uint64_t{2} * kExtensionDegree * out.stride * sizeof(uint64_t)}));
    RETURN_IF_ERROR(AddTerms(workspace, both, both_sum));
    RETURN_IF_ERROR(AddTerms(workspace, rest, rest_sum));

    ASSIGN_OR_RETURN(const BlockPtr by_row, workspace.Read(*weights));
    ASSIGN_OR_RETURN(const BlockPtr on_h, workspace.Allocate(rows.value(), kExtensionDegree));
    const WordColumns deep = on_h->words();
    RETURN_IF_ERROR(workspace.Submit(
        DeepQuotient{rows.value(), opening, Inverse(z), Inverse(RootOfUnity(rows)), both_sum,
                     rest_sum, GetWeightsAtZ(*by_row), GetWeightsAtNext(*by_row), deep}));
    return workspace.Submit(Extend{rows,
                                   {{deep[0]}, {deep[1]}, {deep[2]}},
                                   CosetShifts(rows, blowup, 0, blowup.value()),
                                   out.words()});
  }

  PowerOfTwo rows;
  PowerOfTwo blowup;
  Fp3 z;
  DeepOpening opening;
  TilePtr weights;
  Terms both;
  Terms rest;
};

}  // namespace

OutOfDomain::OutOfDomain(TileStore& store, const KeyData& key, const ShardShape& shape,
                         const std::vector<Matrix>& matrices, const Fp3& z)
    : store_(store), key_(key), shape_(shape), matrices_(matrices), z_(z) {
  for (const PowerOfTwo rows : shape.heights) weights_[rows] = DefineWeights(store, rows, z);
}

absl::StatusOr<std::vector<OpenedValues>> OutOfDomain::Open(Workspace& workspace) const {
  std::vector<Group> groups;
  uint64_t words = 0;
  for (const PowerOfTwo rows : shape_.heights) {
    std::array<Group, 2> by_points = {Group{rows, 1}, Group{rows, 2}};
    for (const ColumnId& id : shape_.ListColumnsAtHeight(rows)) {
      const TableLayout& layout = key_.layouts[shape_.instances[id.instance].table];
      Group& group = by_points[layout.opens_next[id.column] ? 1 : 0];
      group.ids.push_back(id);
      group.columns.push_back(matrices_[id.instance].trace[id.column]);
      words += kExtensionDegree * group.points;
    }
    std::ranges::move(by_points, std::back_inserter(groups));
  }

  ASSIGN_OR_RETURN(const BlockPtr out, workspace.Allocate(words));
  uint64_t* next_out = out->words().data;
  for (const Group& group : groups) {
    ASSIGN_OR_RETURN(const BlockPtr block, workspace.Read(*weights_.at(group.rows)));
    std::vector<WordColumns> weights = {GetWeightsAtZ(*block), GetWeightsAtNext(*block)};
    weights.resize(group.points);
    const auto submit = [&](uint64_t /*first*/, Lease& lease) {
      uint64_t* const to = next_out;
      next_out += kExtensionDegree * group.points * lease.columns.size();
      return workspace.Submit(
          InnerProducts{group.rows.value(), std::move(lease.columns), weights, to});
    };
    RETURN_IF_ERROR(workspace.ReadInBatches(group.columns, group.rows.value(), submit));
  }
  ASSIGN_OR_RETURN(Words sums, workspace.Fetch(*out, words));

  std::vector<OpenedValues> opened;
  opened.reserve(matrices_.size());
  for (const Matrix& matrix : matrices_) {
    opened.push_back(
        {std::vector<Fp3>(matrix.trace.size()), std::vector<Fp3>(matrix.trace.size())});
  }
  WordColumns rest = {sums.data(), 1};
  for (const Group& group : groups) {
    const Fp3 scale = (Fp(1) - Pow(z_, group.rows.value())) * Inverse(Fp(group.rows.value()));
    const auto take = [&] {
      return scale * LoadCubic<Fp>(std::exchange(rest, rest.FromColumn(kExtensionDegree)), 0);
    };
    for (const auto [instance, column] : group.ids) {
      opened[instance].here[column] = take();
      if (group.points == 2) opened[instance].next[column] = take();
    }
  }
  return opened;
}

TilePtr OutOfDomain::DefineDeep(PowerOfTwo rows, const DeepBatch& batch) const {
  DeepTileFunction compute = {rows, key_.blowup(), z_, batch.opening, weights_.at(rows)};
  for (size_t i = 0; i < batch.columns.size(); ++i) {
    auto& [columns, coefficients] = batch.opens_next[i] ? compute.both : compute.rest;
    columns.push_back(matrices_[batch.columns[i].instance].trace[batch.columns[i].column]);
    coefficients.push_back(batch.coefficients[i]);
  }
  return store_.Define(rows.value(), kExtensionDegree * key_.blowup().value(), Origin::kComputation,
                       std::move(compute));
}

}  // namespace spillway
