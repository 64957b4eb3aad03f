#include "fallback/recovery/metered_shard_source.h"

#include "stark/tiles/tile_evictor.h"
#include "util/status_macros.h"

namespace spillway {

MeteredShardSource::~MeteredShardSource() {
  // A decrease cannot fail.
  resources_.host_pool->UpdateExternalBytes(charged_bytes_, 0).IgnoreError();
}

absl::StatusOr<std::optional<Shard>> MeteredShardSource::Load(uint64_t index) {
  absl::StatusOr<std::optional<Shard>> shard = source_.Load(index);
  // Without host_memory_limit, no accounting is needed: the system's available memory already
  // excludes the source's allocations.
  if (!shard.ok() || !resources_.options.host_memory_limit) return shard;
  const uint64_t source_bytes = source_.host_bytes();
  if (source_bytes == charged_bytes_) return shard;
  MemoryPool& pool = *resources_.host_pool;
  RETURN_IF_ERROR(pool.UpdateExternalBytes(charged_bytes_, source_bytes));
  charged_bytes_ = source_bytes;
  // Steps that run on a device may never allocate host memory, and so never evict from it.
  while (pool.IsOverLimit() && TileEvictor::DropHostTile(*resources_.cache)) {
  }
  resources_.host_budget.Measure();
  return shard;
}

}  // namespace spillway
