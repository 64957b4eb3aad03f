#include "stark/prover/aux_columns.h"

#include <memory>
#include <span>
#include <vector>

#include "stark/prover/table_rows.h"
#include "util/status_macros.h"

namespace spillway {
namespace {

// Computes a tile: the group columns of `programs`, then a cubic column with the sum of their
// fractions. The last tile adds `earlier_sums` to that column and turns it into the running sum.
struct AuxTileFunction {
  absl::Status operator()(Workspace& workspace, const Block& out) const {
    const uint64_t rows = table->rows().value();
    const WordColumns sum = out.words().FromColumn(out.columns.size() - kExtensionDegree);
    RETURN_IF_ERROR(
        workspace.Submit(Clear{sum.data, kExtensionDegree * sum.stride * sizeof(uint64_t)}));
    for (const BoundProgram& program : programs) {
      std::vector<uint64_t*> outputs;
      outputs.reserve(program.outputs.size());
      for (const uint32_t column : program.outputs) {
        outputs.push_back(column < running_sum_index ? out.words()[column - first]
                                                     : sum[column - running_sum_index]);
      }
      RETURN_IF_ERROR(table->Submit(workspace, program, std::move(outputs)));
    }
    if (!is_last) return absl::OkStatus();
    const Fp one(1);
    const std::vector<Fp3> basis = {{one, {}, {}}, {{}, one, {}}, {{}, {}, one}};
    for (const ColumnRefs& earlier : earlier_sums) {
      ASSIGN_OR_RETURN(const Lease lease, workspace.Read(earlier));
      RETURN_IF_ERROR(workspace.Submit(Combine{rows, lease.columns, basis, sum}));
    }
    return workspace.Submit(RunningSum{table->rows(), sum, sum.data + rows});
  }

  std::shared_ptr<const TableRows> table;
  uint32_t running_sum_index;  // the running sum's index among the auxiliary columns
  uint32_t first = 0;          // the index of this tile's first auxiliary column
  std::span<const BoundProgram> programs;
  bool is_last = false;
  std::vector<ColumnRefs> earlier_sums;
};

}  // namespace

AuxColumns DefineAuxColumns(TileStore& store, const ProvingData& data, const Instance& instance,
                            const Matrix& matrix, const ParameterValues& values) {
  const Programs& programs = data.tables[instance.table].aux;
  if (programs.empty()) return {};
  const uint64_t rows = instance.rows.value();
  const auto table =
      std::make_shared<const TableRows>(store, data, instance, Fp(1), matrix.trace, values);
  const uint32_t running_sum_index =
      data.key().layouts[instance.table].aux.size() - kExtensionDegree;

  AuxColumns aux;
  std::vector<ColumnRefs> sums;
  for (size_t begin = 0, end = 0; end < programs.size(); begin = end) {
    uint32_t width = 0;
    while (end < programs.size() && width < store.GetTileWidth(rows)) {
      width += programs[end++].outputs.size() - kExtensionDegree;
    }
    AuxTileFunction compute = {table, running_sum_index, static_cast<uint32_t>(aux.columns.size()),
                               std::span(programs).subspan(begin, end - begin),
                               end == programs.size()};
    if (compute.is_last) compute.earlier_sums = sums;
    const ColumnRefs columns =
        GetColumns(store.Define(rows + kExtensionDegree, width + kExtensionDegree,
                                Origin::kComputation, std::move(compute)));
    aux.columns.insert(aux.columns.end(), columns.begin(), columns.begin() + width);
    sums.emplace_back(columns.begin() + width, columns.end());
  }
  aux.columns.append_range(sums.back());
  // The total is stored after the last row of the running sum's first column.
  const ColumnRef& first = sums.back().front();
  for (uint64_t k = 0; k < kExtensionDegree; ++k) {
    aux.total.push_back({first.tile, first.index, rows + k});
  }
  return aux;
}

}  // namespace spillway
