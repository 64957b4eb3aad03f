// A trie built from its contents, as the Yellow Paper defines it.
#ifndef SPILLWAY_TESTS_ETHEREUM_REFERENCE_TRIE_H_
#define SPILLWAY_TESTS_ETHEREUM_REFERENCE_TRIE_H_

#include <algorithm>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "ethereum/primitives/types.h"
#include "tests/ethereum/rlp_text.h"
#include "tests/zkvm/crypto/hex.h"

namespace spillway::validator {

// From keys in hexadecimal digits, to values.
using Contents = std::map<std::string, std::string>;

class ReferenceTrie {
 public:
  explicit ReferenceTrie(const Contents& contents) {
    nodes_[""] = contents.empty() ? RlpString("") : Node({contents.begin(), contents.end()}, 0);
  }

  Hash root() const { return Keccak256(AsByteSpan(nodes_.at(""))); }

  // The nodes on the way to these keys.
  std::vector<std::string> Proofs(const Contents& keys) const {
    std::vector<std::string> proofs;
    for (const auto& [path, node] : nodes_) {
      const auto key = keys.lower_bound(path);
      if (key != keys.end() && key->first.starts_with(path)) proofs.push_back(node);
    }
    return proofs;
  }

 private:
  using Entries = std::vector<std::pair<std::string, std::string>>;

  static std::string Path(const std::string& digits, bool is_leaf) {
    const char* const flags[2][2] = {{"00", "1"}, {"20", "3"}};
    return RlpString(Unhex(flags[is_leaf ? 1 : 0][digits.size() % 2] + digits));
  }

  std::string Node(const Entries& entries, size_t depth) {
    const auto& [first, value] = entries.front();
    if (entries.size() == 1) return RlpList({Path(first.substr(depth), true), RlpString(value)});
    const size_t shared = std::ranges::mismatch(first, entries.back().first).in1 - first.begin();
    if (shared > depth) {
      return RlpList(
          {Path(first.substr(depth, shared - depth), false), Reference(entries, shared)});
    }
    std::vector<std::string> items;
    for (const char digit : std::string("0123456789abcdef")) {
      Entries below = entries;
      std::erase_if(below, [&](const auto& entry) { return entry.first[depth] != digit; });
      items.push_back(below.empty() ? RlpString("") : Reference(below, depth + 1));
    }
    items.push_back(RlpString(""));
    return RlpList(items);
  }

  std::string Reference(const Entries& entries, size_t depth) {
    const std::string node = Node(entries, depth);
    nodes_[entries.front().first.substr(0, depth)] = node;
    return node.size() < sizeof(Hash) ? node : RlpString(Text(Keccak256(AsByteSpan(node)).bytes()));
  }

  std::map<std::string, std::string> nodes_;  // by the path to each
};

}  // namespace spillway::validator

#endif  // SPILLWAY_TESTS_ETHEREUM_REFERENCE_TRIE_H_
