#include "stark/prover/main_columns.h"

#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

#include "stark/prover/table_rows.h"
#include "stark/strategy/lookup_index.h"
#include "stark/tiles/trace_tiles.h"
#include "util/status_macros.h"

namespace spillway {
namespace {

struct Sender {
  TableRows rows;
  const Programs* key_programs;
};

absl::Status CountTableLookups(const ColumnRef& entries, const std::vector<Sender>& senders,
                               Workspace& workspace, const Block& out) {
  RETURN_IF_ERROR(workspace.Zero(out));
  ASSIGN_OR_RETURN(const Lease lease, workspace.Read({&entries, 1}));
  const LookupIndex index = {lease.words()[0], PowerOfTwo::AtLeast(entries.tile->rows / 2)};
  for (const Sender& sender : senders) {
    for (const BoundProgram& program : *sender.key_programs) {
      ASSIGN_OR_RETURN(const BlockPtr pairs, sender.rows.Run(workspace, program));
      const auto lookup_count = static_cast<uint32_t>(pairs->columns.size() / 2);
      RETURN_IF_ERROR(workspace.Submit(CountLookups{sender.rows.rows().value(), lookup_count,
                                                    pairs->words(), index, out.words().data}));
    }
  }
  return absl::OkStatus();
}

}  // namespace

std::vector<ColumnRefs> DefineMainColumns(TileStore& store, const ProvingData& data,
                                          const Statement& statement, const ShardPlan& shard) {
  const std::vector<Instance> instances = shard.Instances();
  std::vector<ColumnRefs> columns;
  for (const TablePlan& table : shard.tables) {
    ColumnRefs preprocessed;
    for (const Words& column : data.tables[table.table].preprocessed) {
      preprocessed.push_back(DefineBorrowed(store, column));
    }
    const std::vector<ColumnRefs> main = table.trace != nullptr
                                             ? DefineTrace(store, *table.trace, table.slices)
                                             : std::vector<ColumnRefs>(1);
    for (const ColumnRefs& slice : main) {
      columns.push_back(preprocessed);
      columns.back().insert(columns.back().end(), slice.begin(), slice.end());
    }
  }

  const ParameterValues values(data.key(), statement, data.key_ratio);
  for (size_t i = 0; i < instances.size(); ++i) {
    const TableSpec& table = data.key().air.tables[instances[i].table];
    if (table.presence != Presence::kLookup) continue;
    for (const Interaction& lookup : table.interactions) {
      std::vector<Sender> senders;
      for (size_t j = 0; j < instances.size(); ++j) {
        const auto& by_bus = data.tables[instances[j].table].lookup_keys;
        if (const auto programs = by_bus.find(lookup.bus); programs != by_bus.end()) {
          senders.push_back(
              {{store, data, instances[j], Fp(1), columns[j], values}, &programs->second});
        }
      }
      const ColumnRef entries = DefineBorrowed(store, data.lookup_indices[lookup.bus]);
      columns[i].push_back(
          {store.Define(table.fixed_rows, 1, Origin::kComputation,
                        std::bind_front(CountTableLookups, entries, std::move(senders)))});
    }
  }
  return columns;
}

}  // namespace spillway
