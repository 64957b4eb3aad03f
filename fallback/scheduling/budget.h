// Estimates a shard's peak memory, and derives the tile size and admission weight from the
// available capacity.

#ifndef SPILLWAY_FALLBACK_SCHEDULING_BUDGET_H_
#define SPILLWAY_FALLBACK_SCHEDULING_BUDGET_H_

#include <atomic>
#include <cstdint>

#include "fallback/scheduling/weighted_semaphore.h"
#include "stark/protocol/shape.h"
#include "stark/strategy/strategy.h"

namespace spillway {

struct Footprint {
  Footprint() = default;
  Footprint(const KeyData& key, const ShardShape& shape);

  // Returns the best tile size for these capacities. Small tiles slow the host down, so
  // `device_capacity` is ignored if it is below `min_bytes`: the host commits in that case.
  uint64_t ChooseTileCellCount(uint64_t device_capacity, uint64_t host_capacity) const;
  // The weight for the admission semaphore. Zero for a shard that is too small to be queued.
  uint64_t GetAdmissionWeight(uint64_t capacity) const;

  uint64_t cells = 0;       // committed in any round, before extension
  uint64_t peak_bytes = 0;  // if nothing is evicted, a step's transient buffers included
  uint64_t min_bytes = 0;   // needed by the largest commitment, with the smallest tiles
  uint64_t blowup = 1;
};

// Tracks the memory capacity of one strategy, for admission and tile sizing. Thread-safe.
class Budget {
 public:
  explicit Budget(Strategy& strategy) : strategy_(strategy) {}

  // Skips measuring if `footprint` fits in reserved memory or in 1/256 of the last capacity.
  uint64_t GetCapacity(const Footprint& footprint);
  uint64_t Measure();
  uint64_t last_measured() const { return capacity_; }

  // Whether the capacity has fallen below its baseline, as when another process allocates.
  bool HasCapacityDropped();
  // Makes the last measured capacity the baseline of HasCapacityDropped.
  void ResetCapacityBaseline() { best_ = capacity_.load(); }

 private:
  Strategy& strategy_;
  std::atomic<uint64_t> best_ = 0;
  std::atomic<uint64_t> capacity_ = 0;
};

}  // namespace spillway

#endif  // SPILLWAY_FALLBACK_SCHEDULING_BUDGET_H_
