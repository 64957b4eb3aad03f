// Loads a shard and lists its instances, including the tables that take no trace.
#ifndef SPILLWAY_STARK_PROVER_PLAN_H_
#define SPILLWAY_STARK_PROVER_PLAN_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "spillway/prover.h"
#include "spillway/trace.h"
#include "spillway/verifier.h"
#include "stark/protocol/shape.h"
#include "stark/prover/proving_data.h"
#include "stark/prover/trace_slices.h"
#include "stark/tiles/trace_tiles.h"

namespace spillway {

// One table's rows in one shard.
struct TablePlan {
  uint32_t table;
  const Trace::Sources* trace;     // null if the table takes no trace
  std::vector<TraceSlice> slices;  // one for each instance
};

struct ShardPlan {
  std::vector<Instance> Instances() const;

  uint32_t index;  // the shard's index in the ShardSource
  std::unique_ptr<const Shard> traces;
  std::vector<TablePlan> tables;  // empty for an empty shard, which the proof omits
};

// ShardSource::Load, with kCallerErrorTag on its error.
absl::StatusOr<std::optional<Shard>> LoadTraces(ShardSource& source, uint32_t index);

// Returns nullopt if `index` is past the last shard.
absl::StatusOr<std::optional<ShardPlan>> LoadShard(const ProvingData& data, ShardSource& source,
                                                   uint32_t index);

// A ShardSource over shards that are all in memory. The arguments must outlive this object.
class ListedShards final : public ShardSource {
 public:
  ListedShards(std::span<const Shard> shards, const Statement& statement)
      : shards_(shards), statement_(statement) {}

  absl::StatusOr<std::optional<Shard>> Load(uint64_t index) override {
    return index < shards_.size() ? std::optional(shards_[index]) : std::nullopt;
  }
  const Statement& statement() override { return statement_; }

 private:
  std::span<const Shard> shards_;
  const Statement& statement_;
};

}  // namespace spillway

#endif  // SPILLWAY_STARK_PROVER_PLAN_H_
