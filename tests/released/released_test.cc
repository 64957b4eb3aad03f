// Verifies the proofs of the release with the command lines of its documentation.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include "harness/digest.h"
#include "harness/files.h"
#include "tests/harness/command.h"
#include "tests/support/status_matchers.h"
#include "zkvm/released/released_keys.h"

namespace spillway::harness {
namespace {

constexpr char kBlockHash[] = "0xe433ed4d0366247c32d61ca9d5676a264c42a1c824492e619a98cf8f85aaa5d2";

class ReleasedTest : public Command {
 protected:
  ReleasedTest() {
    std::filesystem::copy(SPILLWAY_RELEASED_FIXTURES, directory_.path(),
                          std::filesystem::copy_options::recursive);
  }
};

TEST_F(ReleasedTest, WideProofVerifiesWithAndWithoutItsKey) {
  const std::string verify = "verify wide --log-rows 6 --width 5 --proof wide.proof --seed ";
  EXPECT_EQ(Run(verify, 7), 0) << err_;
  EXPECT_EQ(Run(verify, 7, " --key wide.key --key-digest ",
                "0xe6c4362e01ec2d54f7ca7891ef36c4be602493b7fe5e0bbdba679957ddf033fb"),
            0)
      << err_;
  EXPECT_EQ(Run(verify, 8), 1);
}

TEST_F(ReleasedTest, KeccakProofVerifies) {
  EXPECT_EQ(Run("verify keccak keccak --security-bits 22 --proof keccak.proof"), 0) << err_;
}

TEST_F(ReleasedTest, GuestProofVerifiesOnlyForItsProgramAndOutput) {
  const std::string options = " --security-bits 22 --proof word_count.proof ";
  const std::string output = "--expect-output word_count.output";
  EXPECT_EQ(Run("verify elf word_count.elf", options, output), 0) << err_;
  EXPECT_EQ(Run("verify elf word_count.elf", options), 1);
  EXPECT_EQ(Run("verify elf two_code_segments.elf", options, output), 1);
  EXPECT_EQ(Run("verify elf word_count.elf --proof word_count.proof ", output), 1);  // too weak
}

TEST_F(ReleasedTest, ProofOfAGuestWithTwoCodeSegmentsVerifies) {
  EXPECT_EQ(Run("verify elf two_code_segments.elf --security-bits 24 ",
                "--proof two_code_segments.proof"),
            0)
      << err_;
}

TEST_F(ReleasedTest, BlockProofVerifiesOnlyForItsHash) {
  const std::string verify = "verify block --security-bits 22 --proof block.proof --block-hash ";
  EXPECT_EQ(Run(verify, kBlockHash), 0) << err_;
  EXPECT_EQ(Run(verify, std::string(64, '1')), 1);
}

TEST_F(ReleasedTest, DerivesTheReleasedKeysForEveryHashAndBlowup) {
  const auto program =
      machine::Program::FromElf(ReadFile(directory_.path() / "word_count.elf", 1).value()).value();
  const Prover prover({.strategy = StrategyChoice::kHost});
  std::ifstream lines(directory_.path() / "key_digests.txt");
  std::string workload;
  std::string hash;
  std::string expected_digest;
  Parameters parameters;
  int line_count = 0;
  while (lines >> workload >> hash >> parameters.blowup >> parameters.security_bits >>
         expected_digest) {
    parameters.hash = hash == "keccak" ? Hash::kKeccak256 : Hash::kBlake3;
    ASSERT_OK_AND_ASSIGN(const std::vector<VerifyingKey> keys,
                         workload == "block"
                             ? machine::DeriveReleasedBlockKeys(parameters)
                             : machine::DeriveReleasedGuestKeys(program, parameters, prover));
    EXPECT_EQ(ToHex(keys.at(0).digest()), expected_digest) << "line " << line_count + 1;
    ++line_count;
  }
  EXPECT_EQ(line_count, 12);
}

}  // namespace
}  // namespace spillway::harness
