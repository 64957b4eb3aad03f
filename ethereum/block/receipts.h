// The receipts of a block's transactions, and the bloom filter of their logs.
#ifndef SPILLWAY_ETHEREUM_BLOCK_RECEIPTS_H_
#define SPILLWAY_ETHEREUM_BLOCK_RECEIPTS_H_

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "ethereum/primitives/arena.h"
#include "ethereum/primitives/header.h"
#include "ethereum/primitives/transaction.h"
#include "ethereum/primitives/types.h"
#include "ethereum/state/state.h"

namespace spillway::validator {

class Receipts {
 public:
  Receipts(State& state, Arena& arena) : state_(state), arena_(arena) {}

  // Adds the receipt of the transaction whose logs the state holds.
  void Add(TransactionType type, bool success, uint64_t cumulative_gas);

  std::span<const Bytes> encodings() const { return encodings_; }
  Bytes bloom() const { return bloom_; }

 private:
  using Bloom = std::array<uint8_t, kBloomBytes>;

  void AddToBlooms(const Hash& hash, Bloom& receipt_bloom);

  State& state_;
  Arena& arena_;
  std::vector<Bytes> encodings_;
  Bloom bloom_ = {};
};

}  // namespace spillway::validator

#endif  // SPILLWAY_ETHEREUM_BLOCK_RECEIPTS_H_
