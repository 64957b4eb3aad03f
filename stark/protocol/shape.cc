#include "stark/protocol/shape.h"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "stark/air/table_error.h"
#include "stark/protocol/row_operations.h"
#include "util/status_macros.h"

namespace spillway {
namespace {

TreeShape BuildTreeShape(const KeyData& key, const ShardShape& shape, Range TableLayout::* round) {
  TreeShape tree;
  for (const PowerOfTwo rows : shape.heights) {
    TreeLevel level = {rows};
    for (uint32_t i = 0; i < shape.instances.size(); ++i) {
      const Range columns = key.layouts[shape.instances[i].table].*round;
      if (shape.instances[i].rows != rows || columns.size() == 0) continue;
      level.segments.push_back({i, columns});
      level.width += columns.size();
    }
    if (level.width > 0) tree.push_back(std::move(level));
  }
  return tree;
}

}  // namespace

absl::Status CheckHeight(const KeyData& key, const Instance& instance) {
  const TableSpec& table = key.air.tables[instance.table];
  const uint64_t rows = instance.rows.value();
  if (table.fixed_rows != 0 && rows != table.fixed_rows) {
    return TableError(table, "instance has ", rows, " rows, expected the set height ",
                      table.fixed_rows);
  }
  if (const PowerOfTwo min_height = key.layouts[instance.table].min_rows;
      instance.rows < min_height) {
    return TableError(table, "instance has ", rows, " rows, fewer than its period of ",
                      min_height.value());
  }
  return absl::OkStatus();
}

absl::Status CheckShard(const KeyData& key, const std::vector<Instance>& shard) {
  uint64_t width = 0;
  for (size_t i = 0; i < shard.size(); ++i) {
    RETURN_IF_ERROR(CheckHeight(key, shard[i]));
    width += key.layouts[shard[i].table].committed_width();
    if (i == 0 || shard[i - 1].table < shard[i].table) continue;
    const TableSpec& table = key.air.tables[shard[i].table];
    if (shard[i - 1].table > shard[i].table || table.presence != Presence::kSplit) {
      return TableError(table, "instance ", i, " is repeated or out of order within its shard");
    }
  }
  if (shard.size() > kMaxInstances || width > kMaxShardWidth) {
    return absl::InvalidArgumentError(
        absl::StrFormat("a shard has %d instances and %d columns; the limits are %d and %d",
                        shard.size(), width, kMaxInstances, kMaxShardWidth));
  }
  return absl::OkStatus();
}

ShardShape::ShardShape(const KeyData& key, std::vector<Instance> shard_instances)
    : instances(std::move(shard_instances)) {
  for (const Instance& instance : instances) heights.push_back(instance.rows);
  std::ranges::sort(heights, std::greater());
  heights.erase(std::unique(heights.begin(), heights.end()), heights.end());

  for (const auto round : {&TableLayout::main, &TableLayout::aux, &TableLayout::quotient}) {
    trees.push_back(BuildTreeShape(key, *this, round));
  }
  for (uint32_t i = 0; i < instances.size(); ++i) {
    const Range columns = key.layouts[instances[i].table].preprocessed;
    if (columns.size() > 0) trees.push_back({{instances[i].rows, columns.size(), {{i, columns}}}});
  }

  // Every table height is a FRI layer size, so each table is checked at its own degree bound.
  final_rows = std::min(heights.back(), kMaxFinalRows);
  std::vector<PowerOfTwo> stops = heights;
  stops.push_back(final_rows);
  PowerOfTwo rows = heights.front();
  for (const PowerOfTwo stop : stops) {
    for (; rows > stop; rows = fri_layers.back().folded_rows()) {
      fri_layers.push_back({rows, std::min(rows / stop, PowerOfTwo::FromLog(kMaxFoldLog))});
    }
  }
}

std::vector<ColumnId> ShardShape::ListColumnsAtHeight(PowerOfTwo rows) const {
  std::vector<ColumnId> ids;
  for (const TreeShape& tree : trees) {
    const auto level = std::ranges::find(tree, rows, &TreeLevel::rows);
    if (level == tree.end()) continue;
    for (const auto& [instance, columns] : level->segments) {
      for (uint32_t c = columns.begin; c < columns.end; ++c) ids.push_back({instance, c});
    }
  }
  return ids;
}

Words EncodeInstances(std::span<const Instance> instances) {
  Words words = {instances.size()};
  for (const auto& [table, height] : instances) {
    words.insert(words.end(), {table, static_cast<uint64_t>(height.log())});
  }
  return words;
}

WordSpan GetEncodedInstances(WordSpan words) { return words.first(1 + 2 * words.front()); }

absl::StatusOr<std::vector<Instance>> DecodeInstances(const KeyData& key, WordReader& reader) {
  ASSIGN_OR_RETURN(const uint64_t count, reader.TakeNumber(1, kMaxInstances, "instance count"));
  std::vector<Instance> instances(count);
  for (Instance& instance : instances) {
    ASSIGN_OR_RETURN(instance.table,
                     reader.TakeNumber(0, key.air.tables.size() - 1, "table index"));
    ASSIGN_OR_RETURN(const uint64_t log, reader.TakeNumber(0, kMaxLogRows, "log2 height"));
    instance.rows = PowerOfTwo::FromLog(static_cast<int>(log));
  }
  return instances;
}

absl::Status CheckStatement(const KeyData& key, const Statement& statement) {
  if (statement.public_values.size() != key.air.publics.size()) {
    return absl::InvalidArgumentError(
        absl::StrFormat("the statement has %d public values, and the AIR takes %d",
                        statement.public_values.size(), key.air.publics.size()));
  }
  for (size_t i = 0; i < key.air.publics.size(); ++i) {
    if (statement.public_values[i] < kModulus) continue;
    return absl::InvalidArgumentError(absl::StrFormat(
        R"(public value "%s": %d is not below p)", key.air.publics[i], statement.public_values[i]));
  }
  uint64_t words = statement.public_values.size() + 1;
  for (size_t i = 0; i < statement.messages.size(); ++i) {
    const BusMessage& message = statement.messages[i];
    const auto make_error = [i](const auto&... parts) {
      return absl::InvalidArgumentError(absl::StrCat("the statement's message ", i, " ", parts...));
    };
    if (message.bus.id >= key.air.buses.size())
      return make_error("names no bus of this AIR: bus id is ", message.bus.id, ", bus count is ",
                        key.air.buses.size());
    const BusSpec& bus = key.air.buses[message.bus.id];
    if (key.is_lookup_bus[message.bus.id])
      return make_error("is on bus \"", bus.name, "\", which has a lookup table");
    if (message.tuple.size() != bus.width) {
      return make_error("is not as wide as its bus \"", bus.name, "\": expected ", bus.width,
                        " values, got ", message.tuple.size());
    }
    if (const uint64_t max_value = std::ranges::max(message.tuple); max_value >= kModulus)
      return make_error("has a value not below p: ", max_value);
    words += 2 + message.tuple.size();
    if (words > kMaxWords) return make_error("exceeds the statement's limit of 2^30 words");
  }
  return absl::OkStatus();
}

absl::Status CheckShardCount(uint64_t shard_count) {
  if (shard_count <= kMaxShards) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrFormat("there are more than %d shards, the most that a proof can have", kMaxShards));
}

