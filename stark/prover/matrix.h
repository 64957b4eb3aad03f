// Columns of one height, with their LDE.
#ifndef SPILLWAY_STARK_PROVER_MATRIX_H_
#define SPILLWAY_STARK_PROVER_MATRIX_H_

#include <cstdint>
#include <span>
#include <vector>

#include "lde/domain.h"
#include "spillway/field.h"
#include "stark/tiles/tile.h"

namespace spillway {

// The shifts of cosets [first, first + count).
std::vector<Fp> CosetShifts(PowerOfTwo rows, PowerOfTwo blowup, uint64_t first, uint64_t count);

// Defines the LDE of `columns` on each coset in `shifts`. Each tile holds a block of columns on all
// of these cosets, since they share one interpolation.
std::vector<ColumnRefs> DefineExtension(TileStore& store, PowerOfTwo rows,
                                        std::span<const ColumnRef> columns,
                                        const std::vector<Fp>& shifts);

struct Matrix {
  Matrix(PowerOfTwo height, PowerOfTwo lde_blowup)
      : rows(height), blowup(lde_blowup), cosets(blowup.value()) {}

  void Append(TileStore& store, const ColumnRefs& columns);

  PowerOfTwo rows;
  PowerOfTwo blowup;
  ColumnRefs trace;
  std::vector<ColumnRefs> cosets;
};

}  // namespace spillway

#endif  // SPILLWAY_STARK_PROVER_MATRIX_H_
