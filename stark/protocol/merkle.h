// The node layout of a Merkle opening.
//
// Each coset of an LDE has its own tree, and a commitment is all their roots. A leaf is the hash of
// a row of the tallest columns. Node r of the level of m nodes is the hash of nodes r and r + m of
// the level below, followed by row r of any columns that have m rows. So a query at row r opens row
// r mod m of every shorter table, which is also the query's row after FRI folding.
//
// Leaves and nodes need no tags. The key and the heights fix the depth and the length of every
// hashed message before any challenge is drawn, so no message can be substituted for another.
#ifndef SPILLWAY_STARK_PROTOCOL_MERKLE_H_
#define SPILLWAY_STARK_PROTOCOL_MERKLE_H_

#include <cstdint>
#include <vector>

#include "lde/domain.h"
#include "stark/protocol/transcript.h"

namespace spillway {

// The sorted, distinct row indices of `queries` in a level of height `rows`.
RowSet MapQueriesToRows(const std::vector<uint64_t>& queries, PowerOfTwo rows);

// One level of the authentication paths from a coset's queries to the root. It is shared by all
// trees that have a level of this size.
struct PathLevel {
  RowSet rows;      // the nodes on a query's path
  RowSet siblings;  // the other nodes that the level above needs
  // The children of the next level's nodes, as indices into `rows` followed by `siblings`: all left
  // children in order, then all right children.
  std::vector<uint32_t> children;
};
using Paths = std::vector<PathLevel>;  // indexed by log2 of the level's size

Paths ComputePaths(const RowSet& queries, PowerOfTwo leaves);

// The nodes that an opening must supply, as m + r for node r of the level of m nodes: the leaves'
// level first, and in each level in increasing order.
std::vector<uint64_t> ListSiblings(const RowSet& queries, PowerOfTwo leaves);

}  // namespace spillway

#endif  // SPILLWAY_STARK_PROTOCOL_MERKLE_H_
