// The prover's memory is a cache over the caller's trace and the transcript. All other data is in
// tiles, each of which has a compute function and may be cached on the device, the host or neither.
#ifndef SPILLWAY_STARK_TILES_TILE_H_
#define SPILLWAY_STARK_TILES_TILE_H_

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <list>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "lde/column.h"
#include "stark/strategy/strategy.h"

namespace spillway {

class Workspace;

enum class Side : uint8_t { kHost, kDevice };

// Columns are aligned to a GPU cache line. Long columns are padded by an odd number of lines beyond
// their power-of-two size, so that the cells of a row do not all map to the same cache set.
constexpr uint64_t GetColumnBytes(uint64_t rows, CellType type) {
  constexpr uint64_t kLine = 128;
  const uint64_t lines = (rows * SizeOf(type) + kLine - 1) / kLine;
  return kLine * (lines + (lines >= 256 ? 17 : lines >= 8 ? 1 : 0));
}

// Columns in host or device memory. A block is not evicted while a BlockPtr to it is held.
struct Block {
  Buffer buffer;  // null if the columns are borrowed
  uint64_t bytes = 0;
  uint64_t stride = 0;  // in words; valid only if every column is CellType::kU64
  std::vector<OutputColumn> columns;

  WordColumns words() const { return {static_cast<uint64_t*>(buffer.get()), stride}; }
};

using BlockPtr = std::shared_ptr<const Block>;

// The source of a tile, which determines the cost of restoring it after eviction.
enum class Origin : uint8_t {
  kExtension,    // an LDE: recomputing it is faster than copying it to a device
  kTrace,        // supplied or generated cells: reloading them is no slower than copying
  kDeviceTrace,  // like kTrace, but supplied by the caller in device memory
  kHostTrace,    // like kTrace, but the compute function runs only on the host
  kComputation,  // the result of a step: copying it is faster than recomputing it
  kTree,         // like kComputation, but only a few of its cells are ever read
};

inline constexpr size_t kOrigins = 6;

inline bool IsWorthCopying(Origin origin) { return origin >= Origin::kComputation; }

// Identifies a device's memory, or host memory if null.
using Memory = const void*;

class TileCache;

struct Tile : std::enable_shared_from_this<Tile> {
  // Fills `out`, with the same bytes on every call and on either side.
  using ComputeFunction = std::function<absl::Status(Workspace& workspace, const Block& out)>;

  struct Cached {
    BlockPtr block;
    Memory memory = nullptr;
    std::list<Tile*>::iterator lru_iterator;
  };

  ~Tile();

  uint64_t sequence_number = 0;  // in order of definition, so higher than those of its inputs
  uint64_t rows = 0;
  std::vector<CellType> types;
  Origin origin = Origin::kComputation;
  ComputeFunction compute;
  BlockPtr borrowed_host_block;  // the caller's own columns, where they can be used in place
  BlockPtr borrowed_device_block;

  std::shared_ptr<TileCache> cache;
  std::array<Cached, 2> cached;  // indexed by Side; accessed only by TileCache
};

// A tile lives while anything refers to it, the compute functions of other tiles included.
using TilePtr = std::shared_ptr<Tile>;

struct ColumnRef {
  TilePtr tile;
  uint32_t index = 0;
  uint64_t first_row = 0;
};

using ColumnRefs = std::vector<ColumnRef>;

ColumnRefs GetColumns(const TilePtr& tile);

// The copies that transfer `tile` from one of its blocks to another.
std::vector<Copy> MakeBlockCopies(const Tile& tile, const Block& to, const Block& from);

// Large enough that a kernel's last wave of blocks is a small part of it.
inline constexpr uint64_t kDefaultTileCells = uint64_t{1} << 26;

// How the tiles of one shard are defined.
struct TileSettings {
  std::optional<uint64_t> cell_count;  // per tile; if unset, the store keeps its current size
  bool trims_trees = false;            // see TileStore::trims_trees
};

// Defines the tiles of one prove.
class TileStore {
 public:
  explicit TileStore(uint64_t tile_cells = kDefaultTileCells);  // with a cache of its own
  explicit TileStore(std::shared_ptr<TileCache> cache) : cache_(std::move(cache)) {}

  // Nothing is computed until a workspace reads the tile.
  TilePtr Define(uint64_t rows, std::vector<CellType> types, Origin origin,
                 Tile::ComputeFunction compute);
  TilePtr Define(uint64_t rows, uint64_t word_columns, Origin origin,
                 Tile::ComputeFunction compute);

  // The number of columns of `rows` rows in one tile.
  uint64_t GetTileWidth(uint64_t rows) const { return std::max<uint64_t>(tile_cells_ / rows, 1); }

  // Whether tall Merkle trees store only their upper levels, which makes openings a little slower.
  bool trims_trees() const { return trims_trees_; }

  // Affects only the tiles that are defined afterwards.
  void ApplySettings(const TileSettings& settings) {
    tile_cells_ = settings.cell_count.value_or(tile_cells_);
    trims_trees_ = settings.trims_trees;
  }

 private:
  std::shared_ptr<TileCache> cache_;
  uint64_t tile_cells_ = kDefaultTileCells;
  uint64_t tile_count_ = 0;
  bool trims_trees_ = false;
};

}  // namespace spillway

#endif  // SPILLWAY_STARK_TILES_TILE_H_
