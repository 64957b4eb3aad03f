#include "stark/tiles/tile_evictor.h"

#include <array>
#include <optional>
#include <utility>

#include "util/status_macros.h"

namespace spillway {
namespace {

// Eviction priorities, highest first. A spilled tree costs one copy and is never uploaded again,
// while a dropped trace is uploaded in every round.
constexpr std::array kSpillOrder = {Origin::kExtension,   Origin::kTree,      Origin::kTrace,
                                    Origin::kDeviceTrace, Origin::kHostTrace, Origin::kComputation};
constexpr std::array kDropOrder = {Origin::kExtension, Origin::kTrace,       Origin::kDeviceTrace,
                                   Origin::kHostTrace, Origin::kComputation, Origin::kTree};

// Caches a host copy of `tile`, whose device copy is `block`.
absl::Status SpillToHost(Workspace& workspace, Tile& tile, const Block& block) {
  if (workspace.Find(tile, Side::kHost)) return absl::OkStatus();
  ASSIGN_OR_RETURN(BlockPtr copy, workspace.OnHost().Allocate(tile.rows, tile.types));
  RETURN_IF_ERROR(workspace.strategy().Submit(Download{MakeBlockCopies(tile, *copy, block)}));
  tile.cache->InsertTile(tile, nullptr, std::move(copy));
  return absl::OkStatus();
}

}  // namespace

absl::Status TileEvictor::RetryWithEviction(Workspace& workspace,
                                            absl::FunctionRef<absl::Status()> attempt) {
  const bool on_device = workspace.side() == Side::kDevice;
  while (true) {
    absl::Status status = attempt();
    if (!absl::IsResourceExhausted(status)) return status;
    if (on_device && lowest_rung_ == Rung::kResident) return status;
    ASSIGN_OR_RETURN(const bool has_evicted, EvictTile(workspace, status));
    if (has_evicted) continue;
    if (!on_device) return status;
    workspace.strategy().Trim();
    last_allocation_error_ = status;
    return attempt();
  }
}

absl::StatusOr<bool> TileEvictor::EvictTile(Workspace& workspace, const absl::Status& oom_status) {
  const bool may_spill = workspace.side() == Side::kDevice && lowest_rung_ >= Rung::kSpill;
  const std::optional<TileCache::Victim> victim =
      cache_.Evict(workspace.memory(), may_spill ? kSpillOrder : kDropOrder);
  if (!victim) return false;
  Action action = Action::kEvict;
  if (may_spill && victim->tile && IsWorthCopying(victim->tile->origin)) {
    absl::Status spill_status = SpillToHost(workspace, *victim->tile, *victim->block);
    if (spill_status.ok()) {
      action = Action::kSpill;
    } else if (!absl::IsResourceExhausted(spill_status)) {
      return spill_status;
    }
  }
  on_eviction_(oom_status, action);
  return true;
}

bool TileEvictor::DropHostTile(TileCache& cache) {
  return cache.Evict(nullptr, kDropOrder).has_value();
}

}  // namespace spillway
