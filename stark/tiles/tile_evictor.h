// The eviction policy: which tile is evicted when memory is full, and whether it is dropped or
// spilled to the host.
#ifndef SPILLWAY_STARK_TILES_TILE_EVICTOR_H_
#define SPILLWAY_STARK_TILES_TILE_EVICTOR_H_

#include <functional>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "spillway/options.h"
#include "spillway/report.h"
#include "stark/tiles/tile_cache.h"
#include "stark/tiles/workspace.h"

namespace spillway {

// Serves one prove, but may evict the tiles of any prove that shares `cache`.
class TileEvictor {
 public:
  // Called for each evicted tile, with Action::kEvict or Action::kSpill.
  using EvictionCallback = std::function<void(const absl::Status& oom_status, Action action)>;

  // `lowest_rung` restricts eviction from devices only.
  TileEvictor(TileCache& cache, Rung lowest_rung, EvictionCallback on_eviction)
      : cache_(cache), lowest_rung_(lowest_rung), on_eviction_(std::move(on_eviction)) {}

  // Calls `attempt`, and again after each eviction for as long as it returns kResourceExhausted.
  // When a device has no tile left to evict, trims its pool and makes one last attempt.
  absl::Status RetryWithEviction(Workspace& workspace, absl::FunctionRef<absl::Status()> attempt);

  // The allocation failure that left a device with no tile to evict, or OK.
  const absl::Status& last_allocation_error() const { return last_allocation_error_; }
  void ClearAllocationError() { last_allocation_error_ = absl::OkStatus(); }

  // Drops one host tile that no step holds. Returns false if there is none.
  static bool DropHostTile(TileCache& cache);

 private:
  // Returns false if no tile can be evicted.
  absl::StatusOr<bool> EvictTile(Workspace& workspace, const absl::Status& oom_status);

  TileCache& cache_;
  Rung lowest_rung_;
  EvictionCallback on_eviction_;
  absl::Status last_allocation_error_;
};

}  // namespace spillway

#endif  // SPILLWAY_STARK_TILES_TILE_EVICTOR_H_
