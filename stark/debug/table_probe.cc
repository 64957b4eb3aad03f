#include "stark/debug/table_probe.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "lde/cells.h"

namespace spillway {
namespace {

// The row of a slice's instance, which is all zeros in the padding.
std::vector<uint64_t> ReadRow(const Trace::Sources& trace, size_t width, const TraceSlice& slice,
                              uint64_t row_in_instance) {
  std::vector<uint64_t> cells(width);
  if (row_in_instance >= slice.rows) return cells;
  const uint64_t row = slice.first_row + row_in_instance;
  if (trace.generator) {
    std::vector<OutputColumn> outputs(width);
    for (size_t c = 0; c < width; ++c) outputs[c] = {&cells[c], CellType::kU64};
    trace.generator->on_host({trace.generator->log.data(), row, 1, outputs.data()});
  }
  for (size_t c = 0; c < trace.host.size(); ++c) {
    const ColumnView& view = trace.host[c];
    VisitCells({view.data, view.type},
               [&](const auto* data) { cells[c] = data[row * view.stride]; });
  }
  return cells;
}

}  // namespace

TableProbe::TableProbe(const BuiltAir& air, uint32_t table, const Trace::Sources& trace,
                       std::vector<TraceSlice> slices, const LookupTableHashes& lookup_hashes,
                       std::span<const uint64_t> public_values)
    : table_(table),
      spec_(air.spec.tables[table]),
      trace_(trace),
      slices_(std::move(slices)),
      probe_(air, table, lookup_hashes, public_values) {}

const TraceSlice& TableProbe::FindSlice(uint64_t row) const {
  return *(std::ranges::upper_bound(slices_, row, {}, &TraceSlice::first_row) - 1);
}

std::optional<uint64_t> TableProbe::FindNextRow(uint64_t row) const {
  const TraceSlice& slice = FindSlice(row);
  const uint64_t next = (row - slice.first_row + 1) % slice.height.value();
  return next < slice.rows ? std::optional(slice.first_row + next) : std::nullopt;
}

RowWindow TableProbe::ReadWindow(uint64_t row, uint64_t first_index,
                                 std::span<const CellChange> overrides) const {
  const TraceSlice& slice = FindSlice(row);
  RowWindow window = {slice.height.value(), row - slice.first_row};
  for (uint64_t i = first_index; i < window.cells.size(); ++i) {
    const uint64_t instance_row = (window.row + i - 1) % window.height;
    window.cells[i] = ReadRow(trace_, spec_.main.size(), slice, instance_row);
    for (const CellChange& change : overrides) {
      if (change.table == table_ && instance_row < slice.rows &&
          change.row == slice.first_row + instance_row) {
        window.cells[i][change.column] = change.new_value.value();
      }
    }
  }
  return window;
}

absl::Status TableProbe::MoveTo(uint64_t row, std::span<const CellChange> overrides) {
  const RowWindow window = ReadWindow(row, 0, overrides);
  row_ = row;
  cells_ = window.cells[1];
  return probe_.MoveTo(window);
}

CellChange TableProbe::MakeChange(uint32_t column, Fp difference) const {
  const Fp value(cells_[column]);
  return {table_, row_, column, value, value + difference};
}

std::vector<RowMessage> TableProbe::ListMessages(uint64_t row) const {
  return probe_.ListMessages(ReadWindow(row, 1, {}));
}

}  // namespace spillway
