// Block headers, and the rules that tie one to its parent.
#ifndef SPILLWAY_ETHEREUM_PRIMITIVES_HEADER_H_
#define SPILLWAY_ETHEREUM_PRIMITIVES_HEADER_H_

#include <cstddef>
#include <cstdint>

#include "ethereum/primitives/chain.h"
#include "ethereum/primitives/types.h"

namespace spillway::validator {

inline constexpr size_t kBloomBytes = 256;

// Fields that a header of an earlier fork lacks are zero.
struct Header {
  static Header Decode(Bytes encoding);

  size_t field_count;
  Hash parent_hash;
  Hash ommers_hash;
  Address coinbase;
  Hash state_root;
  Hash transactions_root;
  Hash receipts_root;
  Bytes bloom;
  U256 difficulty;
  uint64_t number;
  uint64_t gas_limit;
  uint64_t gas_used;
  uint64_t timestamp;
  Bytes extra_data;
  Hash prev_randao;
  uint64_t nonce;
  U256 base_fee;
  Hash withdrawals_root;
  uint64_t blob_gas_used;
  uint64_t excess_blob_gas;
  Hash parent_beacon_root;
  Hash requests_hash;
};

// The fork that the header belongs to. Rejects one that is not supported, by name.
const Fork& GetSupportedFork(const Header& header, const Chain& chain);

// Checks every header rule that needs no execution.
void CheckHeader(const Header& header, const Header& parent, const Fork& fork);

// The price of a unit of blob gas (EIP-4844), or the largest word if it is more.
U256 ComputeBlobBaseFee(uint64_t excess_blob_gas, const BlobSchedule& blobs);

}  // namespace spillway::validator

#endif  // SPILLWAY_ETHEREUM_PRIMITIVES_HEADER_H_
