// Given a changed cell, searches the matching sends and receives for the other cells that must
// change so that every bus stays balanced.
#ifndef SPILLWAY_STARK_DEBUG_LINKED_CELLS_H_
#define SPILLWAY_STARK_DEBUG_LINKED_CELLS_H_

#include <cstdint>
#include <span>
#include <vector>

#include "stark/debug/table_probe.h"

namespace spillway {

class LinkedCellSearch {
 public:
  // `probes` outlives this. Find changes their current rows.
  explicit LinkedCellSearch(std::span<TableProbe> probes) : probes_(probes) {}

  // Further changes that cancel `effect`, the effect of `change`, or none if the search fails. Each
  // is checked with the earlier ones applied, so together they satisfy every constraint and lookup.
  // A receive cancels only a send of the same old and new tuple, so swapping two rows' values is
  // not a result.
  std::vector<CellChange> Find(const CellChange& change, const CellEffect& effect);

 private:
  struct IndexEntry {
    uint64_t hash;
    uint64_t row;
    uint32_t interaction;
    uint16_t probe_index;
    bool is_send;
  };

  void BuildIndex();
  // Extends `changes_` until nothing in `unmatched` remains. Restores it on failure.
  bool CancelMessages(const std::vector<MessageChange>& unmatched);
  // Like CancelMessages, but cancels `unmatched.front()` by changing a cell that `entry` reads.
  bool CancelAtEntry(const IndexEntry& entry, const std::vector<MessageChange>& unmatched);

  std::span<TableProbe> probes_;
  bool has_index_ = false;
  std::vector<IndexEntry> index_;  // every row's messages, sorted by hash and then by is_send
  std::vector<CellChange> changes_;
  int attempt_count_ = 0;  // in the current call of Find
};

}  // namespace spillway

#endif  // SPILLWAY_STARK_DEBUG_LINKED_CELLS_H_
