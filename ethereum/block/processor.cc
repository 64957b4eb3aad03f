#include "ethereum/block/processor.h"

#include <algorithm>

#include "ethereum/primitives/reject.h"

namespace spillway::validator {
namespace {

using crypto::U384;

constexpr uint64_t kTransactionGas = 21000;
constexpr uint64_t kCreationGas = 32000;
constexpr uint64_t kInitCodeWordGas = 2;
constexpr uint64_t kTokenGas = 4;
constexpr uint64_t kTokenFloorGas = 10;  // EIP-7623
constexpr uint64_t kAccessListAddressGas = 2400;
constexpr uint64_t kAccessListKeyGas = 1900;
constexpr uint64_t kAuthorizationGas = 25000;
constexpr int64_t kExistingAuthorityRefund = 12500;
constexpr uint64_t kMaxRefundQuotient = 5;                  // EIP-3529
constexpr uint64_t kMaxTransactionGas = uint64_t{1} << 24;  // EIP-7825
constexpr size_t kMaxBlobsPerTransaction = 6;               // EIP-7594
constexpr int64_t kSystemCallGas = 30'000'000;
constexpr Address kSystemAddress = Address::FromHex("fffffffffffffffffffffffffffffffffffffffe");

// A zero byte is one token, and any other is four.
uint64_t CountTokens(Bytes data) {
  constexpr uint64_t kOnes = 0x0101010101010101;
  constexpr uint64_t kLowBits = 0x7f * kOnes;
  uint64_t nonzero = 0;
  size_t i = 0;
  for (; i + 8 <= data.size(); i += 8) {
    const uint64_t word = Load(&data[i]);
    nonzero += ((((word & kLowBits) + kLowBits) | word) >> 7 & kOnes) * kOnes >> 56;
  }
  for (; i < data.size(); ++i) nonzero += data[i] != 0 ? 1 : 0;
  return data.size() + 3 * nonzero;
}

uint64_t ComputeIntrinsicGas(const Transaction& transaction, uint64_t tokens) {
  uint64_t gas =
      kTransactionGas + kTokenGas * tokens + kAuthorizationGas * transaction.authorizations.size();
  if (!transaction.to) gas += kCreationGas + kInitCodeWordGas * CountWords(transaction.data.size());
  for (const AccessListEntry& entry : transaction.access_list) {
    gas += kAccessListAddressGas + kAccessListKeyGas * entry.keys.size();
  }
  return gas;
}

uint64_t ComputeBlobGas(const Transaction& transaction) {
  return kGasPerBlob * transaction.blob_hashes.size();
}

}  // namespace

void Processor::CheckAgainstBlock(const Transaction& transaction) const {
  const Rules rules = block_.fork.rules;
  if (transaction.type == TransactionType::kSetCode) {
    Require(rules >= Rules::kPrague, "set-code transactions are not allowed before Prague");
    Require(!transaction.authorizations.empty(), "the authorization list is empty");
  }
  if (transaction.type == TransactionType::kBlob) CheckBlobs(transaction);
  RequireEqual(transaction.chain_id.value_or(block_.chain.id), block_.chain.id,
               "the chain id does not match the chain's");
  RequireAtMost(transaction.nonce, UINT64_MAX - 1, "the nonce is at its maximum");
  if (!transaction.to) {
    RequireAtMost(transaction.data.size(), kMaxInitCodeSize, "the init code has too many bytes");
  }
  if (rules >= Rules::kOsaka) {
    RequireAtMost(transaction.gas_limit, kMaxTransactionGas,
                  "the gas limit is over the cap of 2^24");
  }
  RequireAtMost(transaction.gas_limit, block_.header.gas_limit - gas_used_,
                "the gas limit is over the block's remaining gas");
  RequireAtMost(transaction.max_priority_fee, transaction.max_fee,
                "the priority fee is over the maximum fee");
  RequireAtLeast(transaction.max_fee, block_.header.base_fee,
                 "the maximum fee is under the base fee");
}

void Processor::CheckBlobs(const Transaction& transaction) const {
  Require(!transaction.blob_hashes.empty(), "the blob transaction has no blobs");
  if (block_.fork.rules >= Rules::kOsaka) {
    RequireAtMost(transaction.blob_hashes.size(), kMaxBlobsPerTransaction,
                  "the transaction has too many blobs");
  }
  RequireAtMost(blob_gas_used_ + ComputeBlobGas(transaction), kGasPerBlob * block_.fork.blobs.max,
                "the block uses too much blob gas");
  for (const Hash& hash : transaction.blob_hashes) {
    RequireEqual<uint64_t>(hash.data()[0], kKzgHashVersion, "a blob's hash has the wrong version");
  }
  RequireAtLeast(transaction.max_blob_fee, block_.blob_base_fee,
                 "the maximum blob fee is under the blob base fee");
}

bool Processor::HasNonDelegationCode(Account& account) {
  return account.HasCode() && evm_.FindDelegate(account) == nullptr;
}

void Processor::CheckSender(const Transaction& transaction, Account& sender) {
  RequireEqual(transaction.nonce, sender.nonce,
               transaction.nonce < sender.nonce ? "the nonce is too low" : "the nonce is too high");
  Require(!HasNonDelegationCode(sender), "the sender is a contract");  // EIP-3607
  const U384 max_cost = transaction.max_fee.Resize<6>() * U384{transaction.gas_limit} +
                        transaction.max_blob_fee.Resize<6>() * U384{ComputeBlobGas(transaction)} +
                        transaction.value.Resize<6>();
  RequireAtLeast(sender.balance.Resize<6>(), max_cost, "the sender's funds are insufficient");
}

void Processor::WarmAccessList(const Transaction& transaction) {
  for (const AccessListEntry& entry : transaction.access_list) {
    Account& account = state_.Find(entry.address);
    state_.Warm(account);
    for (const Hash& key : entry.keys) state_.Warm(state_.FindSlot(account, ToWord(key)));
  }
}

// EIP-7702. An authorization that is not valid is skipped.
void Processor::Authorize(const Authorization& authorization) {
  if (!authorization.chain_id.IsZero() && authorization.chain_id != U256{block_.chain.id}) return;
  if (authorization.nonce == UINT64_MAX) return;
  const std::optional<Address> signer = authorization.signature.RecoverSigner(scratch_);
  if (!signer) return;
  Account& authority = state_.Load(*signer);
  state_.Warm(authority);
  if (authority.nonce != authorization.nonce || HasNonDelegationCode(authority)) return;
  if (!authority.IsEmpty() || authority.is_empty_in_trie)
    state_.AddRefund(kExistingAuthorityRefund);

  std::span<uint8_t> code = Code::Allocate(kDelegationSize, arena_);
  if (authorization.delegate.IsZero()) {
    code = code.first(0);
  } else {
    std::ranges::copy(AddressBytes(authorization.delegate).bytes(),
                      std::ranges::copy(kDelegationPrefix, code.data()).out);
  }
  state_.SetCode(authority, code);
  state_.SetNonce(authority, authority.nonce + 1);
}

Outcome Processor::Execute(const Transaction& transaction, Account& sender, int64_t gas) {
  const Bytes data = transaction.data;
  Account& recipient = state_.Load(
      transaction.to ? *transaction.to : ComputeCreateAddress(sender.address, transaction.nonce));
  state_.Warm(recipient);
  Message message = {
      .caller = &sender, .recipient = &recipient, .value = transaction.value, .gas = gas};
  if (!transaction.to) {
    const std::span<uint8_t> init_code = Code::Allocate(data.size(), arena_);
    std::ranges::copy(data, init_code.data());
    return evm_.Create(message, init_code);
  }
  if (Account* const delegate = evm_.FindDelegate(recipient)) state_.Warm(*delegate);
  message.input = Mirrored::FromBytes(data, scratch_.Get(data.size()));
  return evm_.Call(message, recipient, true);
}

bool Processor::Apply(const Transaction& transaction) {
  CheckAgainstBlock(transaction);
  const uint64_t tokens = CountTokens(transaction.data);
  const uint64_t intrinsic_gas = ComputeIntrinsicGas(transaction, tokens);
  const uint64_t floor_gas =
      block_.fork.rules >= Rules::kPrague ? kTransactionGas + kTokenFloorGas * tokens : 0;
  RequireAtLeast(transaction.gas_limit, intrinsic_gas, "the gas limit is under the intrinsic gas");
  RequireAtLeast(transaction.gas_limit, floor_gas, "the gas limit is under the calldata floor");
  const std::optional<Address> signer = transaction.signature.RecoverSigner(scratch_);
  Require(signer.has_value(), "the signature is invalid");
  Account& sender = state_.Load(*signer);
  CheckSender(transaction, sender);

  const U256& base_fee = block_.header.base_fee;
  const U256 priority_fee = std::min(transaction.max_priority_fee, transaction.max_fee - base_fee);
  const U256 gas_price = base_fee + priority_fee;
  state_.SetBalance(sender, sender.balance - gas_price * U256{transaction.gas_limit} -
                                block_.blob_base_fee * U256{ComputeBlobGas(transaction)});
  state_.SetNonce(sender, sender.nonce + 1);

  Account& coinbase = state_.Find(block_.header.coinbase);
  state_.Warm(sender);
  state_.Warm(coinbase);  // EIP-3651
  WarmAccessList(transaction);
  for (const Authorization& authorization : transaction.authorizations) Authorize(authorization);
  evm_.set_transaction({sender.address, gas_price, transaction.blob_hashes});
  const Outcome outcome =
      Execute(transaction, sender, static_cast<int64_t>(transaction.gas_limit - intrinsic_gas));

  uint64_t gas = transaction.gas_limit - outcome.gas_left;
  gas = std::max(floor_gas, gas - std::min<uint64_t>(state_.refund(), gas / kMaxRefundQuotient));
  state_.AddBalance(sender, gas_price * U256{transaction.gas_limit - gas});
  state_.AddBalance(state_.Load(coinbase), priority_fee * U256{gas});
  gas_used_ += gas;
  blob_gas_used_ += ComputeBlobGas(transaction);
  return outcome.success;
}

std::optional<Bytes> Processor::SystemCall(Account& contract, Bytes input) {
  evm_.set_transaction({.origin = kSystemAddress});
  const Outcome outcome =
      evm_.Call({.caller = &state_.Find(kSystemAddress),
                 .recipient = &contract,
                 .input = Mirrored::FromBytes(input, scratch_.Get(input.size())),
                 .gas = kSystemCallGas},
                contract, false);
  state_.EndTransaction();
  if (!outcome.success) return std::nullopt;
  return outcome.output.CopyTo(scratch_.Get(outcome.output.size));
}

}  // namespace spillway::validator
