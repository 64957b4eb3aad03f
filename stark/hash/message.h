// Definitions shared by the hash functions. Every message that the protocol hashes, and every
// digest, is a sequence of little-endian 64-bit words.
#ifndef SPILLWAY_STARK_HASH_MESSAGE_H_
#define SPILLWAY_STARK_HASH_MESSAGE_H_

#include <array>
#include <cstdint>

namespace spillway {

inline constexpr uint32_t kDigestWords = 4;
using Digest = std::array<uint64_t, kDigestWords>;

// A message of at most this many words, hashed in one part, needs no state.
inline constexpr uint32_t kStatelessWords = 128;

// Words [begin, end) of a message, so that a row can be hashed one block of columns at a time.
//
// Parts come in order, and all but the last end on a multiple of the hash's kBlockWords. Between
// them the hash keeps GetStateWordCount(total) words in `state`; a message in one part may need
// them too. The last part writes `digest`. Only an empty message has an empty part.
struct MessagePart {
  uint32_t begin;
  uint32_t end;
  uint32_t total;
};

}  // namespace spillway

#endif  // SPILLWAY_STARK_HASH_MESSAGE_H_
