#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <ostream>
#include <random>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "absl/strings/str_format.h"
#include "spillway/testing.h"
#include "stark/air/builder.h"
#include "stark/air/table_error.h"
#include "stark/debug/linked_cells.h"
#include "stark/debug/table_probe.h"
#include "stark/protocol/key.h"
#include "stark/protocol/shape.h"
#include "stark/prover/trace_slices.h"
#include "util/exceptions.h"
#include "util/status_macros.h"

namespace spillway {
namespace {

// Pseudorandom, since a fixed stride could always select the same row of a repeating pattern.
std::set<uint64_t> SampleRows(uint64_t row_count, uint64_t sample_size) {
  std::set<uint64_t> sample = {0, row_count - 1};
  std::mt19937_64 random(row_count);
  for (uint64_t row = 0; sample.size() < std::min(row_count, sample_size); ++row) {
    sample.insert(row_count <= sample_size ? row : random() % row_count);
  }
  return sample;
}

// One probe for each table whose trace has rows.
absl::StatusOr<std::vector<TableProbe>> MakeProbes(const BuiltAir& air, const KeyData& key,
                                                   const Shard& traces,
                                                   const LookupTableHashes& lookup_hashes,
                                                   const Statement& statement) {
  RETURN_IF_ERROR(CheckTraceCount(air.spec, traces));
  std::vector<TableProbe> probes;
  auto next_trace = traces.begin();
  for (uint32_t id = 0; id < air.spec.tables.size(); ++id) {
    const TableSpec& table = air.spec.tables[id];
    if (!TakesTrace(table)) continue;
    const Trace::Sources& trace = (next_trace++)->sources();
    ASSIGN_OR_RETURN(
        std::vector<TraceSlice> slices,
        SliceTrace(table, trace, air.data[id].rows_together, key.layouts[id].min_rows));
    if (slices.empty()) continue;
    if (!trace.generator && trace.host.empty()) {
      return TableError(table, "FindFreeCells needs a generated trace or one in host memory");
    }
    RETURN_IF_ERROR(CheckHeight(key, {id, slices.front().height}));
    probes.emplace_back(air, id, trace, std::move(slices), lookup_hashes, statement.public_values);
  }
  return probes;
}

FreeCell MakeFreeCell(const AirSpec& air, const CellChange& change) {
  const TableSpec& table = air.tables[change.table];
  return {table.name, table.main[change.column], change.row, change.old_value.value(),
          change.new_value.value()};
}

using ValidChanges = std::vector<std::pair<CellChange, CellEffect>>;

// The changes to a cell of the current row (by 1, by -1 and to 0) that satisfy the constraints and
// the lookups. If one of them also keeps the buses balanced, it is the only result.
ValidChanges ListValidChanges(TableProbe& probe, uint32_t column) {
  const Fp value = probe.MakeChange(column, Fp()).old_value;
  ValidChanges changes;
  const std::array differences = {Fp(1), -Fp(1), -value};
  const bool is_zero_distinct = value != Fp() && value != Fp(1) && value != -Fp(1);
  for (const Fp difference : std::span(differences).first(is_zero_distinct ? 3 : 2)) {
    const CellChange change = probe.MakeChange(column, difference);
    std::optional<CellEffect> effect = probe.TryChange(change);
    if (!effect) continue;
    if (effect->is_balanced) return {{change, *effect}};
    changes.emplace_back(change, *std::move(effect));
  }
  return changes;
}

absl::Status SearchRow(const AirSpec& air, TableProbe& probe, uint64_t row,
                       LinkedCellSearch& search, std::vector<FreeCell>& free_cells) {
  if (const absl::Status status = probe.MoveTo(row); !status.ok()) {
    return absl::FailedPreconditionError(absl::StrFormat(
        R"(table "%s", row %d: %s)", probe.spec().name, row, std::string(status.message())));
  }
  // Collected first, because `search` changes the probe's current row.
  std::vector<ValidChanges> changes_by_column(probe.spec().main.size());
  for (uint32_t column = 0; column < changes_by_column.size(); ++column) {
    changes_by_column[column] = ListValidChanges(probe, column);
  }
  for (const ValidChanges& changes : changes_by_column) {
    for (const auto& [change, effect] : changes) {
      std::vector<CellChange> linked;
      if (!effect.is_balanced) {
        linked = search.Find(change, effect);
        if (linked.empty()) continue;
      }
      FreeCell& cell = free_cells.emplace_back(MakeFreeCell(air, change));
      for (const CellChange& other : linked) cell.linked_cells.push_back(MakeFreeCell(air, other));
      break;
    }
  }
  return absl::OkStatus();
}

void PrintChange(std::ostream& out, const FreeCell& cell) {
  out << absl::StreamFormat(R"(table "%s", column "%s", row %d: %d can be %d)", cell.table,
                            cell.column, cell.row, cell.value, cell.other_value);
}

}  // namespace

std::ostream& operator<<(std::ostream& out, const FreeCell& cell) {
  PrintChange(out, cell);
  for (const FreeCell& linked : cell.linked_cells) PrintChange(out << "; together with ", linked);
  return out;
}

absl::StatusOr<std::vector<FreeCell>> FindFreeCells(const Air& air, const Shard& traces,
                                                    const Statement& statement,
                                                    const FreeCellOptions& options) {
  return CatchExceptions([&]() -> absl::StatusOr<std::vector<FreeCell>> {
    ASSIGN_OR_RETURN(const BuiltAir built, air.builder().Build());
    ASSIGN_OR_RETURN(const KeyData key, KeyData::Derive({}, built.spec));
    RETURN_IF_ERROR(CheckStatement(key, statement));
    const LookupTableHashes lookup_hashes = HashLookupTables(built);
    ASSIGN_OR_RETURN(std::vector<TableProbe> probes,
                     MakeProbes(built, key, traces, lookup_hashes, statement));
    LinkedCellSearch search(probes);
    std::vector<FreeCell> free_cells;
    for (TableProbe& probe : probes) {
      for (const uint64_t row : SampleRows(probe.row_count(), options.rows_per_table)) {
        RETURN_IF_ERROR(SearchRow(built.spec, probe, row, search, free_cells));
      }
    }
    return free_cells;
  });
}

}  // namespace spillway
