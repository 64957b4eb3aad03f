// Tracks which tiles are cached in which memory, for all proves of one prover. A step that needs
// memory may evict any tile that no step is holding, including another prove's. Every method is
// thread-safe, and only Clear takes time proportional to the number of tiles.
#ifndef SPILLWAY_STARK_TILES_TILE_CACHE_H_
#define SPILLWAY_STARK_TILES_TILE_CACHE_H_

#include <array>
#include <list>
#include <map>
#include <mutex>
#include <optional>
#include <span>

#include "stark/tiles/tile.h"

namespace spillway {

class TileCache {
 public:
  struct Victim {
    TilePtr tile;
    BlockPtr block;  // its memory is freed when this pointer is released
  };

  // Returns null if `tile` is not cached in `memory`.
  BlockPtr Find(Tile& tile, Memory memory);
  void InsertTile(Tile& tile, Memory memory, BlockPtr block);
  void Drop(Tile& tile, Memory memory);
  void EraseTile(Tile& tile);  // in every memory
  void Clear(Memory memory);

  // Evicts the most recently used unheld tile of the first of `origins` that has one. Steps scan
  // columns in order, so that tile is the last to be needed again, and the others stay cached.
  std::optional<Victim> Evict(Memory memory, std::span<const Origin> origins);

 private:
  using EvictionList = std::list<Tile*>;  // most recently used first

  EvictionList& GetEvictionList(const Tile& tile, Memory memory);
  BlockPtr Remove(Tile& tile, Tile::Cached& cached);

  std::mutex mutex_;
  std::map<Memory, std::array<EvictionList, kOrigins>> eviction_lists_;
};

}  // namespace spillway

#endif  // SPILLWAY_STARK_TILES_TILE_CACHE_H_
