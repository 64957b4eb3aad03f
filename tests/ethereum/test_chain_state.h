// Runs code and transactions natively, without a block or a witness.
#ifndef SPILLWAY_TESTS_ETHEREUM_TEST_CHAIN_STATE_H_
#define SPILLWAY_TESTS_ETHEREUM_TEST_CHAIN_STATE_H_

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "ethereum/block/processor.h"
#include "ethereum/prover/pack.h"
#include "tests/ethereum/vector_kind.h"
#include "tests/zkvm/crypto/hex.h"

namespace spillway::validator {

inline constexpr Address kContract = {0xc0de};
inline constexpr U256 kOnes = ~U256{};

// A block that is being built on an empty state.
struct TestChainState {
  explicit TestChainState(Rules rules = Rules::kOsaka) : chain(MakeChain(rules)) {}

  Account& Deploy(const Address& address, const std::string& hex) {
    const std::string bytes = Unhex(hex);
    const std::span<uint8_t> code = Code::Allocate(bytes.size(), arena);
    std::ranges::copy(bytes, code.data());
    state.SetCode(state.Load(address), code);
    return state.Load(address);
  }

  // The top of the stack after the code, or nothing after an exceptional halt.
  std::optional<U256> Evaluate(const std::string& hex) {
    const std::optional<Bytes> output =
        processor.SystemCall(Deploy(kContract, hex + "5f52 60205ff3"), {});
    return output ? std::optional(U256::FromBigEndian(*output)) : std::nullopt;
  }

  // Any r on the curve and any s are somebody's signature.
  Account& LoadSigner(const Signature& signature) {
    Scratch scratch(arena);
    return state.Load(*signature.RecoverSigner(scratch));
  }

  // A call of kContract that its sender can pay for.
  Transaction NewTransaction(uint64_t gas_limit) {
    Transaction transaction = {.type = TransactionType::kDynamicFee,
                               .gas_limit = gas_limit,
                               .to = kContract,
                               .signature = {.r = {1}, .s = {1}}};
    Account& sender = LoadSigner(transaction.signature);
    state.SetBalance(sender, kOnes >> 1);
    transaction.nonce = sender.nonce;
    state.EndTransaction();
    return transaction;
  }

  uint64_t MeasureGas(const Transaction& transaction) {
    const uint64_t before = processor.gas_used();
    processor.Apply(transaction);
    state.EndTransaction();
    return processor.gas_used() - before;
  }

  Chain chain;
  Header header = {.number = 1000, .gas_limit = 100'000'000};
  std::vector<uint8_t> packed = *PackInput("", {});
  Arena arena;
  Input input{packed, arena};
  Tries tries{input, arena};
  Ancestors ancestors{header, input};
  BlockContext block = {chain, chain.forks[0], header, ancestors, {1}};
  State state{kEmptyTrieRoot, KeyedHasher(kEmptyCodeHash), input, tries, arena};
  Processor processor{block, state, arena};
};

}  // namespace spillway::validator

#endif  // SPILLWAY_TESTS_ETHEREUM_TEST_CHAIN_STATE_H_
