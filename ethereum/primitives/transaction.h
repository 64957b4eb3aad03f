// Transactions of every type: their encoding and their signatures.
#ifndef SPILLWAY_ETHEREUM_PRIMITIVES_TRANSACTION_H_
#define SPILLWAY_ETHEREUM_PRIMITIVES_TRANSACTION_H_

#include <cstdint>
#include <optional>
#include <span>

#include "ethereum/primitives/arena.h"
#include "ethereum/primitives/types.h"

namespace spillway::validator {

enum class TransactionType : uint8_t {
  kLegacy = 0,
  kAccessList = 1,  // EIP-2930
  kDynamicFee = 2,  // EIP-1559
  kBlob = 3,        // EIP-4844
  kSetCode = 4,     // EIP-7702
};

// The address of the key that made a secp256k1 signature, or nothing if it is invalid.
std::optional<Address> RecoverAddress(const U256& hash, const U256& r, const U256& s, bool odd_y);

struct Signature {
  // Nothing if the signature is invalid, or has the high s that EIP-2 forbids.
  std::optional<Address> RecoverSigner(Scratch& scratch) const;

  uint8_t domain;  // the byte that is signed before the list, or 0 for none
  Bytes fields;    // the items of the list that is signed
  std::optional<uint64_t> legacy_chain_id;  // EIP-155 signs it too
  U256 y_parity;
  U256 r;
  U256 s;
};

struct AccessListEntry {
  Address address;
  std::span<const Hash> keys;
};

struct Authorization {
  U256 chain_id;
  Address delegate;
  uint64_t nonce;
  Signature signature;
};

struct Transaction {
  // Decodes what the transactions trie holds: an RLP list, or a type and then one.
  static Transaction Decode(Bytes encoding, Arena& arena);

  TransactionType type;
  std::optional<uint64_t> chain_id;
  uint64_t nonce;
  U256 max_priority_fee;  // before EIP-1559, both are the gas price
  U256 max_fee;
  uint64_t gas_limit;
  std::optional<Address> to;
  U256 value;
  Bytes data;
  std::span<const AccessListEntry> access_list;
  U256 max_blob_fee;
  std::span<const Hash> blob_hashes;
  std::span<const Authorization> authorizations;
  Signature signature;
};

}  // namespace spillway::validator

#endif  // SPILLWAY_ETHEREUM_PRIMITIVES_TRANSACTION_H_