absl::Status CheckInstances(const KeyData& key, const Statement& statement,
                            std::span<const std::vector<Instance>> shards) {
  RETURN_IF_ERROR(CheckShardCount(shards.size()));
  std::vector<uint64_t> counts(key.air.tables.size());
  std::vector<__uint128_t> rows(key.air.tables.size());
  for (const std::vector<Instance>& shard : shards) {
    RETURN_IF_ERROR(CheckShard(key, shard));
    for (const Instance& instance : shard) {
      ++counts[instance.table];
      rows[instance.table] += instance.rows.value();
    }
  }

  __uint128_t total_multiplicity = 0;
  for (const BusMessage& message : statement.messages) {
    total_multiplicity += std::abs(int64_t{message.multiplicity});
  }
  for (size_t t = 0; t < counts.size(); ++t) {
    const TableSpec& table = key.air.tables[t];
    if (table.presence == Presence::kRequired && counts[t] == 0) {
      return TableError(table, "required table has no rows");
    }
    if (table.presence <= Presence::kRequired && counts[t] > 1) {
      return TableError(table, "has rows in ", counts[t],
                        " shards, expected 1; call AllowSplitting to allow more");
    }
    for (const Interaction& interaction : table.interactions)
      total_multiplicity += rows[t] * interaction.bound;
  }
  if (total_multiplicity >= kModulus) {
    return absl::InvalidArgumentError(
        "the multiplicities' bounds add up to p or more, so a bus could balance by overflow");
  }
  return absl::OkStatus();
}

}  // namespace spillway
