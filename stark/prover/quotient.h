// R2: an instance's combined constraints, divided by x^n - 1 and split into parts.
//
// A table of degree d has d - 1 parts. Part j is the polynomial of degree below n that agrees with
// the quotient on coset j, so each coset is evaluated on its own.
#ifndef SPILLWAY_STARK_PROVER_QUOTIENT_H_
#define SPILLWAY_STARK_PROVER_QUOTIENT_H_

#include "stark/compiler/program_parameters.h"
#include "stark/protocol/shape.h"
#include "stark/prover/matrix.h"
#include "stark/prover/proving_data.h"
#include "stark/tiles/tile.h"

namespace spillway {

// Defines the parts' values on H, so that they are committed and opened like any other columns.
// `values` must hold every parameter except kScale.
TilePtr DefineQuotient(TileStore& store, const ProvingData& data, const Instance& instance,
                       const Matrix& matrix, const ParameterValues& values);

}  // namespace spillway

#endif  // SPILLWAY_STARK_PROVER_QUOTIENT_H_
