// ECDSA on secp256k1 and P-256.
#ifndef SPILLWAY_ZKVM_CRYPTO_ECDSA_H_
#define SPILLWAY_ZKVM_CRYPTO_ECDSA_H_

#include <optional>

#include "zkvm/crypto/uint.h"

namespace spillway::crypto {

inline constexpr U256 kSecp256k1Order =
    U256::FromHex("fffffffffffffffffffffffffffffffebaaedce6af48a03bbfd25e8cd0364141");

struct PublicKey {
  U256 x;
  U256 y;
};

// Nothing if no key made this signature. Here and below, s may be high or low.
std::optional<PublicKey> RecoverSecp256k1(const U256& hash, const U256& r, const U256& s,
                                          bool odd_y);

// False also for a key that is not a finite point of the curve.
bool VerifySecp256k1(const U256& hash, const U256& r, const U256& s, const PublicKey& key);
bool VerifyP256(const U256& hash, const U256& r, const U256& s, const PublicKey& key);

}  // namespace spillway::crypto

#endif  // SPILLWAY_ZKVM_CRYPTO_ECDSA_H_
