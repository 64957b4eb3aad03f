// The input columns and parameters of an instance's programs, on H or on one coset.
#ifndef SPILLWAY_STARK_PROVER_TABLE_ROWS_H_
#define SPILLWAY_STARK_PROVER_TABLE_ROWS_H_

#include <cstdint>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "lde/column.h"
#include "stark/compiler/program_builder.h"
#include "stark/compiler/program_parameters.h"
#include "stark/protocol/shape.h"
#include "stark/prover/proving_data.h"
#include "stark/tiles/tile.h"
#include "stark/tiles/workspace.h"

namespace spillway {

class TableRows {
 public:
  // `committed` holds the instance's leading columns, evaluated on the coset `shift` H. The
  // constructor appends the periodic columns and the selectors.
  TableRows(TileStore& store, const ProvingData& data, const Instance& instance, Fp shift,
            ColumnRefs committed, ParameterValues values);

  PowerOfTwo rows() const { return rows_; }
  const ColumnRefs& columns() const { return columns_; }

  // The program's output i is outputs[i], which it may also read.
  absl::Status Run(Workspace& workspace, const BoundProgram& bound, WordColumns outputs) const;
  // Like Run, but `outputs` is in the order of `bound.outputs`.
  absl::Status Submit(Workspace& workspace, const BoundProgram& bound,
                      std::vector<uint64_t*> outputs, WordColumns earlier_outputs = {}) const;

  // Like Run, but allocates and returns one column for each element of `bound.outputs`.
  absl::StatusOr<BlockPtr> Run(Workspace& workspace, const BoundProgram& bound) const;

 private:
  PowerOfTwo rows_;
  ColumnRefs columns_;
  ParameterValues values_;
};

}  // namespace spillway

#endif  // SPILLWAY_STARK_PROVER_TABLE_ROWS_H_
