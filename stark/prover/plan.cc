#include "stark/prover/plan.h"

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "absl/strings/str_format.h"
#include "lde/column.h"
#include "stark/strategy/status_tags.h"
#include "util/status_macros.h"

namespace spillway {
namespace {

// Also adds the tables that take no trace: a lookup table to every shard that uses it, and any
// other such table to the first shard.
absl::StatusOr<ShardPlan> PlanShard(const ProvingData& data, Shard traces, uint32_t index) {
  const AirSpec& air = data.key().air;
  RETURN_IF_ERROR(CheckTraceCount(air, traces));
  ShardPlan plan = {index, std::make_unique<const Shard>(std::move(traces))};
  const auto add_fixed = [&](uint32_t id) {
    const uint64_t rows = air.tables[id].fixed_rows;
    plan.tables.push_back({id, nullptr, {{0, rows, PowerOfTwo::AtLeast(rows)}}});
  };
  std::vector<bool> used(air.buses.size());
  auto trace = plan.traces->begin();
  for (uint32_t id = 0; id < air.tables.size(); ++id) {
    if (TakesTrace(air.tables[id])) {
      const Trace::Sources& sources = (trace++)->sources();
      ASSIGN_OR_RETURN(std::vector<TraceSlice> slices,
                       SliceTrace(air.tables[id], sources, data.tables[id].rows_together,
                                  data.key().layouts[id].min_rows));
      if (slices.empty()) continue;
      plan.tables.push_back({id, &sources, std::move(slices)});
    } else if (air.tables[id].presence != Presence::kLookup && index == 0) {
      add_fixed(id);
    } else {
      continue;
    }
    for (const Interaction& interaction : air.tables[id].interactions) used[interaction.bus] = true;
  }
  for (uint32_t id = 0; id < air.tables.size(); ++id) {
    const auto is_used = [&](const Interaction& interaction) { return used[interaction.bus]; };
    if (air.tables[id].presence == Presence::kLookup &&
        std::ranges::any_of(air.tables[id].interactions, is_used)) {
      add_fixed(id);
    }
  }
  std::ranges::sort(plan.tables, {}, &TablePlan::table);
  return plan;
}

}  // namespace

std::vector<Instance> ShardPlan::Instances() const {
  std::vector<Instance> instances;
  for (const TablePlan& table : tables) {
    for (const TraceSlice& slice : table.slices) instances.push_back({table.table, slice.height});
  }
  return instances;
}

absl::StatusOr<std::optional<Shard>> LoadTraces(ShardSource& source, uint32_t index) {
  absl::StatusOr<std::optional<Shard>> traces = source.Load(index);
  return traces.ok() ? std::move(traces) : AddTag(traces.status(), kCallerErrorTag);
}

absl::StatusOr<std::optional<ShardPlan>> LoadShard(const ProvingData& data, ShardSource& source,
                                                   uint32_t index) {
  ASSIGN_OR_RETURN(std::optional<Shard> traces, LoadTraces(source, index));
  if (!traces) return std::nullopt;
  RETURN_IF_ERROR(CheckShardCount(uint64_t{index} + 1));
  ASSIGN_OR_RETURN(ShardPlan plan, PlanShard(data, *std::move(traces), index));
  RETURN_IF_ERROR(CheckShard(data.key(), plan.Instances()));
  return plan;
}

}  // namespace spillway
