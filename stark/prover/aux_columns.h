// R1: an instance's LogUp columns; see stark/air/logup.h.
#ifndef SPILLWAY_STARK_PROVER_AUX_COLUMNS_H_
#define SPILLWAY_STARK_PROVER_AUX_COLUMNS_H_

#include "stark/compiler/program_parameters.h"
#include "stark/protocol/shape.h"
#include "stark/prover/matrix.h"
#include "stark/prover/proving_data.h"
#include "stark/tiles/tile.h"

namespace spillway {

struct AuxColumns {
  ColumnRefs columns;
  ColumnRefs total;  // row 0 of these is the sum of all the instance's fractions
};

// The result is empty for a table with no interactions. `values` must hold the bus challenges.
AuxColumns DefineAuxColumns(TileStore& store, const ProvingData& data, const Instance& instance,
                            const Matrix& matrix, const ParameterValues& values);

}  // namespace spillway

#endif  // SPILLWAY_STARK_PROVER_AUX_COLUMNS_H_
