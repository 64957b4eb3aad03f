// The row-hashing loop, shared by the SIMD path and the scalar remainder.
#ifndef SPILLWAY_FALLBACK_HOST_MESSAGES_H_
#define SPILLWAY_FALLBACK_HOST_MESSAGES_H_

#include <cstdint>

#include "field/lanes.h"
#include "lde/column.h"
#include "spillway/field.h"
#include "spillway/verifier.h"
#include "stark/hash/message.h"

namespace spillway::host {

// The arguments of HashRows, with a non-owning pointer to the column list.
struct Messages {
  Hash hash;
  const uint64_t* const* words;
  MessagePart part;
  WordColumns state;
  WordColumns digests;
};

// Hashes one row per lane while a full vector of rows remains. Returns the first unhashed row.
template <class Hasher>
SPILLWAY_INLINE uint64_t HashWith(const Messages& messages, uint64_t row, uint64_t end) {
  using Word = typename Hasher::Word;
  // A row spans more column streams than the hardware prefetcher can track.
  constexpr uint64_t kPrefetchRows = 32;
  constexpr int kLineWords = 8;
  const auto from_row = [&](WordColumns columns) {
    return columns.data == nullptr ? WordColumns() : columns.FromRow(row);
  };
  for (; row + Lanes<Word>::kCount <= end; row += Lanes<Word>::kCount) {
    const auto message = [words = messages.words, row](uint32_t i) __attribute__((always_inline)) {
      for (int lane = 0; lane < Lanes<Word>::kCount; lane += kLineWords) {
        __builtin_prefetch(words[i] + row + lane + kPrefetchRows, 0, 2);
      }
      return Lanes<Word>::Load(words[i] + row);
    };
    Hasher::Absorb(message, messages.part, from_row(messages.state), from_row(messages.digests));
  }
  return row;
}

}  // namespace spillway::host

#endif  // SPILLWAY_FALLBACK_HOST_MESSAGES_H_
