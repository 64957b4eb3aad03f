#include "stark/protocol/merkle.h"

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <vector>

namespace spillway {

RowSet MapQueriesToRows(const std::vector<uint64_t>& queries, PowerOfTwo rows) {
  RowSet set = queries;
  for (uint64_t& row : set) row &= rows.value() - 1;
  std::ranges::sort(set);
  set.erase(std::unique(set.begin(), set.end()), set.end());
  return set;
}

Paths ComputePaths(const RowSet& queries, PowerOfTwo leaves) {
  Paths paths(leaves.log() + 1);
  paths.back().rows = MapQueriesToRows(queries, leaves);
  for (int log = leaves.log(); log > 0; --log) {
    PathLevel& level = paths[log];
    const uint64_t half = uint64_t{1} << (log - 1);
    RowSet& parents = paths[log - 1].rows;
    parents.reserve(level.rows.size());
    const auto right = std::ranges::lower_bound(level.rows, half);
    RowSet lowered(right, level.rows.end());
    for (uint64_t& row : lowered) row -= half;
    std::set_union(level.rows.begin(), right, lowered.begin(), lowered.end(),
                   std::back_inserter(parents));

    // Children are visited in increasing order, which is also the order of `level.rows`.
    level.children.reserve(2 * parents.size());
    level.siblings.reserve(parents.size());
    size_t next = 0;
    for (const uint64_t side : {uint64_t{0}, half}) {
      for (const uint64_t parent : parents) {
        if (next < level.rows.size() && level.rows[next] == parent + side) {
          level.children.push_back(next++);
        } else {
          level.children.push_back(level.rows.size() + level.siblings.size());
          level.siblings.push_back(parent + side);
        }
      }
    }
  }
  return paths;
}

std::vector<uint64_t> ListSiblings(const RowSet& queries, PowerOfTwo leaves) {
  const Paths paths = ComputePaths(queries, leaves);
  std::vector<uint64_t> nodes;
  for (int log = leaves.log(); log > 0; --log) {
    for (const uint64_t row : paths[log].siblings) nodes.push_back((uint64_t{1} << log) + row);
  }
  return nodes;
}

}  // namespace spillway
