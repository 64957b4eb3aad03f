// The encoding of one node of a Merkle Patricia trie.
//
// A reference is how a parent holds a child: the empty string, the string of the child's hash, or
// the child itself if its encoding is shorter than a hash. Depths and paths count nibbles.
#ifndef SPILLWAY_ETHEREUM_STATE_TRIE_NODE_H_
#define SPILLWAY_ETHEREUM_STATE_TRIE_NODE_H_

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "ethereum/primitives/reject.h"
#include "ethereum/primitives/rlp.h"
#include "ethereum/primitives/types.h"

namespace spillway::validator {

inline constexpr size_t kRadix = 16;
inline constexpr size_t kMaxDepth = 2 * sizeof(Hash);
inline constexpr uint8_t kHashPrefix = kRlpString + sizeof(Hash);
inline constexpr size_t kMaxReference = 1 + sizeof(Hash);
inline constexpr size_t kFullBranchItems = kRadix * kMaxReference + 1;
inline constexpr size_t kFullBranch = 3 + kFullBranchItems;
inline constexpr uint8_t kLeafFlag = 0x20;
inline constexpr uint8_t kOddFlag = 0x10;

inline size_t GetNibble(const uint8_t* bytes, size_t index) {
  return index % 2 == 0 ? bytes[index / 2] >> 4 : bytes[index / 2] & 15;
}

inline void SetNibble(uint8_t* bytes, size_t index, size_t nibble) {
  uint8_t& byte = bytes[index / 2];
  byte = index % 2 == 0 ? nibble << 4 | (byte & 15) : (byte & 0xf0) | nibble;
}

inline Bytes GetReference(const uint8_t* start) {
  return {start, size_t{1} + *start % (kRlpList - kRlpString)};
}

// The reference at `index` among the items of a valid branch.
inline const uint8_t* FindChild(Bytes items, size_t index) {
  if (items.size() == kFullBranchItems) return &items[index * kMaxReference];
  const uint8_t* reference = items.data();
  for (; index != 0; --index) reference += GetReference(reference).size();
  return reference;
}

// Whether the non-empty payload of a node starts as a branch's does, rather than with a path.
inline bool HasBranchLayout(Bytes items) {
  if (items[0] != kHashPrefix) return items[0] == kRlpString || items[0] >= kRlpList;
  // A path can be as long as a hash, but is followed by exactly one item.
  if (items.size() <= kMaxReference) return false;
  const uint8_t second = items[kMaxReference];
  return (second == kRlpString || second == kHashPrefix || second >= kRlpList) &&
         kMaxReference + GetReference(&items[kMaxReference]).size() < items.size();
}

// Rejects the block unless `encoding` is a canonical branch, extension or leaf, and so is every
// node embedded in it.
void ValidateTrieNode(Bytes encoding);

// A view of an encoding that has passed ValidateTrieNode. It makes no bounds checks of its own.
class TrieNode {
 public:
  explicit TrieNode(Bytes encoding) : encoding_(encoding), items_(StripPrefix(encoding, kRlpList)) {
    if (encoding.size() == kFullBranch || HasBranchLayout(items_)) return;
    path_ = items_[0] < kRlpString ? items_.first(1) : GetReference(items_.data()).subspan(1);
    items_ = {path_.data() + path_.size(), items_.data() + items_.size()};
  }

  bool is_branch() const { return path_.empty(); }
  bool is_leaf() const { return (path_[0] & kLeafFlag) != 0; }
  // A branch's references, an extension's one reference, or a leaf's value as an RLP string.
  Bytes items() const { return items_; }
  Bytes value() const { return items_[0] < kRlpString ? items_ : StripPrefix(items_, kRlpString); }

  // Rejects the block unless this is a branch that can be at `depth`.
  void RequireBranch(size_t depth) const {
    if (!is_branch()) RejectTrieNode(encoding_, "the child of an extension is not a branch");
    if (depth >= kMaxDepth) RejectTrieNode(encoding_, "a branch is at depth 64");
  }

  // Writes the path of a leaf or an extension into `key` from `depth` on, and returns its end.
  size_t CopyPath(Hash& key, size_t depth) const {
    const size_t first = (path_[0] & kOddFlag) != 0 ? 1 : 2;
    const size_t end = depth + 2 * path_.size() - first;
    if (is_leaf() ? end != kMaxDepth : end >= kMaxDepth) {
      RejectTrieNode(encoding_, "the path does not fit a key of 64 nibbles");
    }
    if (end % 2 == 0) {
      if (first == 1) SetNibble(key.data(), depth, path_[0] & 15);
      std::memcpy(key.data() + (depth + 1) / 2, path_.data() + 1, path_.size() - 1);
    } else {
      for (size_t i = depth; i < end; ++i) {
        SetNibble(key.data(), i, GetNibble(path_.data(), first + i - depth));
      }
    }
    return end;
  }

 private:
  // `kind` is kRlpString or kRlpList.
  static Bytes StripPrefix(Bytes item, uint8_t kind) {
    const size_t length = item[0] - kind;
    return item.subspan(length <= kRlpMaxShort ? 1 : 1 + length - kRlpMaxShort);
  }

  Bytes encoding_;
  Bytes items_;
  Bytes path_;  // in the hex-prefix encoding
};

}  // namespace spillway::validator

#endif  // SPILLWAY_ETHEREUM_STATE_TRIE_NODE_H_
