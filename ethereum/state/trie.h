// Merkle Patricia tries, read and updated straight from their nodes' encodings.
#ifndef SPILLWAY_ETHEREUM_STATE_TRIE_H_
#define SPILLWAY_ETHEREUM_STATE_TRIE_H_

#include <cstddef>
#include <cstdint>
#include <span>

#include "ethereum/primitives/arena.h"
#include "ethereum/primitives/input.h"
#include "ethereum/primitives/rlp.h"
#include "ethereum/primitives/types.h"

namespace spillway::validator {

// No key of a trie may be a prefix of another, which holds for hashes and for RLP integers.
struct TrieChange {
  Hash key;
  size_t key_size;  // in bytes; the rest of `key` is zero
  Bytes value;      // empty to remove the key
};

class Tries {
 public:
  Tries(Input& input, Arena& arena) : input_(input), arena_(arena), scratch_(arena) {}

  // The value at a hashed key, or an empty span if the trie proves that the key is absent.
  Bytes Find(const Hash& root, const Hash& key);

  // The root after `changes`, whose keys must differ. They are applied in one pass, so a removal
  // needs a sibling's node only if that sibling ends as its branch's only child.
  Hash Update(const Hash& root, std::span<const TrieChange> changes);

  // The root of the trie that maps each index to its item.
  Hash ComputeListRoot(std::span<const Bytes> items);

 private:
  struct Subtrie;
  using Changes = std::span<const TrieChange* const>;

  Bytes LoadNode(const Hash& hash);
  Bytes Resolve(const uint8_t* reference);
  void Open(Subtrie& subtrie, size_t depth);
  void Apply(Subtrie& subtrie, size_t depth, Changes changes);
  void ApplyToChildren(Subtrie& subtrie, size_t depth, Changes changes);
  void WriteSubtrie(const Subtrie& subtrie, size_t depth, RlpWriter& out);

  Input& input_;
  Arena& arena_;
  Scratch scratch_;
};

}  // namespace spillway::validator

#endif  // SPILLWAY_ETHEREUM_STATE_TRIE_H_
