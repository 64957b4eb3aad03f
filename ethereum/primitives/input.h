// The validator's input: a block, and the byte strings of its witness, indexed by their hashes.
//
//   Prologue | IndexEntry[index_size] | the block | records
//
// A record is a 64-bit length and that many bytes, at a multiple of 8. Code is followed by
// kCodePadding zeros. The index is a hint: a string is hashed when first asked for, so a wrong
// index can only make a string go missing.
#ifndef SPILLWAY_ETHEREUM_PRIMITIVES_INPUT_H_
#define SPILLWAY_ETHEREUM_PRIMITIVES_INPUT_H_

#include <cstddef>
#include <cstdint>

#include "ethereum/primitives/arena.h"
#include "ethereum/primitives/types.h"

namespace spillway::validator {

// A last PUSH32 reads 32 of these, and then comes a STOP.
inline constexpr size_t kCodePadding = 40;

struct Prologue {
  uint32_t index_size;
  uint32_t block_size;
  // Odd, and derived from the block, so that a sender cannot choose hashes that cluster in the
  // index.
  uint64_t index_multiplier;
};

// Entries are inserted by linear probing from their home slot, without wrapping around.
struct IndexEntry {
  static uint32_t GetTag(const Hash& hash) { return static_cast<uint32_t>(hash.word[0]); }
  // `keyed_hash` is the hash's first word times Prologue::index_multiplier.
  static size_t GetHomeSlot(uint64_t keyed_hash, size_t home_count) {
    return static_cast<size_t>(crypto::U128{keyed_hash} * home_count >> 64);
  }

  uint32_t tag;
  uint32_t offset;  // of the record in the input, or 0 if the entry is vacant
};

// The last eighth of the index has no home slots, and holds probe overflow.
constexpr size_t CountHomeSlots(size_t index_size) { return index_size - index_size / 8; }

class Input {
 public:
  struct Record {
    Bytes bytes() const { return {data, size}; }

    const uint8_t* data;  // null until the record has been hashed
    size_t size;
    Hash hash;
    bool is_valid_trie_node;  // set by Tries, which validates each node once
  };

  // The bytes must be aligned to 8, and outlive this.
  Input(Bytes bytes, Arena& arena);

  Bytes block() const { return block_; }

  // The string with this Keccak-256 hash. If there is none, rejects it as a missing `kind`.
  Record& FindRecord(const Hash& hash, const char* kind);
  Bytes FindPreimage(const Hash& hash, const char* kind) { return FindRecord(hash, kind).bytes(); }
  // Likewise, for a string that is followed by kCodePadding zeros.
  Bytes FindPaddedCode(const Hash& hash);

 private:
  void HashRecord(size_t offset, Record& record) const;

  Bytes bytes_;
  Bytes block_;
  std::span<const IndexEntry> index_;
  uint64_t index_multiplier_;
  Record* records_;  // for each entry of the index
};

}  // namespace spillway::validator

#endif  // SPILLWAY_ETHEREUM_PRIMITIVES_INPUT_H_
