// One attempt at a step, on one strategy. A step reads tiles and submits operations through a
// Workspace, and does not depend on which side it runs on or whether it is a retry.
#ifndef SPILLWAY_STARK_TILES_WORKSPACE_H_
#define SPILLWAY_STARK_TILES_WORKSPACE_H_

#include <cstdint>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "lde/column.h"
#include "spillway/report.h"
#include "stark/strategy/strategy.h"
#include "stark/tiles/tile.h"

namespace spillway {

class TileEvictor;

// Columns that cannot be evicted while this object exists.
struct Lease {
  std::vector<Column> columns;
  std::vector<BlockPtr> blocks;

  // Requires every column to be CellType::kU64.
  std::vector<const uint64_t*> words() const;
};

// What a workspace needs besides its strategy. The base class implements a host-only context.
class ExecutionContext {
 public:
  ExecutionContext(TileStore& store, Strategy& host) : store_(store), host_(host) {}
  virtual ~ExecutionContext() = default;

  TileStore& store() const { return store_; }
  Strategy& host() const { return host_; }

  // The prove's device, if any, and whether that is the one that holds the caller's device traces.
  virtual Memory device() const { return nullptr; }
  virtual bool is_trace_device() const { return false; }
  // For a step on the host: run a Download on the prove's device or on the trace device.
  virtual absl::Status DownloadFromDevice(const Download& download) {
    return DownloadFromTraceDevice(download);
  }
  virtual absl::Status DownloadFromTraceDevice(const Download& download);

  virtual uint64_t capacity(Side /*side*/) const { return UINT64_MAX; }
  // Null if allocation failures are returned without evicting any tile.
  virtual TileEvictor* evictor() { return nullptr; }
  // Not OK if the prove should stop.
  virtual absl::Status CheckInterruption() const { return absl::OkStatus(); }

 private:
  TileStore& store_;
  Strategy& host_;
};

class Workspace {
 public:
  explicit Workspace(ExecutionContext& context) : Workspace(context, Side::kHost, context.host()) {}
  Workspace(ExecutionContext& context, Side side, Strategy& strategy)
      : context_(context), side_(side), strategy_(strategy) {}

  Side side() const { return side_; }
  Strategy& strategy() const { return strategy_; }
  Memory memory() const { return side_ == Side::kHost ? nullptr : context_.device(); }
  uint64_t capacity() const { return context_.capacity(side_); }
  TileStore& store() const { return context_.store(); }
  Workspace OnHost() const { return Workspace(context_); }

  absl::Status Submit(const Operation& operation);

  absl::StatusOr<BlockPtr> Allocate(uint64_t rows, std::span<const CellType> types);
  // Allocates `width` scratch columns of 64-bit words.
  absl::StatusOr<BlockPtr> Allocate(uint64_t rows, uint64_t width = 1);
  absl::Status Zero(const Block& block) { return Submit(Clear{block.buffer.get(), block.bytes}); }

  // Returns the tile's block if it is already on `side`, and otherwise null.
  BlockPtr Find(Tile& tile, Side side) const;

  // Returns the data on this side, after copying or computing any tile that is not cached.
  absl::StatusOr<BlockPtr> Read(Tile& tile);
  absl::StatusOr<Lease> Read(std::span<const ColumnRef> refs);

  // The number of columns of `rows` rows per batch: a few tiles, and a multiple of `multiple`.
  uint64_t GetBatchWidth(uint64_t rows, uint64_t multiple) const;
  // Reads `refs` in batches, and calls body(index of the batch's first column, lease) for each.
  absl::Status ReadInBatches(std::span<const ColumnRef> refs, uint64_t rows,
                             absl::FunctionRef<absl::Status(uint64_t, Lease&)> body);

  // Copies the caller's memory to this side from the other.
  absl::Status Import(std::vector<Copy> copies);

  // Waits for all submitted operations, and returns the first `count` words of `block`.
  absl::StatusOr<std::vector<uint64_t>> Fetch(const Block& block, uint64_t count);

  // Drops the tiles that this attempt computed, because a failure may have corrupted them.
  void DropComputedTiles();

  // The tiles holding step results that Read failed to recompute.
  const std::vector<std::weak_ptr<Tile>>& failed_tiles() const { return failed_tiles_; }

 private:
  absl::Status Fill(Tile& tile, const Block& out);
  absl::Status RetryWithEviction(absl::FunctionRef<absl::Status()> attempt);

  ExecutionContext& context_;
  Side side_;
  Strategy& strategy_;
  std::vector<BlockPtr> uploading_;  // host blocks that the device may still be reading
  std::vector<std::weak_ptr<Tile>> computed_tiles_;
  std::vector<std::weak_ptr<Tile>> failed_tiles_;
};

}  // namespace spillway

#endif  // SPILLWAY_STARK_TILES_WORKSPACE_H_
