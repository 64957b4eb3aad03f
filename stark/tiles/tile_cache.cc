#include "stark/tiles/tile_cache.h"

#include <utility>

namespace spillway {
namespace {

Tile::Cached& SlotOf(Tile& tile, Memory memory) {
  return tile.cached[static_cast<size_t>(memory == nullptr ? Side::kHost : Side::kDevice)];
}

}  // namespace

TileCache::EvictionList& TileCache::GetEvictionList(const Tile& tile, Memory memory) {
  return eviction_lists_[memory][static_cast<size_t>(tile.origin)];
}

BlockPtr TileCache::Remove(Tile& tile, Tile::Cached& cached) {
  if (cached.block) GetEvictionList(tile, cached.memory).erase(cached.lru_iterator);
  return std::exchange(cached, {}).block;
}

BlockPtr TileCache::Find(Tile& tile, Memory memory) {
  const std::lock_guard lock(mutex_);
  const Tile::Cached& cached = SlotOf(tile, memory);
  if (!cached.block || cached.memory != memory) return nullptr;
  EvictionList& list = GetEvictionList(tile, memory);
  list.splice(list.begin(), list, cached.lru_iterator);
  return cached.block;
}

void TileCache::InsertTile(Tile& tile, Memory memory, BlockPtr block) {
  const std::lock_guard lock(mutex_);
  Tile::Cached& cached = SlotOf(tile, memory);
  Remove(tile, cached);
  EvictionList& list = GetEvictionList(tile, memory);
  const auto lru_iterator = list.insert(list.begin(), &tile);
  cached = {std::move(block), memory, lru_iterator};
}

void TileCache::Drop(Tile& tile, Memory memory) {
  const std::lock_guard lock(mutex_);
  Remove(tile, SlotOf(tile, memory));
}

void TileCache::EraseTile(Tile& tile) {
  const std::lock_guard lock(mutex_);
  for (Tile::Cached& cached : tile.cached) Remove(tile, cached);
}

void TileCache::Clear(Memory memory) {
  const std::lock_guard lock(mutex_);
  auto lists = eviction_lists_.extract(memory);
  if (lists.empty()) return;
  for (const EvictionList& list : lists.mapped()) {
    for (Tile* const tile : list) SlotOf(*tile, memory) = {};
  }
}

std::optional<TileCache::Victim> TileCache::Evict(Memory memory, std::span<const Origin> origins) {
  const std::lock_guard lock(mutex_);
  for (const Origin origin : origins) {
    // The loop skips only the tiles that steps are holding, which are few.
    for (Tile* const tile : eviction_lists_[memory][static_cast<size_t>(origin)]) {
      Tile::Cached& cached = SlotOf(*tile, memory);
      if (cached.block.use_count() != 1) continue;
      // The tile is null if its destructor is waiting for the lock.
      return Victim{tile->weak_from_this().lock(), Remove(*tile, cached)};
    }
  }
  return std::nullopt;
}

}  // namespace spillway
