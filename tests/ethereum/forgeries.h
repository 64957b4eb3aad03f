// Valid blocks, each changed to break one rule.
#ifndef SPILLWAY_TESTS_ETHEREUM_FORGERIES_H_
#define SPILLWAY_TESTS_ETHEREUM_FORGERIES_H_

#include <string>
#include <vector>

#include "ethereum/primitives/rlp.h"
#include "ethereum/prover/pack.h"
#include "ethereum/state/trie.h"
#include "tests/ethereum/rlp_text.h"
#include "tests/zkvm/crypto/hex.h"

namespace spillway::validator {

struct Forgery {
  std::string block;
  std::string rule;  // words of the message that rejects it
};

// The encodings of a list's items.
inline std::vector<std::string> SplitRlpList(const std::string& list) {
  std::vector<std::string> items;
  for (RlpReader reader = RlpReader::FromList(AsByteSpan(list), "a list"); !reader.empty();) {
    items.push_back(Text(reader.Raw()));
  }
  return items;
}

inline std::string ReplaceHeaderField(const std::string& block, int index,
                                      const std::string& field) {
  std::vector<std::string> parts = SplitRlpList(block);
  std::vector<std::string> header = SplitRlpList(parts[0]);
  header[index] = field;
  parts[0] = RlpList(header);
  return RlpList(parts);
}

// With the transactions root that goes with them.
inline std::string ReplaceTransactions(const std::string& block,
                                       const std::vector<std::string>& transactions) {
  std::vector<Bytes> leaves;
  for (const std::string& item : transactions) {
    RlpReader reader(AsByteSpan(item), "a transaction");
    leaves.push_back(reader.AtList() ? reader.Raw() : reader.String());
  }
  const std::vector<uint8_t> nothing = *PackInput("", {});
  Arena arena;
  Input input(nothing, arena);
  const Hash root = Tries(input, arena).ComputeListRoot(leaves);
  std::vector<std::string> parts = SplitRlpList(block);
  parts[1] = RlpList(transactions);
  return ReplaceHeaderField(RlpList(parts), 4, RlpString(Text(root.bytes())));
}

inline std::vector<Forgery> MakeForgeries(const std::string& block) {
  const auto flipped = [](std::string encoding) {
    encoding.back() ^= 1;
    return encoding;
  };
  const std::vector<std::string> parts = SplitRlpList(block);
  const auto with_flipped_field = [&](int index) {
    return ReplaceHeaderField(block, index, flipped(SplitRlpList(parts[0])[index]));
  };
  // A transaction ends in the s of its signature. Another s is another sender's.
  std::vector<std::string> other_sender = SplitRlpList(parts[1]);
  other_sender[0] = flipped(other_sender[0]);
  std::vector<std::string> high_s = SplitRlpList(parts[1]);
  high_s[1].end()[-32] = '\xf0';
  std::vector<std::string> replayed = SplitRlpList(parts[1]);
  replayed[1] = replayed[0];

  return {
      {with_flipped_field(3), "the state root does not match the execution: got 0x"},
      {with_flipped_field(5), "the receipts root does not match"},
      {with_flipped_field(6), "the bloom does not match"},
      {with_flipped_field(10), "the gas used does not match"},
      {with_flipped_field(0), "the witness lacks the parent header with hash 0x"},
      {ReplaceHeaderField(block, 11, RlpNumber(1700000000)), "unsupported fork: Shanghai"},
      {RlpList({parts[0], RlpList(other_sender), parts[2], parts[3]}), "the transactions root"},
      {ReplaceTransactions(block, other_sender), "transaction 0: "},
      {ReplaceTransactions(block, high_s), "transaction 1: the signature is invalid"},
      {ReplaceTransactions(block, replayed), "transaction 1: the nonce is too low: got "},
      {block.substr(0, block.size() - 1), "the block is truncated"},
      {block + '\0', "the block has too many RLP items"},
  };
}

}  // namespace spillway::validator

#endif  // SPILLWAY_TESTS_ETHEREUM_FORGERIES_H_
