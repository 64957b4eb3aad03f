// The Ethereum Virtual Machine: message calls and contract creation.
#ifndef SPILLWAY_ETHEREUM_EVM_EVM_H_
#define SPILLWAY_ETHEREUM_EVM_EVM_H_

#include <cstddef>
#include <cstdint>

#include "ethereum/evm/memory.h"
#include "ethereum/evm/precompiles.h"
#include "ethereum/primitives/ancestors.h"
#include "ethereum/primitives/arena.h"
#include "ethereum/primitives/chain.h"
#include "ethereum/primitives/header.h"
#include "ethereum/primitives/types.h"
#include "ethereum/state/code.h"
#include "ethereum/state/state.h"

namespace spillway::validator {

inline constexpr size_t kStackLimit = 1024;
inline constexpr size_t kMaxCallDepth = 1024;

struct BlockContext {
  const Chain& chain;
  const Fork& fork;
  const Header& header;
  Ancestors& ancestors;
  U256 blob_base_fee;
};

struct TransactionContext {
  Address origin;
  U256 gas_price;
  std::span<const Hash> blob_hashes;
};

struct Message {
  Account* caller;
  Account* recipient;  // loaded, unless it is a precompile that gets no value
  U256 value;
  Mirrored input;
  int64_t gas;
  size_t depth;  // 0 for a transaction
  bool is_static;
};

struct Outcome {
  bool success;
  int64_t gas_left;
  Mirrored output;  // lasts until the next message of the same depth
};

class Evm;
struct OpcodeHandler;

// One running message. Each depth has one frame, whose buffers serve every message there.
struct Frame {
  // Takes gas, and returns whether there was enough.
  SPILLWAY_ALWAYS_INLINE bool Charge(int64_t cost) { return (gas -= cost) >= 0; }

  // Charges the memory expansion gas for a range, and grows the memory. After success, `offset` and
  // `size` are below 2^32 unless `size` is zero.
  SPILLWAY_ALWAYS_INLINE bool ExpandMemory(const U256& offset, const U256& size) {
    if (size.IsZero()) return true;
    if (!offset.FitsLimb() || !size.FitsLimb() || (offset.limb[0] | size.limb[0]) >> 32 != 0) {
      return false;
    }
    return offset.limb[0] + size.limb[0] <= memory.size() || Expand(offset.limb[0] + size.limb[0]);
  }
  // `end` is beyond the memory's size.
  bool Expand(uint64_t end);

  Evm* evm;
  Message message;
  Code code;
  int64_t gas;
  Memory memory;
  Mirrored return_data;
  Outcome outcome;
  U256* stack;                    // its lowest address; it grows down to here
  const OpcodeHandler* handlers;  // the interpreter's dispatch table
};

class Evm {
 public:
  Evm(const BlockContext& block, State& state, Arena& arena);

  // Runs the code or the precompile at `target`, after moving the value if `transfers`. The caller
  // must have the balance for that.
  Outcome Call(const Message& message, Account& target, bool transfers);
  // Runs padded init code to make the recipient a contract.
  Outcome Create(const Message& message, Bytes init_code);

  // The account whose code runs in place of this loaded one's, or null (EIP-7702).
  Account* FindDelegate(Account& account);
  bool IsPrecompile(const Address& address) const;
  // Marks an account as accessed, and returns whether it was cold.
  bool Warm(Account& account) { return state_.Warm(account) && !IsPrecompile(account.address); }

  // Keccak-256 of a range of memory.
  U256 HashMemory(Mirrored bytes);

  const BlockContext& block() const { return block_; }
  Rules rules() const { return block_.fork.rules; }
  const TransactionContext& transaction() const { return transaction_; }
  void set_transaction(const TransactionContext& transaction) { transaction_ = transaction; }
  State& state() const { return state_; }
  Arena& arena() const { return arena_; }

 private:
  Outcome Run(const Message& message, const Code& code);
  Outcome RunPrecompile(const Message& message, const Address& address);

  const BlockContext& block_;
  State& state_;
  Arena& arena_;
  TransactionContext transaction_ = {};
  Frame* frames_;
  Scratch plain_;
  PrecompileBuffers precompile_buffers_;
  HashMap<crypto::UInt<8>, U256> pair_hashes_;
};

Address ComputeCreateAddress(const Address& creator, uint64_t nonce);
Address ComputeCreate2Address(const Address& creator, const U256& salt, Bytes init_code);

}  // namespace spillway::validator

#endif  // SPILLWAY_ETHEREUM_EVM_EVM_H_
