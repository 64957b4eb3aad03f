// A lookup table that holds the multiples of 3, and lookups into it.
#ifndef SPILLWAY_TESTS_SUPPORT_RANDOM_LOOKUPS_H_
#define SPILLWAY_TESTS_SUPPORT_RANDOM_LOOKUPS_H_

#include <algorithm>
#include <cstdint>

#include "stark/strategy/lookup_index.h"
#include "tests/field/test_values.h"

namespace spillway::test {

inline constexpr uint64_t kLookupTableRows = 3000;
inline constexpr PowerOfTwo kLookupSlots = PowerOfTwo::FromLog(12);

// `entries` has two words for each slot.
inline LookupIndex IndexMultiplesOfThree(uint64_t* entries) {
  std::fill_n(entries, 2 * kLookupSlots.value(), LookupIndex::kAbsent);
  const LookupIndex index = {entries, kLookupSlots};
  for (uint64_t row = 0; row < kLookupTableRows; ++row) {
    const uint64_t slot = index.SlotOf(3 * row);
    entries[2 * slot] = 3 * row;
    entries[2 * slot + 1] = row;
  }
  return index;
}

// Half of the lookups share one key, a third of the rest are in the table, and their sums carry.
inline void GenerateLookups(TestValues& values, uint32_t lookups, uint64_t rows,
                            WordColumns pairs) {
  for (uint64_t i = 0; i < lookups * rows; ++i) {
    pairs[i / rows * 2][i % rows] = values.Below(2) == 0 ? 0 : values.Below(3 * kLookupTableRows);
    pairs[i / rows * 2 + 1][i % rows] = values.Below(4) << values.Below(40);
  }
}

}  // namespace spillway::test

#endif  // SPILLWAY_TESTS_SUPPORT_RANDOM_LOOKUPS_H_
