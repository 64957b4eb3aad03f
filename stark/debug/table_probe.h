// Positions a RowProbe on any row of one table's trace, optionally with some cells overridden.
#ifndef SPILLWAY_STARK_DEBUG_TABLE_PROBE_H_
#define SPILLWAY_STARK_DEBUG_TABLE_PROBE_H_

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "absl/status/status.h"
#include "spillway/trace.h"
#include "stark/debug/row_probe.h"
#include "stark/tiles/trace_tiles.h"

namespace spillway {

// A new value for one main cell.
struct CellChange {
  uint32_t table;
  uint64_t row;  // in the table's trace
  uint32_t column;
  Fp old_value;
  Fp new_value;
};

class TableProbe {
 public:
  // `trace` is generated or in host memory, and `slices` is not empty. The arguments outlive this.
  TableProbe(const BuiltAir& air, uint32_t table, const Trace::Sources& trace,
             std::vector<TraceSlice> slices, const LookupTableHashes& lookup_hashes,
             std::span<const uint64_t> public_values);

  uint32_t table() const { return table_; }
  const TableSpec& spec() const { return spec_; }
  uint64_t row_count() const { return slices_.back().first_row + slices_.back().rows; }

  // The row that Expr::Next reads from `row`, or nothing if that is padding.
  std::optional<uint64_t> FindNextRow(uint64_t row) const;

  // Makes `row` the current row, with `overrides` applied. Fails as RowProbe::MoveTo does.
  absl::Status MoveTo(uint64_t row, std::span<const CellChange> overrides = {});

  // The change that adds `difference` to a cell of the current row.
  CellChange MakeChange(uint32_t column, Fp difference) const;
  // See RowProbe::TryChange. `change` is on the current row.
  std::optional<CellEffect> TryChange(const CellChange& change) {
    return probe_.TryChange(change.column, change.new_value);
  }

  std::vector<RowMessage> ListMessages(uint64_t row) const;

 private:
  const TraceSlice& FindSlice(uint64_t row) const;
  // Fills RowWindow::cells from `first_index` on.
  RowWindow ReadWindow(uint64_t row, uint64_t first_index,
                       std::span<const CellChange> overrides) const;

  uint32_t table_;
  const TableSpec& spec_;
  const Trace::Sources& trace_;
  std::vector<TraceSlice> slices_;
  RowProbe probe_;
  uint64_t row_ = 0;
  std::vector<uint64_t> cells_;  // of the current row
};

}  // namespace spillway

#endif  // SPILLWAY_STARK_DEBUG_TABLE_PROBE_H_
