// An insert-only hash map in an arena.
#ifndef SPILLWAY_ETHEREUM_PRIMITIVES_HASH_MAP_H_
#define SPILLWAY_ETHEREUM_PRIMITIVES_HASH_MAP_H_

#include <cstddef>
#include <cstdint>

#include "ethereum/primitives/arena.h"
#include "zkvm/crypto/uint.h"

namespace spillway::validator {

// A hash function keyed by the block hash, which the sender of a transaction cannot predict.
class KeyedHasher {
 public:
  explicit KeyedHasher(const Hash& block_hash)
      : seed_(block_hash.word[0]), multiplier_(block_hash.word[1] | uint64_t{1} << 63 | 1) {}

  // Each round folds in the high half of the product. Without it, a difference in a limb's top bits
  // would stay there, and such keys would collide under every multiplier.
  template <int N>
  SPILLWAY_ALWAYS_INLINE uint64_t operator()(const crypto::UInt<N>& key) const {
    uint64_t state = seed_;
    for (const uint64_t limb : key.limb) {
      const crypto::U128 product = crypto::U128{state ^ limb} * multiplier_;
      state = static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
    }
    return state * multiplier_;
  }

 private:
  uint64_t seed_;
  uint64_t multiplier_;
};

// Values start as zero bytes, and never move.
template <class Key, class Value>
class HashMap {
 public:
  HashMap(const KeyedHasher& hasher, Arena& arena)
      : hasher_(hasher), arena_(arena), buckets_(arena.New<Node*>(bucket_count())) {}

  // Calls `initialize` on a value that is new.
  template <class Initialize>
  SPILLWAY_ALWAYS_INLINE Value& Get(const Key& key, const Initialize& initialize) {
    Node*& head = buckets_[hasher_(key) >> shift_];
    for (Node* node = head; node != nullptr; node = node->next) {
      if (node->key == key) return node->value;
    }
    Value& value = Insert(key, head);
    initialize(value);
    return value;
  }

 private:
  struct Node {
    Node* next;
    Key key;
    Value value;
  };

  size_t bucket_count() const { return size_t{1} << (64 - shift_); }

  [[gnu::noinline]] Value& Insert(const Key& key, Node*& head) {
    Node* const node = arena_.New<Node>();
    node->key = key;
    node->next = head;
    head = node;
    if (++size_ > bucket_count()) Grow();
    return node->value;
  }

  void Grow() {
    const std::span<Node*> old(buckets_, bucket_count());
    shift_ -= 3;
    buckets_ = arena_.New<Node*>(bucket_count());
    for (Node* node : old) {
      while (node != nullptr) {
        Node*& head = buckets_[hasher_(node->key) >> shift_];
        Node* const next = node->next;
        node->next = head;
        head = node;
        node = next;
      }
    }
  }

  KeyedHasher hasher_;
  Arena& arena_;
  int shift_ = 64 - 12;
  Node** buckets_;
  size_t size_ = 0;
};

}  // namespace spillway::validator

#endif  // SPILLWAY_ETHEREUM_PRIMITIVES_HASH_MAP_H_
