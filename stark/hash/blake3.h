// BLAKE3 of a message of little-endian 64-bit words, over any lane type.
#ifndef SPILLWAY_STARK_HASH_BLAKE3_H_
#define SPILLWAY_STARK_HASH_BLAKE3_H_

#include <cstdint>
#include <utility>

#include "field/lanes.h"
#include "lde/column.h"
#include "spillway/field.h"
#include "stark/hash/message.h"

namespace spillway {

// A 64-bit word as the two 32-bit words that BLAKE3 reads.
template <class U32>
struct Halves {
  U32 low;
  U32 high;
};

template <>
struct Lanes<Halves<uint32_t>> {
  static constexpr int kCount = 1;
  SPILLWAY_INLINE static Halves<uint32_t> Load(const uint64_t* from) {
    const uint64_t word = *from;
    return {static_cast<uint32_t>(word), static_cast<uint32_t>(word >> 32)};
  }
  SPILLWAY_INLINE static void Store(Halves<uint32_t> value, uint64_t* to) {
    *to = uint64_t{value.high} << 32 | value.low;
  }
};

template <int kBits>
SPILLWAY_INLINE uint32_t RotateRight(uint32_t x) {
  return x >> kBits | x << (32 - kBits);
}

// U32 is uint32_t, or any type with +, ^, a RotateRight overload and a uint32_t constructor.
template <class U32>
class Blake3 {
 public:
  using Word = Halves<U32>;
  static constexpr uint32_t kBlockWords = 8;

  // The state is the current chunk's chaining value, then a stack of finished subtrees.
  SPILLWAY_INLINE static constexpr uint32_t GetStateWordCount(uint32_t total_words) {
    uint32_t words = kDigestWords;
    for (uint64_t covered = kChunkWords; covered < total_words; covered *= 2) words += kDigestWords;
    return words;
  }

  // See MessagePart. `message(i)` gives word part.begin + i.
  template <class Message>
  SPILLWAY_INLINE static void Absorb(const Message& message, MessagePart part, WordColumns state,
                                     WordColumns digest) {
    U32 cv[8];
    Initialize(cv);
    if (part.begin % kChunkWords != 0) Load(state, cv);
    uint32_t at = part.begin;
    do {
      U32 block[16];
      ReadBlock(message, at - part.begin, part.end - at, block,
                std::make_integer_sequence<int, kBlockWords>());
      const uint32_t chunk = at / kChunkWords;
      const bool last = at + kBlockWords >= part.total;
      const bool ends_chunk = last || (at + kBlockWords) % kChunkWords == 0;
      Compress(cv, block, chunk, 8 * (last ? part.total - at : kBlockWords),
               (at % kChunkWords == 0 ? kChunkStart : 0) | (ends_chunk ? kChunkEnd : 0) |
                   (last && chunk == 0 ? kRoot : 0));
      if (ends_chunk) FinishChunk(cv, chunk, last, state.FromColumn(kDigestWords));
      at += kBlockWords;
    } while (at < part.end);
    Store(cv, part.end == part.total ? digest : state);
  }

 private:
  static constexpr uint32_t kChunkWords = 128;
  static constexpr uint32_t kChunkStart = 1, kChunkEnd = 2, kParent = 4, kRoot = 8;

  SPILLWAY_INLINE static void Initialize(U32* cv) {
    constexpr uint32_t kIv[8] = {0x6A09E667, 0xBB67AE85, 0x3C6EF372, 0xA54FF53A,
                                 0x510E527F, 0x9B05688C, 0x1F83D9AB, 0x5BE0CD19};
    for (int i = 0; i < 8; ++i) cv[i] = U32(kIv[i]);
  }

  SPILLWAY_INLINE static void Split(const Word& word, U32* to) {
    to[0] = word.low;
    to[1] = word.high;
  }
  SPILLWAY_INLINE static void Load(WordColumns from, U32* cv) {
    for (uint64_t i = 0; i < kDigestWords; ++i) Split(Lanes<Word>::Load(from[i]), cv + 2 * i);
  }
  SPILLWAY_INLINE static void Store(const U32* cv, WordColumns to) {
    for (uint64_t i = 0; i < kDigestWords; ++i) {
      Lanes<Word>::Store({cv[2 * i], cv[2 * i + 1]}, to[i]);
    }
  }

