// Finds the row of a lookup table from a tuple's key, by open addressing.
#ifndef SPILLWAY_STARK_STRATEGY_LOOKUP_INDEX_H_
#define SPILLWAY_STARK_STRATEGY_LOOKUP_INDEX_H_

#include <cstdint>

#include "lde/domain.h"
#include "spillway/field.h"

namespace spillway {

struct LookupIndex {
  static constexpr uint64_t kAbsent = ~uint64_t{0};  // no key is this large

  // (key, row) pairs; an empty slot is kAbsent twice. Has at least two slots, and an empty one.
  const uint64_t* entries;
  PowerOfTwo slots;

  // The first slot of the probe sequence for `key`.
  SPILLWAY_INLINE uint64_t GetHomeSlot(uint64_t key) const {
    return key * 0x9E3779B97F4A7C15 >> (64 - slots.log());
  }

  // The slot that holds `key`, or else the empty slot where it would be inserted.
  SPILLWAY_INLINE uint64_t SlotOf(uint64_t key) const {
    uint64_t slot = GetHomeSlot(key);
    while (entries[2 * slot] != key && entries[2 * slot] != kAbsent) {
      slot = (slot + 1) % slots.value();
    }
    return slot;
  }

  SPILLWAY_INLINE uint64_t FindRow(uint64_t key) const { return entries[2 * SlotOf(key) + 1]; }
};

}  // namespace spillway

#endif  // SPILLWAY_STARK_STRATEGY_LOOKUP_INDEX_H_
