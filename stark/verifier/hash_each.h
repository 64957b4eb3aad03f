// Hashes many messages of one length, with a message in each lane of a SIMD vector.
#ifndef SPILLWAY_STARK_VERIFIER_HASH_EACH_H_
#define SPILLWAY_STARK_VERIFIER_HASH_EACH_H_

#include <array>
#include <cstdint>
#include <span>

#include "spillway/verifier.h"

namespace spillway {

// A message, as the concatenation of its pieces.
using Pieces = std::array<std::span<const uint64_t>, 3>;

// The size in bytes of this processor's widest vector: 16, 32 or 64.
int GetMaxVectorBytes();

// Writes the digests consecutively. All messages must have the same piece lengths.
void HashEach(Hash hash, std::span<const Pieces> messages, std::span<uint64_t> digests,
              int vector_bytes = GetMaxVectorBytes());

}  // namespace spillway

#endif  // SPILLWAY_STARK_VERIFIER_HASH_EACH_H_
