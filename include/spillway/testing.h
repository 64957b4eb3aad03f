// Tools for testing an AIR. A valid trace shows that the constraints are not too strong; these look
// for cells that are underconstrained.
#ifndef SPILLWAY_TESTING_H_
#define SPILLWAY_TESTING_H_

#include <cstdint>
#include <ostream>
#include <string>
#include <vector>

#include "spillway/air.h"
#include "spillway/status.h"
#include "spillway/trace.h"
#include "spillway/verifier.h"

namespace spillway {

// A cell that a prover can change, alone or with `linked_cells`, and still have its proof accepted.
struct FreeCell {
  std::string table;
  std::string column;
  uint64_t row = 0;
  uint64_t value = 0;        // the value in the trace
  uint64_t other_value = 0;  // another value that is accepted
  // The cells that must change with this one to keep the buses balanced: the other ends of a value
  // that is both sent and received. Empty if this cell can change alone.
  std::vector<FreeCell> linked_cells;
};

// table "cpu", column "carry", row 7: 1 can be 0
std::ostream& operator<<(std::ostream& out, const FreeCell& cell);

struct FreeCellOptions {
  // The number of rows to examine in each table. A taller table is sampled: its first and last
  // rows, and a deterministic pseudorandom subset of the others. Time grows linearly with it.
  uint64_t rows_per_table = 1024;
};

// Changes each sampled cell of valid traces (by 1, by -1 and to 0) and returns, by table, row and
// column, those for which some change keeps every constraint true, every lookup in its table and
// every other bus balanced. Each should be on an allowlist of your own, with a reason.
//
// If a change alters a message, the search applies the same difference to a cell of the matching
// send or receive, in any row of any table of `traces`, and repeats that for the messages which
// this alters. It stops at 32 changed cells or 128 attempts. To do so it reads every row once.
//
// An empty result does not show that the AIR is sound. The search does not find cells that a
// constraint ties to each other, linked changes to multiplicities, values whose other end is in
// another shard or in padding, or values that are free only for other differences.
//
// It does not check that buses balance, so `traces` can be one shard of many. Traces are generated
// or in host memory, and only the statement's public values are read. Returns kFailedPrecondition
// if a sampled row violates a constraint or a lookup.
absl::StatusOr<std::vector<FreeCell>> FindFreeCells(const Air& air, const Shard& traces,
                                                    const Statement& statement,
                                                    const FreeCellOptions& options = {});

}  // namespace spillway

#endif  // SPILLWAY_TESTING_H_
