// Read access to one instance for diagnostics, with the caller's row numbers and column names.

#ifndef SPILLWAY_STARK_DEBUG_INSTANCE_VIEW_H_
#define SPILLWAY_STARK_DEBUG_INSTANCE_VIEW_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "spillway/prover.h"
#include "stark/prover/table_rows.h"
#include "stark/tiles/trace_tiles.h"

namespace spillway {

// Formats p - k as "-k" for k < 2^32, and any other value as unsigned.
std::string FormatSigned(Fp value);

// One instance, on H.
struct InstanceView {
  // "row 5", or "padding after row 4", followed by the shard if there are several.
  std::string GetRowName(uint64_t row) const;
  std::string GetColumnName(const Node& node) const;
  // The value of every node of the table's graph.
  absl::StatusOr<std::vector<Fp>> EvaluateRow(Workspace& host, uint64_t row) const;

  uint32_t table;
  const TableSpec& spec;
  const TableLayout& layout;
  const Statement& statement;
  TraceSlice slice;
  std::string shard_suffix;
  TableRows rows;
};

// Visits every instance in order, with one shard loaded at a time, until `visit` returns an error.
absl::Status ForEachInstance(const ProvingData& data, ShardSource& source, TileStore& store,
                             absl::FunctionRef<absl::Status(const InstanceView&)> visit);

}  // namespace spillway

#endif  // SPILLWAY_STARK_DEBUG_INSTANCE_VIEW_H_
