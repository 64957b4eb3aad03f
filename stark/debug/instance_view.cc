#include "stark/debug/instance_view.h"

#include <optional>

#include "absl/strings/str_cat.h"
#include "lde/polynomial.h"
#include "stark/prover/main_columns.h"
#include "stark/prover/plan.h"
#include "util/status_macros.h"

namespace spillway {

std::string FormatSigned(Fp value) {
  return (-value).value() - 1 < UINT32_MAX ? absl::StrCat("-", (-value).value())
                                           : absl::StrCat(value.value());
}

std::string InstanceView::GetRowName(uint64_t row) const {
  const uint64_t end = slice.first_row + slice.rows;
  return absl::StrCat(row < slice.rows ? absl::StrCat("row ", slice.first_row + row)
                                       : absl::StrCat("padding after row ", end - 1),
                      shard_suffix);
}

std::string InstanceView::GetColumnName(const Node& node) const {
  const std::string& name = node.kind == NodeKind::kMain           ? spec.main[node.a]
                            : node.kind == NodeKind::kPreprocessed ? spec.preprocessed[node.a]
                                                                   : spec.periodic[node.a].name;
  return node.on_next_row() ? "next " + name : name;
}

absl::StatusOr<std::vector<Fp>> InstanceView::EvaluateRow(Workspace& host, uint64_t row) const {
  absl::Status status;
  std::vector<Fp> values = EvaluateNodes<Fp>(spec, [&](const Node& node) {
    if (!node.is_column()) {
      return Fp(node.kind == NodeKind::kPublic ? statement.public_values[node.a] : node.a);
    }
    const ColumnRef& ref = rows.columns()[layout.GetColumnIndex(node)];
    const absl::StatusOr<Lease> lease = host.Read({&ref, 1});
    status.Update(lease.status());
    return lease.ok() ? Fp(lease->columns[0][(row + node.b) % ref.tile->rows]) : Fp();
  });
  RETURN_IF_ERROR(status);
  return values;
}

absl::Status ForEachInstance(const ProvingData& data, ShardSource& source, TileStore& store,
                             absl::FunctionRef<absl::Status(const InstanceView&)> visit) {
  const KeyData& key = data.key();
  Statement publics;
  publics.public_values = source.statement().public_values;
  const Fp3 challenge = {Fp(key.digest[1]), Fp(key.digest[2]), Fp(key.digest[3])};
  ASSIGN_OR_RETURN(const std::optional<Shard> second, LoadTraces(source, 1));
  for (uint32_t index = 0;; ++index) {
    ASSIGN_OR_RETURN(const std::optional<ShardPlan> shard, LoadShard(data, source, index));
    if (!shard) return absl::OkStatus();
    const std::vector<ColumnRefs> columns = DefineMainColumns(store, data, publics, *shard);
    const std::string suffix = second ? absl::StrCat(" of shard ", index) : "";
    auto next = columns.begin();
    for (const auto& [table, trace, slices] : shard->tables) {
      ParameterValues values(key, publics, data.key_ratio);
      values.Set(ParameterSlots::kScale, Fp(1));
      values.Set(values.slots().coefficients,
                 ComputePowers(challenge, key.layouts[table].constraint_count));
      for (const TraceSlice& slice : slices) {
        RETURN_IF_ERROR(
            visit({table, key.air.tables[table], key.layouts[table], publics, slice, suffix,
                   TableRows(store, data, {table, slice.height}, Fp(1), *next++, values)}));
      }
    }
  }
}

}  // namespace spillway