  template <class Message, int... kWord>
  SPILLWAY_INLINE static void ReadBlock(const Message& message, uint32_t first, uint32_t left,
                                        U32* block, std::integer_sequence<int, kWord...> /*all*/) {
    if (left >= kBlockWords) {  // no branch between the loads, so that they overlap
      (Split(message(first + kWord), &block[2 * kWord]), ...);
    } else {
      const Word zero = {U32(0U), U32(0U)};
      (Split(kWord < left ? message(first + kWord) : zero, &block[2 * kWord]), ...);
    }
  }

  // The stack holds one subtree for each set bit of `chunk`. A finished chunk is merged with one
  // subtree per trailing set bit, and the last chunk is merged with all subtrees.
  SPILLWAY_INLINE static void FinishChunk(U32* cv, uint32_t chunk, bool last, WordColumns stack) {
    uint64_t depth = 0;
    for (uint32_t bits = chunk; bits != 0; bits &= bits - 1) ++depth;
    for (uint32_t bits = chunk; last ? depth > 0 : (bits & 1) != 0; bits >>= 1) {
      U32 block[16];
      Load(stack.FromColumn(kDigestWords * --depth), block);
      for (int i = 0; i < 8; ++i) block[8 + i] = cv[i];
      Initialize(cv);
      Compress(cv, block, 0, 64, kParent | (last && depth == 0 ? kRoot : 0));
    }
    if (last) return;
    Store(cv, stack.FromColumn(kDigestWords * depth));
    Initialize(cv);
  }

  // Returns the index of the message word that `round` reads at `position`.
  SPILLWAY_INLINE static constexpr int Schedule(int round, int position) {
    constexpr int kPermutation[16] = {2, 6, 3, 10, 7, 0, 4, 13, 1, 11, 12, 5, 9, 14, 15, 8};
    for (int i = 0; i < round; ++i) position = kPermutation[position];
    return position;
  }

  // Each round mixes the four columns of the state, then its four diagonals.
  template <int kStep>
  SPILLWAY_INLINE static void Mix(U32* v, const U32* block) {
    constexpr int kColumn = kStep % 4;
    constexpr int kSlant = kStep / 4 % 2;
    constexpr int kFirst = Schedule(kStep / 8, kStep % 8 * 2);
    constexpr int kSecond = Schedule(kStep / 8, kStep % 8 * 2 + 1);
    U32& a = v[kColumn];
    U32& b = v[4 + (kColumn + kSlant) % 4];
    U32& c = v[8 + (kColumn + 2 * kSlant) % 4];
    U32& d = v[12 + (kColumn + 3 * kSlant) % 4];
    a = a + block[kFirst] + b;
    d = RotateRight<16>(d ^ a);
    c = c + d;
    b = RotateRight<12>(b ^ c);
    a = a + block[kSecond] + b;
    d = RotateRight<8>(d ^ a);
    c = c + d;
    b = RotateRight<7>(b ^ c);
  }

  template <int... kStep>
  SPILLWAY_INLINE static void MixAll(U32* v, const U32* block,
                                     std::integer_sequence<int, kStep...> /*steps*/) {
    (Mix<kStep>(v, block), ...);
  }

  SPILLWAY_INLINE static void Compress(U32* cv, const U32* block, uint32_t counter, uint32_t bytes,
                                       uint32_t flags) {
    U32 v[16];
    for (int i = 0; i < 8; ++i) v[i] = cv[i];
    Initialize(v + 8);
    v[12] = U32(counter);
    v[13] = U32(0U);
    v[14] = U32(bytes);
    v[15] = U32(flags);
    MixAll(v, block, std::make_integer_sequence<int, 7 * 8>());
    for (int i = 0; i < 8; ++i) cv[i] = v[i] ^ v[i + 8];
  }
};

}  // namespace spillway

#endif  // SPILLWAY_STARK_HASH_BLAKE3_H_
