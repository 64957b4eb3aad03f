#include "ethereum/evm/evm.h"

#include "ethereum/evm/interpreter.h"
#include "ethereum/evm/precompiles.h"
#include "ethereum/primitives/rlp.h"

namespace spillway::validator {
namespace {

constexpr int64_t kCodeDepositGasPerByte = 200;
// Memory of this size costs over 10^13 gas.
constexpr uint64_t kMaxMemory = uint64_t{1} << 32;

uint64_t ComputeMemoryCost(uint64_t words) { return 3 * words + words * words / 512; }

}  // namespace

bool Frame::Expand(uint64_t end) {
  if (end > kMaxMemory) return false;
  const uint64_t words = CountWords(end);
  if (!Charge(
          static_cast<int64_t>(ComputeMemoryCost(words) - ComputeMemoryCost(memory.size() / 32)))) {
    return false;
  }
  memory.Grow(32 * words, evm->arena());
  return true;
}

Evm::Evm(const BlockContext& block, State& state, Arena& arena)
    : block_(block),
      state_(state),
      arena_(arena),
      frames_(arena.New<Frame>(kMaxCallDepth + 1)),
      plain_(arena),
      precompile_buffers_(arena),
      pair_hashes_(state.hasher(), arena) {}

bool Evm::IsPrecompile(const Address& address) const {
  return address.FitsLimb() && validator::IsPrecompile(address.limb[0], rules());
}

Account* Evm::FindDelegate(Account& account) {
  if (rules() < Rules::kPrague) return nullptr;
  const std::optional<Address> delegate = state_.GetCode(account).GetDelegate();
  return delegate ? &state_.Find(*delegate) : nullptr;
}

U256 Evm::HashMemory(Mirrored bytes) {
  const auto compute = [&] { return ToWord(Keccak256(bytes.CopyTo(plain_.Get(bytes.size)))); };
  // Solidity hashes two words to find each entry of a mapping, and the same two again and again.
  using Pair = crypto::UInt<8>;
  if (bytes.size != sizeof(Pair)) return compute();
  return pair_hashes_.Get(Load<Pair>(bytes.end - bytes.size),
                          [&](U256& hash) { hash = compute(); });
}

Outcome Evm::Run(const Message& message, const Code& code) {
  if (code.bytes().empty()) return {.success = true, .gas_left = message.gas};
  Frame& frame = frames_[message.depth];
  if (frame.stack == nullptr) frame.stack = arena_.New<U256>(kStackLimit);
  frame.evm = this;
  frame.message = message;
  frame.code = code;
  frame.gas = message.gas;
  frame.memory.Clear();
  frame.return_data = {};
  return Interpret(frame);
}

Outcome Evm::RunPrecompile(const Message& message, const Address& address) {
  int64_t gas = message.gas;
  // One output buffer serves every depth: a frame cannot see its return data again once a deeper
  // frame has started.
  const std::optional<Mirrored> output =
      CallPrecompile(address.limb[0], rules(), message.input, gas, precompile_buffers_);
  if (!output) return {};
  return {.success = true, .gas_left = gas, .output = *output};
}

Outcome Evm::Call(const Message& message, Account& target, bool transfers) {
  const State::Checkpoint checkpoint = state_.Save();
  if (transfers && message.recipient->loaded) {
    state_.Transfer(*message.caller, *message.recipient, message.value);
  }
  Outcome outcome;
  if (IsPrecompile(target.address)) {
    outcome = RunPrecompile(message, target.address);
  } else {
    Account* const delegate = FindDelegate(target);
    outcome = Run(message, state_.GetCode(delegate != nullptr ? state_.Load(*delegate) : target));
  }
  if (!outcome.success) state_.Revert(checkpoint);
  return outcome;
}

Outcome Evm::Create(const Message& message, Bytes init_code) {
  Account& contract = *message.recipient;
  // EIP-684 and EIP-7610
  if (contract.nonce != 0 || contract.HasCode() || contract.storage_root != kEmptyTrieRoot) {
    return {};
  }
  const State::Checkpoint checkpoint = state_.Save();
  state_.MarkCreated(contract);
  state_.SetNonce(contract, 1);
  state_.Transfer(*message.caller, contract, message.value);

  Outcome outcome = Run(message, *Code::Make(init_code, arena_));
  if (outcome.success) {
    const Mirrored code = outcome.output;
    outcome.gas_left -= kCodeDepositGasPerByte * static_cast<int64_t>(code.size);
    const bool reserved = code.size != 0 && code.end[-1] == kDelegationPrefix[0];  // EIP-3541
    if (outcome.gas_left >= 0 && code.size <= kMaxCodeSize && !reserved) {
      state_.SetCode(contract, code.CopyTo(Code::Allocate(code.size, arena_)));
      return {.success = true, .gas_left = outcome.gas_left};
    }
    outcome = {};
  }
  state_.Revert(checkpoint);
  return outcome;
}

Address ComputeCreateAddress(const Address& creator, uint64_t nonce) {
  uint8_t buffer[2 + kAddressBytes + kRlpMaxPrefix];
  RlpWriter list(buffer);
  list.Uint64(nonce);
  list.String(AddressBytes(creator).bytes());
  list.CloseList();
  return HashToAddress(Keccak256(list.bytes()));
}

Address ComputeCreate2Address(const Address& creator, const U256& salt, Bytes init_code) {
  uint8_t buffer[1 + kAddressBytes + 2 * sizeof(Hash)];
  RlpWriter parts(buffer);
  parts.Raw(Keccak256(init_code).bytes());
  parts.Raw(ToHash(salt).bytes());
  parts.Raw(AddressBytes(creator).bytes());
  parts.Byte(0xff);
  return HashToAddress(Keccak256(parts.bytes()));
}

}  // namespace spillway::validator
