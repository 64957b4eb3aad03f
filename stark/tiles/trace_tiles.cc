#include "stark/tiles/trace_tiles.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <iterator>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "stark/strategy/status_tags.h"
#include "stark/tiles/workspace.h"
#include "util/exceptions.h"
#include "util/status_macros.h"

namespace spillway {
namespace {

using Views = std::vector<ColumnView>;

uintptr_t Address(const ColumnView& view) { return reinterpret_cast<uintptr_t>(view.data); }
uint64_t RowBytes(const ColumnView& view) { return view.stride * SizeOf(view.type); }

ColumnView SliceRows(ColumnView view, uint64_t first_row, uint64_t rows) {
  view.data = static_cast<const std::byte*>(view.data) + first_row * RowBytes(view);
  view.rows = rows;
  return view;
}

// The end of the run of columns from `first` that interleave in memory, as a row-major matrix's do.
size_t RunEnd(const Views& views, size_t first) {
  size_t end = first + 1;
  while (end < views.size() && RowBytes(views[end]) == RowBytes(views[first]) &&
         views[end].type == views[first].type && Address(views[end]) > Address(views[end - 1]) &&
         Address(views[end]) - Address(views[first]) < RowBytes(views[first])) {
    ++end;
  }
  return end;
}

absl::Status PackInto(Workspace& workspace, Views from, std::span<const OutputColumn> to,
                      uint64_t first_row = 0) {
  Pack pack = {std::move(from)};
  for (size_t c = 0; c < pack.from.size(); ++c) {
    pack.to.push_back(static_cast<std::byte*>(to[c].data) + first_row * SizeOf(to[c].type));
  }
  return workspace.Submit(std::move(pack));
}

// Copies a run of interleaved columns from the other side without changing its layout, one tile's
// worth of rows at a time, and de-interleaves it on this side.
absl::Status ImportRun(Workspace& workspace, std::span<const ColumnView> run,
                       std::span<const OutputColumn> to) {
  const ColumnView& first = run.front();
  const uint64_t step = workspace.store().GetTileWidth(first.stride);
  const uint64_t last_row_bytes = Address(run.back()) - Address(first) + SizeOf(first.type);
  for (uint64_t row = 0; row < first.rows; row += step) {
    const uint64_t rows = std::min(step, first.rows - row);
    const uint64_t bytes = (rows - 1) * RowBytes(first) + last_row_bytes;
    ASSIGN_OR_RETURN(const BlockPtr raw, workspace.Allocate(bytes / sizeof(uint64_t) + 1));
    auto* const here = static_cast<std::byte*>(raw->buffer.get());
    RETURN_IF_ERROR(workspace.Import({{here, SliceRows(first, row, rows).data, bytes}}));
    Views arrived;
    for (const ColumnView& view : run) {
      arrived.push_back({here + (Address(view) - Address(first)), view.type, rows, view.stride});
    }
    RETURN_IF_ERROR(PackInto(workspace, std::move(arrived), to, row));
  }
  return absl::OkStatus();
}

absl::Status ImportColumns(Workspace& workspace, const Views& from, const Block& out) {
  std::vector<Copy> copies;
  for (size_t c = 0; c < from.size(); c = RunEnd(from, c)) {
    if (from[c].stride == 1) {
      copies.push_back({out.columns[c].data, from[c].data, from[c].rows * RowBytes(from[c])});
    } else {
      RETURN_IF_ERROR(ImportRun(workspace, std::span(from).subspan(c, RunEnd(from, c) - c),
                                std::span(out.columns).subspan(c)));
    }
  }
  return copies.empty() ? absl::OkStatus() : workspace.Import(std::move(copies));
}

// Some columns of a TraceSlice, in the caller's host or device memory.
struct BorrowedColumns {
  absl::Status Fill(Workspace& workspace, const Block& out) const {
    if (slice.rows < slice.height.value()) RETURN_IF_ERROR(workspace.Zero(out));
    const bool on_host = workspace.side() == Side::kHost;
    const Views& near = on_host ? host : device;
    if (!near.empty()) return PackInto(workspace, near, out.columns);
    if (!on_host || !rebuild) return ImportColumns(workspace, on_host ? device : host, out);

    ASSIGN_OR_RETURN(const BlockPtr whole, workspace.Allocate(whole_rows));
    for (uint32_t c = 0; c < device.size(); ++c) {
      const auto rebuild_column = [&] { return rebuild(first_column + c, whole->buffer.get()); };
      RETURN_IF_ERROR(AddTag(CatchExceptions(rebuild_column), kCallerErrorTag));
      const ColumnView view = {whole->buffer.get(), device[c].type};
      RETURN_IF_ERROR(PackInto(workspace, {SliceRows(view, slice.first_row, slice.rows)},
                               std::span(out.columns).subspan(c)));
    }
    return absl::OkStatus();
  }

