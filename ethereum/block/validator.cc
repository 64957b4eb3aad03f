#include "ethereum/block/validator.h"

#include <algorithm>
#include <vector>

#include "ethereum/block/processor.h"
#include "ethereum/block/receipts.h"
#include "ethereum/block/requests.h"
#include "ethereum/primitives/ancestors.h"
#include "ethereum/primitives/header.h"
#include "ethereum/primitives/reject.h"
#include "ethereum/primitives/rlp.h"
#include "ethereum/primitives/transaction.h"
#include "ethereum/state/state.h"
#include "ethereum/state/trie.h"

namespace spillway::validator {
namespace {

constexpr size_t kMaxBlockBytes = size_t{8} << 20;  // EIP-7934
constexpr U256 kWeiPerGwei = {1'000'000'000};
// EIP-4788 and EIP-2935
constexpr Address kBeaconRoots = Address::FromHex("000f3df6d732807ef1319fb7b8bb8522d0beac02");
constexpr Address kHistory = Address::FromHex("0000f90827f1c53a10cb7a02335b175320002935");

struct Withdrawal {
  Address address;
  uint64_t gwei;
};

// Each transaction and withdrawal is as its trie holds it.
struct Body {
  std::vector<Bytes> transactions;
  std::vector<Bytes> withdrawal_encodings;
  std::vector<Withdrawal> withdrawals;
};

Body ReadBody(RlpReader parts) {
  Body body;
  for (RlpReader list = parts.List(); !list.empty();) {
    const bool is_legacy = list.AtList();
    const Bytes encoding = body.transactions.emplace_back(is_legacy ? list.Raw() : list.String());
    Require(is_legacy || (!encoding.empty() && encoding[0] < kRlpString),
            "a transaction's RLP string does not start with a type");
  }
  Require(parts.List().empty(), "the block has ommers");
  for (RlpReader list = parts.List(); !list.empty();) {
    RlpReader fields =
        RlpReader::FromList(body.withdrawal_encodings.emplace_back(list.Raw()), "a withdrawal");
    fields.Uint64();  // its index
    fields.Uint64();  // the validator's
    body.withdrawals.push_back({fields.Address20(), fields.Uint64()});
    fields.End();
  }
  parts.End();
  return body;
}

}  // namespace

Hash ComputeBlockHash(Bytes block) {
  return Keccak256(RlpReader::FromList(block, "the block").Raw());
}

void ValidateBlock(const Chain& chain, Input& input, Arena& arena, Progress& progress) {
  // 1. The header, against its parent.
  RlpReader parts = RlpReader::FromList(input.block(), "the block");
  const Header header = Header::Decode(parts.Raw());
  const Fork& fork = GetSupportedFork(header, chain);
  const bool is_prague = fork.rules >= Rules::kPrague;
  if (fork.rules >= Rules::kOsaka) {
    RequireAtMost(input.block().size(), kMaxBlockBytes, "the block is over 8 MiB");
  }
  const Body body = ReadBody(parts);
  const Header parent = Header::Decode(input.FindPreimage(header.parent_hash, "parent header"));
  CheckHeader(header, parent, fork);

  // 2. The body, against the header.
  Tries tries(input, arena);
  RequireEqual(header.transactions_root, tries.ComputeListRoot(body.transactions),
               "the transactions root does not match the transactions");
  RequireEqual(header.withdrawals_root, tries.ComputeListRoot(body.withdrawal_encodings),
               "the withdrawals root does not match the withdrawals");

  // 3. The system calls that open a block. They may fail.
  Ancestors ancestors(header, input);
  const BlockContext block = {chain, fork, header, ancestors,
                              ComputeBlobBaseFee(header.excess_blob_gas, fork.blobs)};
  State state(parent.state_root, KeyedHasher(ComputeBlockHash(input.block())), input, tries, arena);
  Processor processor(block, state, arena);
  processor.SystemCall(state.Load(kBeaconRoots), header.parent_beacon_root.bytes());
  if (is_prague) processor.SystemCall(state.Load(kHistory), header.parent_hash.bytes());

  // 4. The transactions.
  Receipts receipts(state, arena);
  Requests requests(chain.deposit_contract);
  for (size_t i = 0; i < body.transactions.size(); ++i) {
    progress.transaction_index = i;
    const Transaction transaction = Transaction::Decode(body.transactions[i], arena);
    const bool success = processor.Apply(transaction);
    receipts.Add(transaction.type, success, processor.gas_used());
    if (is_prague) requests.AddDeposits(state.logs());
    state.EndTransaction();
  }
  progress.transaction_index.reset();

  // 5. The withdrawals.
  for (const auto& [address, gwei] : body.withdrawals) {
    state.AddBalance(state.Load(address), kWeiPerGwei * U256{gwei});
  }
  state.EndTransaction();

  // 6. The results, against the header.
  if (is_prague) {
    RequireEqual(header.requests_hash, requests.Finish(processor, state),
                 "the requests hash does not match the requests");
  }
  RequireEqual(header.gas_used, processor.gas_used(), "the gas used does not match the execution");
  RequireEqual(header.blob_gas_used, processor.blob_gas_used(),
               "the blob gas used does not match the blobs");
  Require(std::ranges::equal(receipts.bloom(), header.bloom), "the bloom does not match the logs");
  RequireEqual(header.receipts_root, tries.ComputeListRoot(receipts.encodings()),
               "the receipts root does not match the receipts");
  RequireEqual(header.state_root, state.Commit(), "the state root does not match the execution");
}

}  // namespace spillway::validator
