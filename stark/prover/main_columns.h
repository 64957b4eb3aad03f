#ifndef SPILLWAY_STARK_PROVER_MAIN_COLUMNS_H_
#define SPILLWAY_STARK_PROVER_MAIN_COLUMNS_H_

#include <vector>

#include "spillway/verifier.h"
#include "stark/prover/plan.h"
#include "stark/prover/proving_data.h"
#include "stark/tiles/tile.h"

namespace spillway {

// Returns the preprocessed and then the main columns of each instance of `shard`. They come from
// the key, the caller's traces and the lookup counts. Lookups are counted per shard, so that shards
// are independent.
std::vector<ColumnRefs> DefineMainColumns(TileStore& store, const ProvingData& data,
                                          const Statement& statement, const ShardPlan& shard);

}  // namespace spillway

#endif  // SPILLWAY_STARK_PROVER_MAIN_COLUMNS_H_
