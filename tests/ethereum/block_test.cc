// Whole blocks under mainnet's rules, natively and in the machine.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>
#include <string>

#include "ethereum/prover/pack.h"
#include "harness/workloads/witness_files.h"
#include "tests/ethereum/forgeries.h"
#include "tests/ethereum/validator_runner.h"

namespace spillway::validator {
namespace {

using testing::AllOf;
using testing::AnyOf;
using testing::HasSubstr;

struct BlockDirectory {
  explicit BlockDirectory(const std::filesystem::path& path)
      : block(harness::ReadBlock(path / "block.rlp").value()),
        witness(harness::ReadWitness(path / "witness.json").value()) {
    std::ifstream(path / "hash") >> hash;
  }

  std::vector<uint8_t> Input() const { return PackInput(block, witness).value(); }

  std::string block;
  ethereum::Witness witness;
  std::string hash;
};

// The result that both builds give.
std::string GetValidationResult(const std::vector<uint8_t>& input,
                                uint64_t max_cycles = machine::kMaxCycles) {
  static const Guest guest("validator");
  const std::string result_text = RunNativeValidator(kMainnet, input);
  EXPECT_EQ(guest.GetValidationResult(input, max_cycles), result_text);
  return result_text;
}

class SampleBlock : public testing::Test {
 protected:
  BlockDirectory sample_{SPILLWAY_SAMPLE_BLOCK};
};

TEST_F(SampleBlock, IsValid) { EXPECT_EQ(GetValidationResult(sample_.Input()), sample_.hash); }

TEST_F(SampleBlock, IsRejectedWithTheViolatedRuleIfModified) {
  for (const auto& [block, rule] : MakeForgeries(sample_.block)) {
    EXPECT_THAT(GetValidationResult(*PackInput(block, sample_.witness)), HasSubstr(rule));
  }
}

TEST_F(SampleBlock, PackedInputIsIndependentOfWitnessOrder) {
  const std::vector<uint8_t> input = sample_.Input();
  for (auto* list : {&sample_.witness.state, &sample_.witness.codes, &sample_.witness.headers}) {
    std::ranges::reverse(*list);
    list->push_back(list->front());
  }
  EXPECT_EQ(sample_.Input(), input);
}

TEST_F(SampleBlock, ReportsTheHashOfAMissingWitnessEntry) {
  for (auto* list : {&sample_.witness.state, &sample_.witness.codes, &sample_.witness.headers}) {
    size_t needed = 0;
    for (std::string& string : *list) {
      const std::string removed = std::exchange(string, "");
      const std::string result_text = RunNativeValidator(kMainnet, sample_.Input());
      EXPECT_THAT(result_text,
                  AnyOf(sample_.hash, AllOf(HasSubstr("the witness lacks the"),
                                            HasSubstr(ToHex(Keccak256(AsByteSpan(removed)))))));
      needed += result_text != sample_.hash ? 1 : 0;
      string = removed;
    }
    EXPECT_GT(needed, list->size() / 2);
  }
}

// The host lays out the input, and nothing in it is trusted.
TEST_F(SampleBlock, CorruptInputNeverYieldsAnotherHash) {
  const std::vector<uint8_t> honest = sample_.Input();
  std::mt19937_64 random(1);
  int rejected = 0;
  for (int i = 0; i < 300; ++i) {
    std::vector<uint8_t> input = honest;
    input[random() % (input.size() >> i % 14)] ^= 1 << random() % 8;
    const std::string result_text =
        i % 10 == 0 ? GetValidationResult(input) : RunNativeValidator(kMainnet, input);
    if (result_text.starts_with("0x")) {
      // The extra data and the like are free to change, but then the block is another.
      Arena arena;
      EXPECT_EQ(result_text == sample_.hash, Text(Input(input, arena).block()) == sample_.block);
    } else {
      ++rejected;
    }
  }
  EXPECT_GT(rejected, 100);
}

TEST_F(SampleBlock, MustFitInEightMebibytesFromOsakaOn) {
  const auto result_text = [&](uint64_t timestamp, size_t size) {
    const auto with_extra_data = [&](size_t extra) {
      return ReplaceHeaderField(ReplaceHeaderField(sample_.block, 11, RlpNumber(timestamp)), 12,
                                RlpString(std::string(extra, 'x')));
    };
    const std::string block = with_extra_data(2 * size - with_extra_data(size).size());
    return RunNativeValidator(kMainnet, *PackInput(block, sample_.witness));
  };
  EXPECT_THAT(result_text(1764798551, (8 << 20) + 1), HasSubstr("over 8 MiB"));
  EXPECT_THAT(result_text(1764798551, 8 << 20), HasSubstr("extra data"));
  EXPECT_THAT(result_text(1764798550, (8 << 20) + 1), HasSubstr("extra data"));
}

TEST_F(SampleBlock, HasTheSameInputWithGethsHeaderObjects) {
  std::ostringstream headers;
  headers << std::ifstream(SPILLWAY_TEST_BLOCKS "/sample-geth-headers.json").rdbuf();
  const absl::StatusOr<ethereum::Witness> geth =
      ethereum::ParseWitness(R"({"state":null,"codes":null,"headers":)" + headers.str() + "}");
  ASSERT_TRUE(geth.ok()) << geth.status();
  const std::vector<uint8_t> expected = sample_.Input();
  sample_.witness.headers = geth->headers;
  EXPECT_EQ(sample_.Input(), expected);
}

TEST(AdversarialBlocks, AreValidWithinTheirCycles) {
  for (const auto& [name, max_cycles] :
       {std::pair("hash-flood", 30'000'000), std::pair("unpaid-precompile-input", 10'000'000)}) {
    const BlockDirectory block(std::filesystem::path(SPILLWAY_TEST_BLOCKS) / name);
    EXPECT_EQ(GetValidationResult(block.Input(), max_cycles), block.hash) << name;
  }
}

TEST(AdversarialBlocks, AreRejectedForAMalformedTrieNode) {
  const BlockDirectory block(SPILLWAY_TEST_BLOCKS "/oversized-trie-child");
  const std::string hash = ToHex(Keccak256(AsByteSpan(block.witness.state[0])));
  EXPECT_THAT(GetValidationResult(block.Input()),
              HasSubstr("trie node with hash " + hash + " is malformed"));
}

TEST(MainnetBlocks, AreValidWithinCycleBoundsAndRejectedIfModified) {
  const char* const data = std::getenv("SPILLWAY_TEST_DATA");
  if (data == nullptr) GTEST_SKIP() << "SPILLWAY_TEST_DATA is not set";
  for (const auto& [number, max_cycles] :
       {std::pair("21429063", 4'000'000), std::pair("23879620", 220'000'000),
        std::pair("25229957", 20'000'000)}) {
    SCOPED_TRACE(number);
    const BlockDirectory directory(std::filesystem::path(data) / "blocks" / number);
    EXPECT_EQ(GetValidationResult(directory.Input(), max_cycles), directory.hash);
    if (directory.block.size() > 100'000) continue;
    for (const auto& [block, rule] : MakeForgeries(directory.block)) {
      EXPECT_THAT(RunNativeValidator(kMainnet, *PackInput(block, directory.witness)),
                  HasSubstr(rule));
    }
  }
}

}  // namespace
}  // namespace spillway::validator
