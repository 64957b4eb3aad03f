// Validates one table's trace and splits its rows into instances.
#ifndef SPILLWAY_STARK_PROVER_TRACE_SLICES_H_
#define SPILLWAY_STARK_PROVER_TRACE_SLICES_H_

#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "spillway/trace.h"
#include "stark/air/spec.h"
#include "stark/tiles/trace_tiles.h"

namespace spillway {

// Whether the caller supplies a trace for `table`.
bool TakesTrace(const TableSpec& table);

// Checks that `traces` has one trace for each table that takes one.
absl::Status CheckTraceCount(const AirSpec& air, const Shard& traces);

// Checks that the columns of `trace` are consistent, and returns its row count.
absl::StatusOr<uint64_t> CountRows(const Trace::Sources& trace);

// The instances of a table that allows splitting. `row_count` is a multiple of `rows_together`.
std::vector<TraceSlice> SplitRows(uint64_t row_count, uint64_t rows_together,
                                  PowerOfTwo min_height);

// One slice for each instance of `table`, or none if `trace` is empty. Fails if the trace's width
// or row count does not suit the table.
absl::StatusOr<std::vector<TraceSlice>> SliceTrace(const TableSpec& table,
                                                   const Trace::Sources& trace,
                                                   uint32_t rows_together, PowerOfTwo min_height);

}  // namespace spillway

#endif  // SPILLWAY_STARK_PROVER_TRACE_SLICES_H_
