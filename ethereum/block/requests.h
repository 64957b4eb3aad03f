// Requests to the consensus layer (EIP-7685).
#ifndef SPILLWAY_ETHEREUM_BLOCK_REQUESTS_H_
#define SPILLWAY_ETHEREUM_BLOCK_REQUESTS_H_

#include <cstdint>
#include <span>
#include <vector>

#include "ethereum/block/processor.h"
#include "ethereum/primitives/types.h"
#include "ethereum/state/state.h"

namespace spillway::validator {

class Requests {
 public:
  explicit Requests(const Address& deposit_contract) : deposit_contract_(deposit_contract) {}

  // Takes the deposits among a transaction's logs (EIP-6110).
  void AddDeposits(std::span<const Log> logs);

  // Calls the system contracts for the other requests, and returns the hash of them all.
  Hash Finish(Processor& processor, State& state) const;

 private:
  Address deposit_contract_;
  std::vector<uint8_t> deposits_;
};

}  // namespace spillway::validator

#endif  // SPILLWAY_ETHEREUM_BLOCK_REQUESTS_H_
