// The fields and the group orders of the pairing curves.
#ifndef SPILLWAY_ZKVM_CRYPTO_PRIMES_H_
#define SPILLWAY_ZKVM_CRYPTO_PRIMES_H_

#include "zkvm/crypto/uint.h"

namespace spillway::crypto {

inline constexpr U256 kBn254Prime =
    U256::FromHex("30644e72e131a029b85045b68181585d97816a916871ca8d3c208c16d87cfd47");
inline constexpr U256 kBn254Order =
    U256::FromHex("30644e72e131a029b85045b68181585d2833e84879b9709143e1f593f0000001");
inline constexpr U384 kBls12Prime = U384::FromHex(
    "1a0111ea397fe69a4b1ba7b6434bacd764774b84f38512bf"
    "6730d2a0f6b0f6241eabfffeb153ffffb9feffffffffaaab");
inline constexpr U256 kBls12Order =
    U256::FromHex("73eda753299d7d483339d80809a1d80553bda402fffe5bfeffffffff00000001");

}  // namespace spillway::crypto

#endif  // SPILLWAY_ZKVM_CRYPTO_PRIMES_H_
