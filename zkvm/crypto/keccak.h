// Ethereum's Keccak-256, on the machine's accelerator.
#ifndef SPILLWAY_ZKVM_CRYPTO_KECCAK_H_
#define SPILLWAY_ZKVM_CRYPTO_KECCAK_H_

#include "zkvm/crypto/bytes.h"

namespace spillway::crypto {

// Cheapest for a message that is aligned to 8 bytes, which is absorbed where it lies.
Hash Keccak256(Bytes message);

}  // namespace spillway::crypto

#endif  // SPILLWAY_ZKVM_CRYPTO_KECCAK_H_
