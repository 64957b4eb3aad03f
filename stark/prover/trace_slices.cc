#include "stark/prover/trace_slices.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "absl/strings/str_format.h"
#include "stark/air/table_error.h"
#include "stark/protocol/shape.h"
#include "util/status_macros.h"

namespace spillway {
namespace {

// Each extra instance adds its full width to the proof, so limited padding is cheaper.
constexpr uint64_t kFreePaddingRows = 8192;
constexpr uint64_t kRowsPerPaddingRow = 16;
constexpr PowerOfTwo kMaxSplitHeight = PowerOfTwo::FromLog(24);

bool IsCellType(CellType type) { return std::has_single_bit(SizeOf(type)) && SizeOf(type) <= 8; }

absl::Status CheckViews(const std::vector<ColumnView>& views,
                        const std::vector<ColumnView>& reference) {
  if (!views.empty() && views.size() != reference.size()) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "host copy has %d columns, device trace has %d", views.size(), reference.size()));
  }
  for (size_t c = 0; c < views.size(); ++c) {
    const ColumnView& view = views[c];
    if (view.rows != reference.front().rows) {
      return absl::InvalidArgumentError(absl::StrFormat(
          "column %d has %d rows, and column 0 has %d", c, view.rows, reference.front().rows));
    }
    if (!IsCellType(view.type) || view.type != reference[c].type) {
      return absl::InvalidArgumentError(
          absl::StrFormat("column %d has the wrong cell type: %d bytes, expected 1, 2, 4 or 8, and "
                          "the same size on the host and the device",
                          c, SizeOf(view.type)));
    }
    if (view.rows > 0 && (view.data == nullptr || view.stride == 0 ||
                          reinterpret_cast<uintptr_t>(view.data) % SizeOf(view.type) != 0)) {
      return absl::InvalidArgumentError(
          absl::StrFormat("column %d is null, misaligned or has a stride of zero", c));
    }
  }
  return absl::OkStatus();
}

}  // namespace

bool TakesTrace(const TableSpec& table) {
  return !table.main.empty() && table.presence != Presence::kLookup;
}

absl::Status CheckTraceCount(const AirSpec& air, const Shard& traces) {
  const auto expected_count = static_cast<size_t>(std::ranges::count_if(air.tables, TakesTrace));
  if (traces.size() == expected_count) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrFormat(
      "got %d traces for %d tables with main columns; pass Trace() for an empty table",
      traces.size(), expected_count));
}

absl::StatusOr<uint64_t> CountRows(const Trace::Sources& trace) {
  RETURN_IF_ERROR(trace.first_error);
  if (trace.generator) {
    if (!trace.generator->on_host ||
        !std::ranges::all_of(trace.generator->cell_types, IsCellType)) {
      return absl::InvalidArgumentError(
          "row generator has no on_host function, or a cell type that is not 1, 2, 4 or 8 bytes");
    }
    return trace.generated_rows;
  }
  const std::vector<ColumnView>& reference = trace.device.empty() ? trace.host : trace.device;
  RETURN_IF_ERROR(CheckViews(trace.device, reference));
  RETURN_IF_ERROR(CheckViews(trace.host, reference));
  return reference.empty() ? 0 : reference.front().rows;
}

std::vector<TraceSlice> SplitRows(uint64_t row_count, uint64_t rows_together,
                                  PowerOfTwo min_height) {
  const PowerOfTwo min_slice_height = std::max(min_height, PowerOfTwo::AtLeast(rows_together));
  const uint64_t max_padding = std::max(kFreePaddingRows, row_count / kRowsPerPaddingRow);
  std::vector<TraceSlice> slices;
  for (uint64_t first_row = 0; first_row < row_count; first_row += slices.back().rows) {
    const uint64_t remaining_count = row_count - first_row;
    PowerOfTwo height =
        std::clamp(PowerOfTwo::AtLeast(remaining_count), min_slice_height, kMaxSplitHeight);
    if (height > min_slice_height && height.value() > remaining_count + max_padding) {
      height = height / PowerOfTwo::FromLog(1);
    }
    slices.push_back({first_row,
                      std::min(remaining_count, height.value() - height.value() % rows_together),
                      height});
  }
  return slices;
}

absl::StatusOr<std::vector<TraceSlice>> SliceTrace(const TableSpec& table,
                                                   const Trace::Sources& trace,
                                                   uint32_t rows_together, PowerOfTwo min_height) {
  const absl::StatusOr<uint64_t> counted = CountRows(trace);
  if (!counted.ok()) return TableError(table, counted.status().message());
  const uint64_t row_count = *counted;
  const size_t width = trace.generator ? trace.generator->cell_types.size()
                                       : std::max(trace.host.size(), trace.device.size());
  if (width != table.main.size() && (width != 0 || row_count != 0)) {
    return TableError(table, "trace has ", width, " columns, expected ", table.main.size());
  }
  if (row_count == 0) return std::vector<TraceSlice>();

  if (table.presence != Presence::kSplit) {
    if (!std::has_single_bit(row_count) || row_count > uint64_t{1} << kMaxLogRows) {
      return TableError(table, "trace has ", row_count, " rows, expected a power of two up to 2^",
                        kMaxLogRows, "; pad it, or call AllowSplitting");
    }
    return std::vector<TraceSlice>{{0, row_count, PowerOfTwo::AtLeast(row_count)}};
  }
  if (row_count % rows_together != 0) {
    return TableError(table, "trace has ", row_count,
                      " rows, expected a multiple of rows_together=", rows_together);
  }
  if (const uint64_t limit = kMaxInstances * kMaxSplitHeight.value(); row_count >= limit) {
    return TableError(table, "trace has ", row_count, " rows, expected fewer than ", limit,
                      " in one shard");
  }
  return SplitRows(row_count, rows_together, min_height);
}

}  // namespace spillway