  // The columns as a block, if they need no packing and no padding.
  BlockPtr InPlace(const Views& views) const {
    if (views.empty() || slice.rows < slice.height.value()) return nullptr;
    auto block = std::make_shared<Block>();
    for (const ColumnView& view : views) {
      if (view.stride != 1) return nullptr;
      block->columns.push_back({const_cast<void*>(view.data), view.type});  // read-only
    }
    return block;
  }

  TilePtr Define(TileStore& store) const {
    std::vector<CellType> types;
    for (const ColumnView& view : host.empty() ? device : host) types.push_back(view.type);
    TilePtr tile = store.Define(slice.height.value(), std::move(types),
                                device.empty() ? Origin::kTrace : Origin::kDeviceTrace,
                                std::bind_front(&BorrowedColumns::Fill, *this));
    tile->borrowed_host_block = InPlace(host);
    tile->borrowed_device_block = InPlace(device);
    return tile;
  }

  TraceSlice slice;
  Views host;
  Views device;
  Trace::Rebuild rebuild;
  uint32_t first_column = 0;
  uint64_t whole_rows = 0;
};

ColumnRefs DefineColumns(TileStore& store, const Trace::Sources& trace, const TraceSlice& slice) {
  const Views& views = trace.device.empty() ? trace.host : trace.device;
  ColumnRefs refs;
  for (size_t first = 0, end = 0; first < views.size(); first = end) {
    // A run of interleaved columns is not split, because each tile would copy the whole run.
    const size_t min_end = std::min(views.size(), first + store.GetTileWidth(slice.height.value()));
    while (end < min_end) end = RunEnd(views, end);
    const auto cut = [&](const Views& all) {
      Views part;
      for (size_t c = first; c < std::min(end, all.size()); ++c) {
        part.push_back(SliceRows(all[c], slice.first_row, slice.rows));
      }
      return part;
    };
    const BorrowedColumns columns = {slice,
                                     cut(trace.host),
                                     cut(trace.device),
                                     trace.rebuild,
                                     static_cast<uint32_t>(first),
                                     views[first].rows};
    std::ranges::move(GetColumns(columns.Define(store)), std::back_inserter(refs));
  }
  return refs;
}

TilePtr DefineHostCells(TileStore& store, const ColumnView& cells) {
  const auto compute = [cells](Workspace& workspace, const Block& out) {
    return ImportColumns(workspace, {cells}, out);
  };
  TilePtr tile = store.Define(cells.rows, {cells.type}, Origin::kTrace, compute);
  tile->borrowed_host_block = std::make_shared<const Block>(
      Block{.columns = {{const_cast<void*>(cells.data), cells.type}}});  // read-only
  return tile;
}

ColumnRefs DefineGenerated(TileStore& store, const std::shared_ptr<const RowGenerator>& generator,
                           const ColumnRefs& log, const TraceSlice& slice) {
  const auto compute = [generator, log, slice](Workspace& workspace, const Block& out) {
    ASSIGN_OR_RETURN(const Lease records, workspace.Read(log));
    RETURN_IF_ERROR(workspace.Zero(out));
    return workspace.Submit(Generate{generator, log.empty() ? nullptr : records.columns[0].data,
                                     slice.first_row, slice.rows, out.columns});
  };
  return GetColumns(store.Define(slice.height.value(), generator->cell_types,
                                 generator->on_device ? Origin::kTrace : Origin::kHostTrace,
                                 compute));
}

}  // namespace

std::vector<ColumnRefs> DefineTrace(TileStore& store, const Trace::Sources& trace,
                                    std::span<const TraceSlice> slices) {
  ColumnRefs log;
  if (trace.generator && !trace.generator->log.empty()) {
    const std::span<const std::byte> bytes = trace.generator->log;
    log = GetColumns(DefineHostCells(store, {bytes.data(), CellType::kU8, bytes.size()}));
  }
  std::vector<ColumnRefs> instances;
  for (const TraceSlice& slice : slices) {
    instances.push_back(trace.generator ? DefineGenerated(store, trace.generator, log, slice)
                                        : DefineColumns(store, trace, slice));
  }
  return instances;
}

ColumnRef DefineBorrowed(TileStore& store, std::span<const uint64_t> words) {
  return {DefineHostCells(store, {words.data(), CellType::kU64, words.size()})};
}

}  // namespace spillway
