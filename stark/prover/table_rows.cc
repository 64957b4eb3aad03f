#include "stark/prover/table_rows.h"

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "stark/prover/matrix.h"
#include "stark/tiles/trace_tiles.h"
#include "util/status_macros.h"

namespace spillway {
namespace {

ColumnRef DefinePowers(TileStore& store, PowerOfTwo rows, Fp first, Fp ratio) {
  return {
      store.Define(rows.value(), 1, Origin::kTrace, [=](Workspace& workspace, const Block& out) {
        return workspace.Submit(Powers{rows.value(), first, ratio, out.words().data});
      })};
}

}  // namespace

TableRows::TableRows(TileStore& store, const ProvingData& data, const Instance& instance, Fp shift,
                     ColumnRefs committed, ParameterValues values)
    : rows_(instance.rows), columns_(std::move(committed)), values_(std::move(values)) {
  // A column of period m is a polynomial in x^(n / m).
  const auto add_shifted = [&](const ColumnRef& column) {
    const PowerOfTwo period = PowerOfTwo::AtLeast(column.tile->rows);
    const Fp power = Pow(shift, (rows_ / period).value());
    columns_.push_back(
        shift == Fp(1) ? column : DefineExtension(store, period, {&column, 1}, {power})[0][0]);
  };
  const Fp g = RootOfUnity(rows_);
  columns_.resize(data.key().layouts[instance.table].periodic.begin);
  for (const WordSpan period : data.tables[instance.table].periodic) {
    add_shifted(DefineBorrowed(store, period.first(std::min(period.size(), rows_.value()))));
  }
  columns_.push_back(DefinePowers(store, rows_, shift, g));
  add_shifted(DefinePowers(store, rows_, Fp(1), Fp(0)));
  values_.Set(ParameterSlots::kLastPoint, Inverse(g));
}

absl::Status TableRows::Submit(Workspace& workspace, const BoundProgram& bound,
                               std::vector<uint64_t*> outputs, WordColumns earlier_outputs) const {
  ColumnRefs refs;
  for (const uint32_t column : bound.inputs) {
    if (column < columns_.size()) refs.push_back(columns_[column]);
  }
  ASSIGN_OR_RETURN(const Lease lease, workspace.Read(refs));
  Evaluate evaluate = {.program = bound.program, .rows = rows_, .outputs = std::move(outputs)};
  size_t leased = 0;
  for (const uint32_t column : bound.inputs) {
    if (column >= columns_.size()) {
      evaluate.inputs.push_back({{earlier_outputs[column - columns_.size()]}, rows_});
      continue;
    }
    const PowerOfTwo rows = std::min(rows_, PowerOfTwo::AtLeast(columns_[column].tile->rows));
    evaluate.inputs.push_back({lease.columns[leased++], rows});
  }
  for (const uint32_t slot : bound.parameters) evaluate.parameters.push_back(values_[slot]);
  return workspace.Submit(std::move(evaluate));
}

absl::Status TableRows::Run(Workspace& workspace, const BoundProgram& bound,
                            WordColumns outputs) const {
  std::vector<uint64_t*> chosen(bound.outputs.size());
  for (size_t i = 0; i < chosen.size(); ++i) chosen[i] = outputs[bound.outputs[i]];
  return Submit(workspace, bound, std::move(chosen), outputs);
}

absl::StatusOr<BlockPtr> TableRows::Run(Workspace& workspace, const BoundProgram& bound) const {
  ASSIGN_OR_RETURN(BlockPtr out, workspace.Allocate(rows_.value(), bound.outputs.size()));
  std::vector<uint64_t*> all(bound.outputs.size());
  for (size_t i = 0; i < all.size(); ++i) all[i] = out->words()[i];
  RETURN_IF_ERROR(Submit(workspace, bound, std::move(all)));
  return out;
}

}  // namespace spillway
