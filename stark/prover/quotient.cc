#include "stark/prover/quotient.h"

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "stark/prover/table_rows.h"
#include "util/status_macros.h"

namespace spillway {
namespace {

struct Quotient {
  // The default programs, unless the inputs of one would exceed a third of the workspace's
  // capacity.
  const Programs& ChoosePrograms(const Workspace& workspace) const {
    constexpr uint64_t kMemoryShare = 3;
    const ProvingTable& table = data.tables[instance.table];
    const uint64_t column_bytes = (instance.rows * matrix.blowup).value() * sizeof(uint64_t);
    const auto fits = [&](const BoundProgram& program) {
      return program.inputs.size() * column_bytes <= workspace.capacity() / kMemoryShare;
    };
    return std::ranges::all_of(table.composition, fits) ? table.composition
                                                        : table.low_memory_composition;
  }

  // Computes `count` parts from `first`, whose cosets are either all in the LDE or all outside it.
  absl::Status FillParts(Workspace& workspace, uint64_t first, uint64_t count,
                         WordColumns out) const {
    TileStore& store = workspace.store();
    const PowerOfTwo rows = instance.rows;
    const std::vector<Fp> shifts = CosetShifts(rows, matrix.blowup, first, count);
    const std::vector<ColumnRefs> cosets =
        first == 0 ? matrix.cosets : DefineExtension(store, rows, matrix.trace, shifts);
    std::vector<TableRows> tables;
    for (uint64_t j = 0; j < count; ++j) {
      ParameterValues scaled = values;
      scaled.Set(ParameterSlots::kScale, Inverse(Pow(shifts[j], rows.value()) - Fp(1)));
      tables.emplace_back(store, data, instance, shifts[j], cosets[j], std::move(scaled));
    }

    const bool has_groups = data.key().layouts[instance.table].groups.size() > 1;
    const uint64_t width = has_groups ? kCompositionOutputs : kExtensionDegree;
    ASSIGN_OR_RETURN(const BlockPtr sums, workspace.Allocate(rows.value(), width * count));
    RETURN_IF_ERROR(workspace.Zero(*sums));
    for (const BoundProgram& program : ChoosePrograms(workspace)) {
      for (uint64_t j = 0; j < count; ++j) {
        RETURN_IF_ERROR(tables[j].Run(workspace, program, sums->words().FromColumn(width * j)));
      }
    }

    // Treated as values on H, a coset's values interpolate P(shift X). Evaluate it on H / shift.
    for (uint64_t j = 0; j < count; ++j) {
      const WordColumns sum = sums->words().FromColumn(width * j);
      RETURN_IF_ERROR(workspace.Submit(Extend{rows,
                                              {{sum[0]}, {sum[1]}, {sum[2]}},
                                              {Inverse(shifts[j])},
                                              out.FromColumn(kExtensionDegree * (first + j))}));
    }
    return absl::OkStatus();
  }

  absl::Status operator()(Workspace& workspace, const Block& out) const {
    const uint64_t parts = out.columns.size() / kExtensionDegree;
    const uint64_t step = matrix.blowup.value();
    for (uint64_t first = 0; first < parts; first += step) {
      RETURN_IF_ERROR(FillParts(workspace, first, std::min(step, parts - first), out.words()));
    }
    return absl::OkStatus();
  }

  const ProvingData& data;
  Instance instance;
  Matrix matrix;
  ParameterValues values;
};

}  // namespace

TilePtr DefineQuotient(TileStore& store, const ProvingData& data, const Instance& instance,
                       const Matrix& matrix, const ParameterValues& values) {
  return store.Define(instance.rows.value(), data.key().layouts[instance.table].quotient.size(),
                      Origin::kComputation, Quotient{data, instance, matrix, values});
}

}  // namespace spillway
