// Ethereum's Keccak-256 of a message of little-endian 64-bit words, over any lane type.
#ifndef SPILLWAY_STARK_HASH_KECCAK256_H_
#define SPILLWAY_STARK_HASH_KECCAK256_H_

#include <cstdint>
#include <utility>

#include "field/lanes.h"
#include "lde/column.h"
#include "spillway/field.h"
#include "spillway/keccak.h"
#include "stark/hash/message.h"

namespace spillway {

template <class U64>
class Keccak256 {
 public:
  using Word = U64;
  static constexpr uint32_t kBlockWords = keccak::kRateLanes;

  SPILLWAY_INLINE static constexpr uint32_t GetStateWordCount(uint32_t /*total_words*/) {
    return keccak::kLanes;
  }

  // See MessagePart. `message(i)` gives word part.begin + i.
  template <class Message>
  SPILLWAY_INLINE static void Absorb(const Message& message, MessagePart part, WordColumns state,
                                     WordColumns digest) {
    keccak::State<Word> a;
    for (int i = 0; i < keccak::kLanes; ++i) {
      a[i] = part.begin == 0 ? Word(uint64_t{0}) : Lanes<Word>::Load(state[i]);
    }
    const bool last = part.end == part.total;
    for (uint32_t at = part.begin; at < part.end + (last ? 1 : 0); at += kBlockWords) {
      XorBlock(message, at - part.begin, part.end - at, a,
               std::make_integer_sequence<int, kBlockWords>());
      keccak::Permute(a);
    }
    if (last) {
      for (uint32_t i = 0; i < kDigestWords; ++i) Lanes<Word>::Store(a[i], digest[i]);
    } else {
      for (int i = 0; i < keccak::kLanes; ++i) Lanes<Word>::Store(a[i], state[i]);
    }
  }

 private:
  template <class Message, int... kWord>
  SPILLWAY_INLINE static void XorBlock(const Message& message, uint32_t first, uint32_t left,
                                       keccak::State<Word>& a,
                                       std::integer_sequence<int, kWord...> /*all*/) {
    if (left >= kBlockWords) {
      ((a[kWord] = a[kWord] ^ message(first + kWord)), ...);
      return;
    }
    // The padding is a one bit after the message, and another at the end of its block.
    ((a[kWord] =
          a[kWord] ^ (kWord < left ? message(first + kWord) : Word(uint64_t{kWord == left}))),
     ...);
    a[kBlockWords - 1] = a[kBlockWords - 1] ^ Word(uint64_t{1} << 63);
  }
};

}  // namespace spillway

#endif  // SPILLWAY_STARK_HASH_KECCAK256_H_
