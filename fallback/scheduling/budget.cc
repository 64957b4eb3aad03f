#include "fallback/scheduling/budget.h"

#include <algorithm>

#include "stark/hash/hash.h"
#include "stark/tiles/tile.h"

namespace spillway {
namespace {

// Columns of the tallest instance, per coset, for the DEEP weights and sums and the FRI layers.
constexpr uint64_t kTransientColumns = 16;
// A step holds a few batches of tiles at once, and each extended tile is `blowup` times as large.
constexpr uint64_t kTilesPerMemory = 32;
// Below this size, launch overhead outweighs the memory saved, unless the whole shard is small.
constexpr uint64_t kMinTileCells = uint64_t{1} << 22;
constexpr uint64_t kSmallShare = 16;
// Extra columns per coset during a commitment: a trimmed tree's top levels, a trace and twiddles.
constexpr uint64_t kSpareColumns = 8;
// Smaller capacity drops are ignored: loading a CUDA module causes them, not another process.
constexpr uint64_t kNoiseBytes = uint64_t{64} << 20;

// Words per coset: the full tree, one column batch, and the hash state if more batches follow.
uint64_t GetMinCommitWords(Hash hash, const TreeLevel& leaves) {
  const uint32_t batch = std::min(leaves.width, GetBlockWordCount(hash));
  const uint32_t state = batch < leaves.width ? GetStateWordCount(hash, leaves.width) : 0;
  return leaves.rows.value() * (2 * kDigestWords + batch + state + kSpareColumns);
}

}  // namespace

Footprint::Footprint(const KeyData& key, const ShardShape& shape) : blowup(key.blowup().value()) {
  for (const auto& [table, rows] : shape.instances)
    cells += rows.value() * key.layouts[table].committed_width();
  uint64_t tree_words = 0;
  for (const TreeShape& tree : shape.trees) {
    if (tree.empty()) continue;
    tree_words += 2 * kDigestWords * tree.front().rows.value();
    min_bytes = std::max(min_bytes,
                         sizeof(uint64_t) * blowup * GetMinCommitWords(key.hash(), tree.front()));
  }
  const uint64_t transient_words = kTransientColumns * shape.heights.front().value();
  peak_bytes = sizeof(uint64_t) * (cells + blowup * (cells + tree_words + transient_words));
}

uint64_t Footprint::ChooseTileCellCount(uint64_t device_capacity, uint64_t host_capacity) const {
  const uint64_t capacity =
      device_capacity < min_bytes ? host_capacity : std::min(device_capacity, host_capacity);
  if (peak_bytes <= capacity) return kDefaultTileCells;
  const uint64_t min_cell_count = std::min(kMinTileCells, cells / kTilesPerMemory + 1);
  return std::clamp(capacity / (kTilesPerMemory * sizeof(uint64_t) * blowup), min_cell_count,
                    kDefaultTileCells);
}

uint64_t Footprint::GetAdmissionWeight(uint64_t capacity) const {
  if (peak_bytes <= capacity / kSmallShare) return 0;
  return peak_bytes >= capacity
             ? WeightedSemaphore::kTotalWeight
             : __uint128_t{WeightedSemaphore::kTotalWeight} * peak_bytes / capacity;
}

uint64_t Budget::GetCapacity(const Footprint& footprint) {
  const uint64_t reserved = strategy_.memory_use().reserved;
  const uint64_t known = capacity_;
  const bool is_settled =
      footprint.peak_bytes <= std::max(reserved, known / kSmallShare / kSmallShare);
  return is_settled ? std::max(known, reserved) : Measure();
}

uint64_t Budget::Measure() {
  const uint64_t capacity = capacity_ = strategy_.Capacity();
  if (capacity > best_) best_ = capacity;
  return capacity;
}

bool Budget::HasCapacityDropped() { return Measure() + kNoiseBytes < best_; }

}  // namespace spillway
