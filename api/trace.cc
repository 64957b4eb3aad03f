#include "spillway/trace.h"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

#include "absl/strings/str_format.h"
#include "lde/column.h"

namespace spillway {

Trace& Trace::Add(const ColumnView& column) {
  if (sources_.generator || !sources_.device.empty()) {
    sources_.first_error.Update(
        absl::InvalidArgumentError("columns cannot be added to a generated or device trace"));
  }
  sources_.host.push_back(column);
  return *this;
}

Trace& Trace::AddMatrix(const ColumnView& cells, uint64_t width, bool row_major) {
  constexpr uint64_t kWidest = 1 << 20;
  if (width == 0 || width > kWidest || cells.rows % width != 0) {
    sources_.first_error.Update(absl::InvalidArgumentError(
        absl::StrFormat("%d cells do not make a matrix of %d columns", cells.rows, width)));
    return *this;
  }
  const uint64_t rows = cells.rows / width;
  const uint64_t step = SizeOf(cells.type) * (row_major && rows > 0 ? 1 : rows);
  for (uint64_t c = 0; c < width; ++c) {
    Add({static_cast<const std::byte*>(cells.data) + c * step, cells.type, rows,
         row_major ? width : 1});
  }
  return *this;
}

Trace Trace::OnDevice(const Trace& columns) { return OnDevice(columns, Trace()); }

Trace Trace::OnDevice(const Trace& columns, const Trace& host_copy) {
  Sources sources = {columns.sources_.first_error, host_copy.sources_.host, columns.sources_.host};
  sources.first_error.Update(host_copy.sources_.first_error);
  for (const Trace* part : {&columns, &host_copy}) {
    if (part->sources_.generator || !part->sources_.device.empty()) {
      sources.first_error.Update(
          absl::InvalidArgumentError("OnDevice takes traces of plain columns"));
    }
  }
  return Trace(std::move(sources));
}

Trace Trace::OnDevice(const Trace& columns, Rebuild rebuild) {
  Trace trace = OnDevice(columns);
  trace.sources_.rebuild = std::move(rebuild);
  return trace;
}

Trace Trace::Generated(uint64_t rows, RowGenerator generator) {
  return Trace({.generator = std::make_shared<const RowGenerator>(std::move(generator)),
                .generated_rows = rows});
}

}  // namespace spillway
