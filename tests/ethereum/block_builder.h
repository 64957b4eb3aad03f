// Builds a valid mainnet block of one transaction, on a state that holds given contracts.
#ifndef SPILLWAY_TESTS_ETHEREUM_BLOCK_BUILDER_H_
#define SPILLWAY_TESTS_ETHEREUM_BLOCK_BUILDER_H_

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "ethereum/block/processor.h"
#include "ethereum/block/receipts.h"
#include "ethereum/block/requests.h"
#include "ethereum/prover/pack.h"
#include "tests/ethereum/reference_trie.h"
#include "tests/ethereum/rlp_text.h"
#include "tests/zkvm/crypto/hex.h"

namespace spillway::validator {

struct GeneratedBlock {
  std::string block;
  ethereum::Witness witness;
  uint64_t gas_used;
};

inline std::string RlpHash(const Hash& hash) { return RlpString(Text(hash.bytes())); }

// A Prague header without blobs, withdrawals or a base fee.
inline std::string EncodeHeader(const Header& header) {
  return RlpList(
      {RlpHash(header.parent_hash),
       RlpHash(Keccak256(AsByteSpan("\xc0"))),
       RlpString(std::string(kAddressBytes, '\0')),
       RlpHash(header.state_root),
       RlpHash(header.transactions_root),
       RlpHash(header.receipts_root),
       RlpString(header.bloom.empty() ? std::string(kBloomBytes, '\0') : Text(header.bloom)),
       RlpNumber(0),
       RlpNumber(header.number),
       RlpNumber(header.gas_limit),
       RlpNumber(header.gas_used),
       RlpNumber(header.timestamp),
       RlpString(""),
       RlpHash({}),
       RlpString(std::string(8, '\0')),
       RlpNumber(0),
       RlpHash(kEmptyTrieRoot),
       RlpNumber(0),
       RlpNumber(0),
       RlpHash({}),
       RlpHash(header.requests_hash)});
}

// The transaction calls `recipient`. `contracts` maps addresses to bytecode. The block's results
// come from the native validator's components, so it tests cost and not correctness.
inline GeneratedBlock BuildBlock(std::map<Address, std::string> contracts, const Address& recipient,
                                 uint64_t gas_limit, uint64_t timestamp) {
  // Any r on the curve and any s are some account's signature, and the gas price is zero.
  const std::string encoding =
      RlpList({RlpNumber(0), RlpNumber(0), RlpNumber(gas_limit),
               RlpString(Text(AddressBytes(recipient).bytes())), RlpNumber(0), RlpString(""),
               RlpNumber(27), RlpNumber(1), RlpNumber(1)});
  contracts[Address::FromHex("00000961ef480eb55e80d19ad83579a64c007002")] = Unhex("00");
  contracts[Address::FromHex("0000bbddc7ce488642fb579f8b00f3a590007251")] = Unhex("00");
  GeneratedBlock result;
  Contents accounts;
  for (const auto& [address, code] : contracts) {
    accounts[Hex(Keccak256(AddressBytes(address).bytes()).bytes()).substr(2)] =
        RlpList({RlpNumber(1), RlpNumber(0), RlpHash(kEmptyTrieRoot),
                 RlpHash(Keccak256(AsByteSpan(code)))});
    result.witness.codes.push_back(code);
  }
  const ReferenceTrie trie(accounts);
  result.witness.state = trie.Proofs(accounts);
  Header header = {.state_root = trie.root(),
                   .number = 1,
                   .gas_limit = 60'000'000,
                   .gas_used = 30'000'000,
                   .timestamp = timestamp - 1};
  result.witness.headers = {EncodeHeader(header)};
  header.parent_hash = Keccak256(AsByteSpan(result.witness.headers[0]));
  ++header.number;
  ++header.timestamp;

  const std::vector<uint8_t> packed = PackInput("", result.witness).value();
  Arena arena;
  Input input(packed, arena);
  Tries tries(input, arena);
  Ancestors ancestors(header, input);
  const BlockContext context = {kMainnet, kMainnet.FindFork(timestamp), header, ancestors, {1}};
  State state(trie.root(), KeyedHasher(header.parent_hash), input, tries, arena);
  Processor processor(context, state, arena);
  Receipts receipts(state, arena);
  const bool success = processor.Apply(Transaction::Decode(AsByteSpan(encoding), arena));
  receipts.Add(TransactionType::kLegacy, success, processor.gas_used());
  state.EndTransaction();

  const Bytes transactions[] = {AsByteSpan(encoding)};
  header.requests_hash = Requests(kMainnet.deposit_contract).Finish(processor, state);
  header.transactions_root = tries.ComputeListRoot(transactions);
  header.receipts_root = tries.ComputeListRoot(receipts.encodings());
  header.state_root = state.Commit();
  header.bloom = receipts.bloom();
  header.gas_used = result.gas_used = processor.gas_used();
  result.block = RlpList({EncodeHeader(header), RlpList({encoding}), RlpList({}), RlpList({})});
  return result;
}

}  // namespace spillway::validator

#endif  // SPILLWAY_TESTS_ETHEREUM_BLOCK_BUILDER_H_
