// The validator's basic types.
#ifndef SPILLWAY_ETHEREUM_PRIMITIVES_TYPES_H_
#define SPILLWAY_ETHEREUM_PRIMITIVES_TYPES_H_

#include "zkvm/crypto/bytes.h"
#include "zkvm/crypto/keccak.h"
#include "zkvm/crypto/uint.h"

namespace spillway::validator {

using crypto::Bytes;
using crypto::Hash;
using crypto::Keccak256;
using crypto::Load;
using crypto::Store;
using crypto::U256;

// A number below 2^160, as the EVM sees it.
using Address = crypto::UInt<3>;
inline constexpr size_t kAddressBytes = 20;

inline constexpr Hash kEmptyCodeHash =
    crypto::HashFromHex("c5d2460186f7233c927e7db2dcc703c0e500b653ca82273b7bfad8045d85a470");
inline constexpr Hash kEmptyTrieRoot =
    crypto::HashFromHex("56e81f171bcc55a6ff8345e692c0f86e5b48e01b996cadc001622fb5e363b421");

SPILLWAY_ALWAYS_INLINE Address ToAddress(const U256& word) {
  return {word.limb[0], word.limb[1], static_cast<uint32_t>(word.limb[2])};
}

inline U256 ToWord(const Hash& hash) { return U256::FromBigEndian(hash.data()); }

// The address that the hash of a public key or of a creation stands for.
inline Address HashToAddress(const Hash& hash) { return ToAddress(ToWord(hash)); }

inline Hash ToHash(const U256& word) {
  Hash hash;
  word.ToBigEndian(hash.data());
  return hash;
}

// An address as it is hashed and encoded.
class AddressBytes {
 public:
  explicit AddressBytes(const Address& address) { address.ToBigEndian(padded_); }
  Bytes bytes() const { return Bytes(padded_).last(kAddressBytes); }

 private:
  alignas(8) uint8_t padded_[Address::kBytes];
};

inline uint64_t CountWords(uint64_t bytes) { return (bytes + 31) / 32; }

}  // namespace spillway::validator

#endif  // SPILLWAY_ETHEREUM_PRIMITIVES_TYPES_H_
