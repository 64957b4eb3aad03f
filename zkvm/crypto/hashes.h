// The hash functions that only precompiles and requests use.
#ifndef SPILLWAY_ZKVM_CRYPTO_HASHES_H_
#define SPILLWAY_ZKVM_CRYPTO_HASHES_H_

#include <array>
#include <cstdint>

#include "zkvm/crypto/bytes.h"

namespace spillway::crypto {

Hash Sha256(Bytes message);

std::array<uint8_t, 20> Ripemd160(Bytes message);

// BLAKE2b's compression function, with any number of rounds (EIP-152).
void Blake2Compress(uint32_t rounds, std::array<uint64_t, 8>& state,
                    const std::array<uint64_t, 16>& message, const std::array<uint64_t, 2>& offset,
                    bool is_last);

}  // namespace spillway::crypto

#endif  // SPILLWAY_ZKVM_CRYPTO_HASHES_H_
