// The sizes of all parts of a proof, derived from the key and the instances' heights.
#ifndef SPILLWAY_STARK_PROTOCOL_SHAPE_H_
#define SPILLWAY_STARK_PROTOCOL_SHAPE_H_

#include <cstdint>
#include <span>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "lde/domain.h"
#include "spillway/verifier.h"
#include "stark/air/layout.h"
#include "stark/protocol/key.h"
#include "stark/protocol/words.h"

namespace spillway {

inline constexpr uint64_t kMaxShards = 1 << 16;
inline constexpr uint64_t kMaxInstances = 1 << 12;  // in a shard
inline constexpr uint64_t kMaxShardWidth = 1 << 24;
inline constexpr PowerOfTwo kMaxFinalRows = PowerOfTwo::FromLog(7);

struct Instance {
  uint32_t table;
  PowerOfTwo rows;
};

// Adjacent columns of one instance.
struct Segment {
  uint32_t instance;
  Range columns;
};

// The columns that are hashed into a Merkle tree at one height.
struct TreeLevel {
  PowerOfTwo rows;  // in each coset
  uint32_t width = 0;
  std::vector<Segment> segments;  // none for a FRI layer
};

// Tallest first. Empty if the round commits to no columns.
using TreeShape = std::vector<TreeLevel>;

struct FriLayer {
  PowerOfTwo rows;
  PowerOfTwo arity;

  PowerOfTwo folded_rows() const { return rows / arity; }
  // A leaf holds the `arity` values of one fold: all first components, then second, then third.
  TreeShape tree() const {
    return {{folded_rows(), static_cast<uint32_t>(kExtensionDegree * arity.value())}};
  }
};

struct ColumnId {
  uint32_t instance;
  uint32_t column;
};

struct ShardShape {
  // Indices into `trees`. One tree for each instance with preprocessed columns follows these.
  static constexpr size_t kMain = 0, kAux = 1, kQuotient = 2, kFirstPreprocessed = 3;

  // `shard_instances` must be non-empty and must have passed CheckShard.
  ShardShape(const KeyData& key, std::vector<Instance> shard_instances);

  // In the order of the trees and their rows, which is the order of the DEEP combination.
  std::vector<ColumnId> ListColumnsAtHeight(PowerOfTwo rows) const;

  std::vector<Instance> instances;
  std::vector<PowerOfTwo> heights;  // distinct, tallest first
  std::vector<TreeShape> trees;
  std::vector<FriLayer> fri_layers;
  PowerOfTwo final_rows;  // the length of FRI's last polynomial
};

// A proof lists a shard's instances as their count, then each one's table index and log2 height.
Words EncodeInstances(std::span<const Instance> instances);
absl::StatusOr<std::vector<Instance>> DecodeInstances(const KeyData& key, WordReader& reader);
// The prefix of `words` that EncodeInstances wrote. `words` is trusted.
WordSpan GetEncodedInstances(WordSpan words);

// Checks the statement against the key.
absl::Status CheckStatement(const KeyData& key, const Statement& statement);

absl::Status CheckShardCount(uint64_t shard_count);

// Checks an instance's height against its table's set height and period.
absl::Status CheckHeight(const KeyData& key, const Instance& instance);

// The checks of CheckInstances that depend on only one shard.
absl::Status CheckShard(const KeyData& key, const std::vector<Instance>& shard);

// Checks each table's heights and number of instances, and that multiplicities cannot wrap around.
absl::Status CheckInstances(const KeyData& key, const Statement& statement,
                            std::span<const std::vector<Instance>> shards);

}  // namespace spillway

#endif  // SPILLWAY_STARK_PROTOCOL_SHAPE_H_
