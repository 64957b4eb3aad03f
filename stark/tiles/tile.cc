#include "stark/tiles/tile.h"

#include <utility>

#include "stark/tiles/tile_cache.h"

namespace spillway {

Tile::~Tile() { cache->EraseTile(*this); }

ColumnRefs GetColumns(const TilePtr& tile) {
  ColumnRefs refs(tile->types.size());
  for (uint32_t i = 0; i < refs.size(); ++i) refs[i] = {tile, i};
  return refs;
}

std::vector<Copy> MakeBlockCopies(const Tile& tile, const Block& to, const Block& from) {
  if (from.buffer) return {{to.buffer.get(), from.buffer.get(), to.bytes}};
  std::vector<Copy> copies;
  copies.reserve(tile.types.size());
  for (size_t c = 0; c < tile.types.size(); ++c) {
    copies.push_back({to.columns[c].data, from.columns[c].data, tile.rows * SizeOf(tile.types[c])});
  }
  return copies;
}

TileStore::TileStore(uint64_t tile_cells)
    : cache_(std::make_shared<TileCache>()), tile_cells_(tile_cells) {}

TilePtr TileStore::Define(uint64_t rows, std::vector<CellType> types, Origin origin,
                          Tile::ComputeFunction compute) {
  auto tile = std::make_shared<Tile>();
  tile->cache = cache_;
  tile->sequence_number = tile_count_++;
  tile->rows = rows;
  tile->types = std::move(types);
  tile->origin = origin;
  tile->compute = std::move(compute);
  return tile;
}

TilePtr TileStore::Define(uint64_t rows, uint64_t word_columns, Origin origin,
                          Tile::ComputeFunction compute) {
  return Define(rows, std::vector(word_columns, CellType::kU64), origin, std::move(compute));
}

}  // namespace spillway
