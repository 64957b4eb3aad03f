// The `block` workload, through the command itself.
#include "tests/harness/command.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "harness/workloads/witness_files.h"
#include "tests/ethereum/forgeries.h"

namespace spillway::validator {
namespace {

using testing::HasSubstr;

constexpr char kProof[] = " --proof p --security-bits 20 ";

// The temporary directory starts as a copy of the sample block's.
class BlockCommand : public harness::Command {
 protected:
  BlockCommand() {
    std::filesystem::copy(SPILLWAY_SAMPLE_BLOCK, directory_.path());
    std::ifstream(directory_.path() / "hash") >> hash_;
  }

  void Replace(const std::string& name, const std::string& contents) {
    std::filesystem::remove(directory_.path() / name);
    directory_.Write(name, contents);
  }

  std::string hash_;
};

TEST_F(BlockCommand, ProvesTheSampleBlockAndNoOther) {
  ASSERT_EQ(Run("prove block . --report report.json", kProof), 0) << err_;
  EXPECT_EQ(out_, hash_ + "\n");
  EXPECT_GT(ReadReport().at("cycles"), 100000);

  std::filesystem::remove(directory_.path() / "block.rlp");
  EXPECT_EQ(Run("verify block --block-hash ", absl::AsciiStrToUpper(hash_), kProof), 0) << err_;
  EXPECT_EQ(out_, hash_ + "\n");
  EXPECT_EQ(Run("verify block --proof p --block-hash ", hash_), 1) << "20 bits are too few";

  ASSERT_EQ(Run("key block --out key --security-bits 20"), 0) << err_;
  const std::string with_key =
      absl::StrCat(kProof, "--key key --key-digest ", absl::StripAsciiWhitespace(out_));
  EXPECT_EQ(Run("verify block --block-hash ", hash_, with_key), 0) << err_;
  std::string other = hash_;
  other.back() = other.back() == '0' ? '1' : '0';
  EXPECT_EQ(Run("verify block --block-hash ", other, with_key), 1);
  EXPECT_EQ(out_, "");
}

TEST_F(BlockCommand, RejectsAGuestThatOnlyEchoesTheHash) {
  const std::string echo = " elf '" SPILLWAY_GUESTS "/echo_guest.elf' ";
  directory_.Write("claim", Unhex(hash_));
  ASSERT_EQ(Run("prove", echo, "--input claim", kProof), 0) << err_;
  EXPECT_EQ(Run("verify", echo, "--expect-output claim", kProof), 0) << err_;
  EXPECT_EQ(Run("verify block --block-hash ", hash_, kProof), 1);
}

TEST_F(BlockCommand, RejectsAModifiedBlockWithTheViolatedRule) {
  for (const auto& [block, rule] : MakeForgeries(directory_.Read("block.rlp"))) {
    Replace("block.rlp", block);
    EXPECT_EQ(Run("prove block .", kProof), 1);
    EXPECT_THAT(err_, HasSubstr(rule));
    EXPECT_EQ(out_, "");
    EXPECT_FALSE(directory_.Has("p"));
  }
}

TEST_F(BlockCommand, AcceptsUnmodifiedRpcReplies) {
  const auto reply = [](const std::string& result) {
    return R"({"jsonrpc":"2.0","id":1,"result":)" + result + "}\n";
  };
  Replace("block.rlp", reply('"' + Hex(AsByteSpan(directory_.Read("block.rlp"))) + '"'));
  Replace("witness.json", reply(directory_.Read("witness.json")));
  ASSERT_EQ(Run("run block ."), 0) << err_;
  EXPECT_EQ(out_, hash_ + "\n");
  ASSERT_EQ(Run("run block . --profile"), 0) << err_;
  EXPECT_THAT(out_, HasSubstr("Keccak256"));
}

TEST_F(BlockCommand, ReportsMissingInputs) {
  const std::string node = harness::ReadWitness(directory_.path() / "witness.json")->state[0];
  Replace("witness.json",
          absl::StrReplaceAll(directory_.Read("witness.json"), {{Hex(AsByteSpan(node)), "0x80"}}));
  EXPECT_EQ(Run("run block ."), 1);
  EXPECT_THAT(err_,
              HasSubstr("lacks the trie node with hash " + ToHex(Keccak256(AsByteSpan(node)))));

  std::filesystem::remove(directory_.path() / "witness.json");
  EXPECT_EQ(Run("run block ."), 2);
  EXPECT_THAT(err_, HasSubstr("witness.json"));
  EXPECT_EQ(Run("prove block", kProof), 2);
  EXPECT_EQ(Run("verify block", kProof), 2);
  EXPECT_THAT(err_, HasSubstr("--block-hash"));
  EXPECT_EQ(Run("verify block --block-hash 0x12", kProof), 2);
  EXPECT_THAT(err_, HasSubstr("64 hex digits"));
}

// Otherwise a build in another directory would have a different key.
TEST(ValidatorGuest, HoldsNoPathOfThisBuild) {
  std::ostringstream elf;
  elf << std::ifstream(SPILLWAY_GUESTS "/validator.elf").rdbuf();
  EXPECT_TRUE(elf.str().contains("the state root"));
  for (const std::filesystem::path inside :
       {SPILLWAY_GUESTS "/..", SPILLWAY_SAMPLE_BLOCK "/../.."}) {
    EXPECT_FALSE(elf.str().contains(std::filesystem::canonical(inside).string()));
  }
}

}  // namespace
}  // namespace spillway::validator
