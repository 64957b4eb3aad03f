#include "stark/tiles/workspace.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "stark/tiles/tile_cache.h"
#include "stark/tiles/tile_evictor.h"
#include "util/huge_pages.h"
#include "util/status_macros.h"

namespace spillway {
namespace {

constexpr uint64_t kTilesPerBatch = 2;

}  // namespace

absl::Status ExecutionContext::DownloadFromTraceDevice(const Download& /*download*/) {
  return absl::InvalidArgumentError(
      "a trace is only in device memory, and this prover has no device; give it a host copy");
}

std::vector<const uint64_t*> Lease::words() const {
  std::vector<const uint64_t*> pointers;
  pointers.reserve(columns.size());
  for (const Column& column : columns)
    pointers.push_back(static_cast<const uint64_t*>(column.data));
  return pointers;
}

absl::Status Workspace::RetryWithEviction(absl::FunctionRef<absl::Status()> attempt) {
  RETURN_IF_ERROR(context_.CheckInterruption());
  TileEvictor* const evictor = context_.evictor();
  return evictor == nullptr ? attempt() : evictor->RetryWithEviction(*this, attempt);
}

absl::Status Workspace::Submit(const Operation& operation) {
  return RetryWithEviction([&] { return strategy_.Submit(operation); });
}

absl::StatusOr<BlockPtr> Workspace::Allocate(uint64_t rows, std::span<const CellType> types) {
  auto block = std::make_shared<Block>();
  for (const CellType type : types) block->bytes += GetColumnBytes(rows, type);
  block->stride = GetColumnBytes(rows, CellType::kU64) / sizeof(uint64_t);

  absl::StatusOr<Buffer> buffer;
  RETURN_IF_ERROR(
      RetryWithEviction([&] { return (buffer = strategy_.Allocate(block->bytes)).status(); }));
  block->buffer = *std::move(buffer);
  auto* next = static_cast<std::byte*>(block->buffer.get());
  for (const CellType type : types) {
    block->columns.push_back({std::exchange(next, next + GetColumnBytes(rows, type)), type});
  }
  return block;
}

absl::StatusOr<BlockPtr> Workspace::Allocate(uint64_t rows, uint64_t width) {
  return Allocate(rows, std::vector(width, CellType::kU64));
}

absl::Status Workspace::Import(std::vector<Copy> copies) {
  if (side_ == Side::kDevice) return Submit(Upload{std::move(copies)});
  return context_.DownloadFromTraceDevice({std::move(copies)});
}

BlockPtr Workspace::Find(Tile& tile, Side side) const {
  if (side == Side::kHost) {
    return tile.borrowed_host_block ? tile.borrowed_host_block : tile.cache->Find(tile, nullptr);
  }
  if (tile.borrowed_device_block && context_.is_trace_device()) return tile.borrowed_device_block;
  return context_.device() == nullptr ? nullptr : tile.cache->Find(tile, context_.device());
}

absl::Status Workspace::Fill(Tile& tile, const Block& out) {
  if (side_ == Side::kHost) {
    // Download the device's copy if there is one. If that fails, as on a lost device, recompute.
    const bool derived = tile.origin == Origin::kExtension || IsWorthCopying(tile.origin);
    const BlockPtr there = derived ? Find(tile, Side::kDevice) : nullptr;
    if (there && context_.DownloadFromDevice({MakeBlockCopies(tile, out, *there)}).ok())
      return absl::OkStatus();
    return tile.compute(*this, out);
  }
  BlockPtr there = IsWorthCopying(tile.origin) ? Find(tile, Side::kHost) : nullptr;
  if (tile.origin == Origin::kHostTrace ||
      (tile.origin == Origin::kDeviceTrace && !context_.is_trace_device())) {
    ASSIGN_OR_RETURN(there, OnHost().Read(tile));
  }
  if (!there) return tile.compute(*this, out);
  return Submit(Upload{MakeBlockCopies(tile, out, *uploading_.emplace_back(std::move(there)))});
}

absl::StatusOr<BlockPtr> Workspace::Read(Tile& tile) {
  if (BlockPtr found = Find(tile, side_)) return found;
  absl::StatusOr<BlockPtr> block = Allocate(tile.rows, tile.types);
  if (absl::Status status = block.ok() ? Fill(tile, **block) : block.status(); !status.ok()) {
    if (IsWorthCopying(tile.origin)) failed_tiles_.push_back(tile.weak_from_this());
    return status;
  }
  computed_tiles_.push_back(tile.weak_from_this());
  tile.cache->InsertTile(tile, memory(), *block);
  return block;
}

absl::StatusOr<Lease> Workspace::Read(std::span<const ColumnRef> refs) {
  const auto starts_tile = [&](size_t i) { return i == 0 || refs[i].tile != refs[i - 1].tile; };
  // Hold the cached tiles first, so that allocating the missing ones does not evict them.
  Lease lease;
  for (size_t i = 0; i < refs.size(); ++i) {
    if (starts_tile(i)) lease.blocks.push_back(Find(*refs[i].tile, side_));
  }
  lease.columns.reserve(refs.size());
  for (size_t i = 0, next = 0; i < refs.size(); ++i) {
    BlockPtr& block = lease.blocks[(next += starts_tile(i) ? 1 : 0) - 1];
    if (!block) {
      ASSIGN_OR_RETURN(block, Read(*refs[i].tile));
    }
    const auto [data, type] = block->columns[refs[i].index];
    lease.columns.push_back(
        {static_cast<std::byte*>(data) + refs[i].first_row * SizeOf(type), type});
  }
  return lease;
}

void Workspace::DropComputedTiles() {
  for (const std::weak_ptr<Tile>& made : std::exchange(computed_tiles_, {})) {
    if (const TilePtr tile = made.lock()) tile->cache->Drop(*tile, memory());
  }
}

uint64_t Workspace::GetBatchWidth(uint64_t rows, uint64_t multiple) const {
  return std::max<uint64_t>(kTilesPerBatch * store().GetTileWidth(rows) / multiple, 1) * multiple;
}

absl::Status Workspace::ReadInBatches(std::span<const ColumnRef> refs, uint64_t rows,
                                      absl::FunctionRef<absl::Status(uint64_t, Lease&)> body) {
  const uint64_t width = GetBatchWidth(rows, 1);
  for (uint64_t first = 0; first < refs.size(); first += width) {
    ASSIGN_OR_RETURN(Lease lease, Read(refs.subspan(first, std::min(width, refs.size() - first))));
    RETURN_IF_ERROR(body(first, lease));
  }
  return absl::OkStatus();
}

absl::StatusOr<std::vector<uint64_t>> Workspace::Fetch(const Block& block, uint64_t count) {
  std::vector<uint64_t> words = ReserveWithHugePages<uint64_t>(count);
  words.resize(count);
  RETURN_IF_ERROR(Submit(Download{{{words.data(), block.buffer.get(), count * sizeof(uint64_t)}}}));
  return words;
}

}  // namespace spillway
