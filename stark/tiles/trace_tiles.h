// Tiles for memory that the prover borrows: the caller's traces, and the key's columns.
#ifndef SPILLWAY_STARK_TILES_TRACE_TILES_H_
#define SPILLWAY_STARK_TILES_TRACE_TILES_H_

#include <cstdint>
#include <span>
#include <vector>

#include "lde/domain.h"
#include "spillway/trace.h"
#include "stark/tiles/tile.h"

namespace spillway {

// The rows of a trace that one instance holds, followed by zeros up to its height.
struct TraceSlice {
  uint64_t first_row = 0;
  uint64_t rows = 0;
  PowerOfTwo height;
};

// Returns the columns of each of `slices`. `trace` must be validated and must outlive the tiles,
// which use its columns in place where possible.
std::vector<ColumnRefs> DefineTrace(TileStore& store, const Trace::Sources& trace,
                                    std::span<const TraceSlice> slices);

// Defines one column backed by `words`, which is host memory and must outlive the tile.
ColumnRef DefineBorrowed(TileStore& store, std::span<const uint64_t> words);

}  // namespace spillway

#endif  // SPILLWAY_STARK_TILES_TRACE_TILES_H_
