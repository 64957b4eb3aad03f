// Lookups and updates on any trie nodes are rejected, or stay within those nodes.
//
// The input is an RLP sequence: a string of changes, and then nodes as strings, the root last. In a
// node, 32 bytes of 0xee stand for the hash of the node before it. A change is a key's first byte,
// its last byte, and the value's size.
#include <cstdint>
#include <map>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_replace.h"
#include "ethereum/prover/pack.h"
#include "ethereum/state/trie.h"
#include "ethereum/state/trie_node.h"
#include "tests/zkvm/crypto/hex.h"

namespace spillway::validator {
namespace {

void ExerciseTrie(Bytes bytes) {
  RlpReader reader(bytes, "the input");
  Bytes edits = reader.String();
  ethereum::Witness witness;
  Hash root = kEmptyTrieRoot;
  while (!reader.empty()) {
    witness.state.push_back(absl::StrReplaceAll(
        Text(reader.String()), {{std::string(sizeof(Hash), '\xee'), Text(root.bytes())}}));
    root = Keccak256(AsByteSpan(witness.state.back()));
  }
  // In an allocation of its exact size, where AddressSanitizer sees a read past the node.
  for (const std::string& node : witness.state) {
    const std::vector<uint8_t> exact(node.begin(), node.end());
    ValidateTrieNode(exact);
  }

  const std::string value(255, 'v');
  std::map<std::pair<uint8_t, uint8_t>, size_t> value_sizes;
  for (; edits.size() >= 3; edits = edits.subspan(3)) value_sizes[{edits[0], edits[1]}] = edits[2];
  const std::vector<uint8_t> packed = PackInput("", witness).value();
  Arena arena;
  Input input(packed, arena);
  Tries tries(input, arena);
  std::vector<TrieChange> changes;
  for (const auto& [ends, size] : value_sizes) {
    const Hash key = {ends.first, 0, 0, uint64_t{ends.second} << 56};
    changes.push_back({key, sizeof(Hash), AsByteSpan(value).first(size)});
  }
  tries.Update(root, changes);
  for (const TrieChange& change : changes) Keccak256(tries.Find(root, change.key));
}

}  // namespace
}  // namespace spillway::validator

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  try {
    spillway::validator::ExerciseTrie({data, size});
  } catch (const std::domain_error&) {
    return 0;  // a rejection
  }
  return 0;
}
