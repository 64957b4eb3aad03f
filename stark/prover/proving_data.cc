#include "stark/prover/proving_data.h"

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "stark/air/builder.h"
#include "stark/prover/matrix.h"
#include "stark/prover/merkle_tree.h"
#include "stark/strategy/lookup_index.h"
#include "stark/tiles/trace_tiles.h"
#include "util/parallel.h"
#include "util/status_macros.h"

namespace spillway {
namespace {

constexpr uint64_t kMinStoredPeriod = 1024;
constexpr size_t kLowMemoryInputCount = 11;

absl::StatusOr<Commitment> CommitPreprocessed(const KeyData& key, const std::vector<Words>& columns,
                                              Workspace& workspace) {
  if (columns.empty()) return Commitment();
  ColumnRefs refs;
  for (const Words& column : columns) refs.push_back(DefineBorrowed(workspace.store(), column));
  Matrix matrix(PowerOfTwo::AtLeast(columns.front().size()), key.blowup());
  matrix.Append(workspace.store(), refs);
  return MerkleTree(workspace.store(), key.hash(), {{matrix.rows, matrix.cosets}})
      .Commit(workspace);
}

ProvingTable MakeTable(const KeyData& key, uint32_t id, TableData data) {
  const TableSpec& spec = key.air.tables[id];
  ProvingTable table = {
      .preprocessed = std::move(data.preprocessed),
      .rows_together = data.rows_together,
      .composition = BuildCompositionPrograms(key, id),
      .low_memory_composition = BuildCompositionPrograms(key, id, kLowMemoryInputCount),
      .aux = BuildAuxPrograms(key, id)};
  for (const PeriodicColumn& column : spec.periodic) {
    Words& values = table.periodic.emplace_back();
    while (values.size() < kMinStoredPeriod) {
      values.append_range(column.values);
    }
  }
  for (const Interaction& interaction : spec.interactions) {
    if (key.is_lookup_bus[interaction.bus] && spec.presence != Presence::kLookup &&
        !table.lookup_keys.contains(interaction.bus)) {
      table.lookup_keys[interaction.bus] = BuildKeyPrograms(key, id, interaction.bus);
    }
  }
  return table;
}

// A repeated tuple is counted on its first row. Empty if two different tuples share a key.
std::optional<Words> MakeIndex(const TableSpec& spec, const ProvingTable& table,
                               const Interaction& answer, Fp ratio) {
  const PowerOfTwo slots = PowerOfTwo::AtLeast(2 * spec.fixed_rows);
  Words entries(2 * slots.value(), LookupIndex::kAbsent);
  const LookupIndex index = {entries.data(), slots};
  const auto cell = [&](size_t j, uint64_t row) {
    return Fp(table.preprocessed[spec.nodes[answer.tuple[j]].a][row]);
  };
  for (uint64_t row = 0; row < spec.fixed_rows; ++row) {
    const Fp key =
        ComputeTupleKey(ratio, answer.tuple.size(), [&](size_t j) { return cell(j, row); });
    uint64_t* const entry = &entries[2 * index.SlotOf(key.value())];
    entry[0] = key.value();
    entry[1] = std::min(entry[1], row);
    for (size_t j = 0; j < answer.tuple.size(); ++j) {
      if (cell(j, row) != cell(j, entry[1])) return std::nullopt;
    }
  }
  return entries;
}

bool IndexLookupTables(ProvingData& data) {
  const AirSpec& air = data.key().air;
  data.lookup_indices.resize(air.buses.size());
  for (size_t id = 0; id < air.tables.size(); ++id) {
    if (air.tables[id].presence != Presence::kLookup) continue;
    for (const Interaction& answer : air.tables[id].interactions) {
      std::optional<Words> index =
          MakeIndex(air.tables[id], data.tables[id], answer, data.key_ratio);
      if (!index.has_value()) return false;
      data.lookup_indices[answer.bus] = *std::move(index);
    }
  }
  return true;
}

}  // namespace

absl::StatusOr<ProvingData> ProvingData::Make(const Air& air, const Parameters& parameters,
                                              Workspace& host) {
  ASSIGN_OR_RETURN(BuiltAir built, air.builder().Build());
  ASSIGN_OR_RETURN(KeyData key, KeyData::Derive(parameters, std::move(built.spec)));
  std::vector<ProvingTable> tables(key.air.tables.size());
  ParallelTasks(tables.size(), [&](uint64_t /*worker*/, uint64_t id) {
    tables[id] = MakeTable(key, id, std::move(built.data[id]));
  });
  std::vector<Commitment> commitments;
  for (const ProvingTable& table : tables) {
    ASSIGN_OR_RETURN(commitments.emplace_back(), CommitPreprocessed(key, table.preprocessed, host));
  }
  key.SetPreprocessed(std::move(commitments));

  // The digest is pseudorandom, so key collisions, which need another ratio, are very unlikely.
  const Fp ratio(key.digest[0]);
  ProvingData data = {VerifyingKey(std::make_shared<const KeyData>(std::move(key))),
                      std::move(tables), ratio};
  while (!IndexLookupTables(data)) data.key_ratio = data.key_ratio + Fp(1);
  return data;
}

std::vector<std::shared_ptr<const Program>> ProvingData::AllPrograms() const {
  std::vector<std::shared_ptr<const Program>> all;
  const auto add = [&all](const Programs& programs) {
    for (const BoundProgram& bound : programs) all.push_back(bound.program);
  };
  for (const ProvingTable& table : tables) {
    add(table.composition);
    add(table.aux);
    for (const auto& [bus, programs] : table.lookup_keys) add(programs);
  }
  return all;
}

}  // namespace spillway
