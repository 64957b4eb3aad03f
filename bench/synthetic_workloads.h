// Statements that resemble what users prove, over random cells that any thread can fill.
#ifndef SPILLWAY_BENCH_SYNTHETIC_WORKLOADS_H_
#define SPILLWAY_BENCH_SYNTHETIC_WORKLOADS_H_

#include "harness/workloads/workload.h"
#include "spillway/row_generator.h"

namespace spillway {

// A table of 2^log_rows x 64 cells in host memory, of which every fourth is the product of the
// three before it.
harness::AirWorkloadOrError MakeProducts(int log_rows, CellType type, bool row_major);

// The rest copy their traces to the device, if there is one.

// Forty such tables: 8 to 36 columns, and 2^8 to 2^14 rows.
harness::AirWorkloadOrError MakeSmallTables();

// 2^log_rows x 64 cells, each of which is looked up in a table of the 16-bit numbers.
harness::AirWorkloadOrError MakeRangeChecks(int log_rows);

// 2^log_rows x 64 cells, of which every second is the seventh power of the one before it.
harness::AirWorkloadOrError MakeSeventhPowers(int log_rows);

// Random strings of one to nine blocks, whose mean length is that of a mainnet witness. Their
// traces are generated during the prove.
harness::AirWorkloadOrError MakePreimages(int permutation_count);

}  // namespace spillway

#endif  // SPILLWAY_BENCH_SYNTHETIC_WORKLOADS_H_
