// Applies transactions and system calls to the state.
#ifndef SPILLWAY_ETHEREUM_BLOCK_PROCESSOR_H_
#define SPILLWAY_ETHEREUM_BLOCK_PROCESSOR_H_

#include <cstdint>
#include <optional>

#include "ethereum/evm/evm.h"
#include "ethereum/primitives/arena.h"
#include "ethereum/primitives/transaction.h"
#include "ethereum/primitives/types.h"
#include "ethereum/state/state.h"

namespace spillway::validator {

class Processor {
 public:
  Processor(const BlockContext& block, State& state, Arena& arena)
      : block_(block), state_(state), arena_(arena), evm_(block, state, arena), scratch_(arena) {}

  // Rejects an invalid transaction. Otherwise executes it, and returns whether it succeeded. The
  // caller reads its logs from the state, and then calls State::EndTransaction.
  bool Apply(const Transaction& transaction);

  // Calls a system contract, at no cost to the block. The output lasts until the next call.
  // Nothing is returned if the call fails.
  std::optional<Bytes> SystemCall(Account& contract, Bytes input);

  uint64_t gas_used() const { return gas_used_; }
  uint64_t blob_gas_used() const { return blob_gas_used_; }

 private:
  void CheckAgainstBlock(const Transaction& transaction) const;
  void CheckBlobs(const Transaction& transaction) const;
  void CheckSender(const Transaction& transaction, Account& sender);
  bool HasNonDelegationCode(Account& account);
  void WarmAccessList(const Transaction& transaction);
  void Authorize(const Authorization& authorization);
  Outcome Execute(const Transaction& transaction, Account& sender, int64_t gas);

  const BlockContext& block_;
  State& state_;
  Arena& arena_;
  Evm evm_;
  Scratch scratch_;
  uint64_t gas_used_ = 0;
  uint64_t blob_gas_used_ = 0;
};

}  // namespace spillway::validator

#endif  // SPILLWAY_ETHEREUM_BLOCK_PROCESSOR_H_
