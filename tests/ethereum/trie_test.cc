// Tries against the Yellow Paper's definition, which builds a whole trie from its contents.
#include "ethereum/state/trie.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

#include "ethereum/prover/pack.h"
#include "tests/ethereum/reference_trie.h"
#include "tests/ethereum/rlp_text.h"
#include "tests/zkvm/crypto/hex.h"

namespace spillway::validator {
namespace {

Hash ParseKey(const std::string& digits) { return Load<Hash>(Unhex(digits).data()); }

std::string Key(std::string start) {
  start.resize(2 * sizeof(Hash), '0');
  return start;
}

struct PartialTrie {
  PartialTrie(const Contents& contents, const Contents& proven_keys)
      : whole(contents), bytes(*PackInput("", {.state = whole.Proofs(proven_keys)})) {}

  std::string Find(const std::string& key) { return Text(tries.Find(whole.root(), ParseKey(key))); }

  Hash Update(const Contents& changes) {
    std::vector<TrieChange> list;
    for (const auto& [key, value] : changes) list.push_back({ParseKey(key), 32, AsByteSpan(value)});
    std::ranges::reverse(list);
    return tries.Update(whole.root(), list);
  }

  ReferenceTrie whole;
  std::vector<uint8_t> bytes;
  Arena arena;
  Input input{bytes, arena};
  Tries tries{input, arena};
};

Contents Changed(Contents contents, const Contents& changes) {
  for (const auto& [key, value] : changes) contents[key] = value;
  std::erase_if(contents, [](const auto& entry) { return entry.second.empty(); });
  return contents;
}

// Keys that differ in few nibbles make extensions, and nodes so short that their parents hold them.
TEST(Tries, FindAndUpdateMatchTheReferenceTrie) {
  std::mt19937_64 random(1);
  for (int round = 0; round < 1500; ++round) {
    const std::vector<size_t> nibble_indices = {random() % 3, random() % 64, 60 + random() % 4, 63};
    const uint64_t radix = round % 10 == 0 ? 16 : 2 + random() % 2;
    const auto draw = [&](size_t count, bool may_remove) {
      Contents drawn;
      while (count-- > 0) {
        std::string key = Key("");
        for (const size_t nibble_index : nibble_indices)
          key[nibble_index] = "0fa123456789bcde"[random() % radix];
        drawn[key] = may_remove && random() % 3 != 0
                         ? ""
                         : std::string(1 + random() % 2 * (random() % 70), 1 + random() % 255);
      }
      return drawn;
    };
    const Contents before = draw(random() % (radix * radix * 2), false);
    const Contents changes = draw(random() % 20, true);
    PartialTrie trie(before, before);
    for (const auto& [key, value] : changes) {
      ASSERT_EQ(trie.Find(key), before.contains(key) ? before.at(key) : "") << round;
    }
    ASSERT_TRUE(trie.Update(changes) == ReferenceTrie(Changed(before, changes)).root()) << round;
  }
}

TEST(Tries, ListRootMatchesTheReferenceTrie) {
  PartialTrie trie({}, {});
  Contents contents;
  std::vector<Bytes> items;
  for (uint64_t size = 0; size < 300; ++size) {
    if (size < 20 || size % 128 < 3) {
      ASSERT_TRUE(trie.tries.ComputeListRoot(items) == ReferenceTrie(contents).root()) << size;
    }
    const std::string key = Hex(AsByteSpan(RlpNumber(size))).substr(2);
    items.push_back(AsByteSpan(contents[key] = std::string(1 + size * 7 % 600, 'x')));
  }
}

TEST(Tries, NeedASiblingOnlyIfItBecomesTheOnlyChild) {
  const std::string value(40, 'v');
  const Contents before = {{Key("1"), value}, {Key("2"), value + "2"}};
  const Contents removal = {{Key("1"), ""}};
  EXPECT_THROW(PartialTrie(before, removal).Update(removal), std::domain_error);

  const Contents exchange = {{Key("1"), ""}, {Key("3"), value}};
  EXPECT_TRUE(PartialTrie(before, exchange).Update(exchange) ==
              ReferenceTrie(Changed(before, exchange)).root());
}

TEST(Tries, DistinguishAMissingNodeFromAnAbsentKey) {
  const std::string value(40, 'v');
  PartialTrie trie({{Key("1"), value}, {Key("2"), value + "2"}}, {{Key("1"), ""}});
  EXPECT_EQ(trie.Find(Key("1")), value);
  EXPECT_EQ(trie.Find(Key("3")), "");
  EXPECT_THROW(trie.Find(Key("2")), std::domain_error);
  EXPECT_THROW(trie.Find(Key("25")), std::domain_error);
}

TEST(Tries, RejectAMalformedNodeByItsHash) {
  const auto repeat = [](const std::string& item, size_t count) {
    return absl::StrJoin(std::vector(count, item), "");
  };
  const auto list = [](const std::string& hex) { return WithPrefix(0xc0, Unhex(hex)); };
  const std::string hash = "a0" + repeat("11", 32);
  const std::string leaf_path = "a120" + repeat("00", 32);
  const std::string nodes[] = {
      Unhex("c0"),
      Unhex("83010203"),
      list(leaf_path + "01") + "x",
      Unhex("f823" + leaf_path + "01"),                      // a long prefix on a short list
      list(repeat("80", 16)),                                // too few items
      list(repeat("80", 18)),                                // too many
      list(repeat("80", 16) + "01"),                         // a branch with a value
      list("a01111"),                                        // a hash that ends past the node
      list(repeat("80", 15) + "a011"),                       // likewise, as the last child
      list("de2001" + repeat("80", 16)),                     // an embedded node that does
      list(repeat("80", 15) + "821111" + "80"),              // a child that is a short string
      list("c28080" + repeat("80", 16)),                     // a malformed embedded node
      list("e0209e" + repeat("11", 30) + repeat("80", 16)),  // an embedded node of 33 bytes
      list(repeat("80", 529)),                               // the size of a full branch
      list(repeat(hash, 15) + "e8" + repeat("80", 33)),
      list("00" + hash),  // an empty extension
      list("1080"),       // an extension without a child
      list("10a011"),
      list("10" + hash + "80"),
      list("40" + hash),                       // unknown flags
      list("a121" + repeat("00", 32) + "01"),  // a padding nibble that is not zero
      list("a100" + repeat("00", 32) + hash),  // an extension of 64 nibbles
      list("2001"),                            // a leaf above depth 64
      list(leaf_path),
      list(leaf_path + "80"),
      list(leaf_path + "8101"),
      list(leaf_path + "b8ff01"),
      list(leaf_path + "c101"),
  };
  for (const std::string& node : nodes) {
    SCOPED_TRACE(Hex(AsByteSpan(node)));
    const Hash root = Keccak256(AsByteSpan(node));
    const auto rejects = testing::ThrowsMessage<std::domain_error>(
        testing::HasSubstr("the trie node with hash " + ToHex(root) + " is malformed"));
    const std::vector<uint8_t> bytes = *PackInput("", {.state = {node}});
    Arena arena;
    Input input(bytes, arena);
    Tries tries(input, arena);
    const TrieChange change = {{}, sizeof(Hash), AsByteSpan("value")};
    EXPECT_THAT([&] { tries.Find(root, {}); }, rejects);
    EXPECT_THAT([&] { tries.Update(root, {&change, 1}); }, rejects);
  }
}

}  // namespace
}  // namespace spillway::validator
