// Proves all shards of a statement, with one shard in memory at a time.
//
// All shards share the bus challenges, so all commit to their main columns before any continues.
// Only the last shard is still in memory then; the others are reloaded and extended again.

#ifndef SPILLWAY_STARK_PROVER_SHARDS_H_
#define SPILLWAY_STARK_PROVER_SHARDS_H_

#include "absl/status/statusor.h"
#include "spillway/prover.h"
#include "stark/prover/proving_data.h"
#include "stark/prover/step_runner.h"
#include "stark/tiles/tile.h"

namespace spillway {

// Sets the report's committed_cells and security_bits.
absl::StatusOr<Proof> ProveInShards(const ProvingData& data, ShardSource& source,
                                    const Ranks& ranks, TileStore& store, StepRunner& runner,
                                    Report& report);

}  // namespace spillway

#endif  // SPILLWAY_STARK_PROVER_SHARDS_H_
