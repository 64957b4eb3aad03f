// Scalar hashing of a single message, for the transcript and the verifier.
#ifndef SPILLWAY_STARK_HASH_HASH_H_
#define SPILLWAY_STARK_HASH_HASH_H_

#include <cstdint>
#include <span>

#include "spillway/verifier.h"
#include "stark/hash/message.h"

namespace spillway {

// `words` must have fewer than 2^31 elements.
Digest HashWords(Hash hash, std::span<const uint64_t> words);

// The block size and the state size of `hash`, in words. See MessagePart.
uint32_t GetBlockWordCount(Hash hash);
uint32_t GetStateWordCount(Hash hash, uint32_t total_words);

// Whether the first word of Hash(seed, nonce) ends in `bits` zero bits.
bool IsProofOfWork(Hash hash, const Digest& seed, uint64_t nonce, int bits);

}  // namespace spillway

#endif  // SPILLWAY_STARK_HASH_HASH_H_
