// spillway/ethereum.h, as a user calls it.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

#include "harness/digest.h"
#include "harness/files.h"
#include "spillway/ethereum.h"
#include "tests/support/status_matchers.h"

namespace spillway::ethereum {
namespace {

constexpr Parameters kLowSecurity = {.security_bits = 20};

std::string ReadSampleFile(const std::string& name) {
  return std::string(
      harness::AsStringView(harness::ReadFile(SPILLWAY_SAMPLE_BLOCK "/" + name, 1).value()));
}

TEST(EthereumLibraryTest, ValidatesProvesAndVerifiesABlock) {
  ASSERT_OK_AND_ASSIGN(const Block block,
                       Block::Parse(ReadSampleFile("block.rlp"), ReadSampleFile("witness.json")));
  ASSERT_OK_AND_ASSIGN(const Validation validation, Validate(block));
  EXPECT_THAT(ReadSampleFile("hash"), testing::StartsWith(harness::ToHex(validation.hash)));

  const Prover prover({.strategy = StrategyChoice::kHost});
  ASSERT_OK_AND_ASSIGN(const zkvm::GuestKey key, ethereum::Setup(prover, kLowSecurity));
  ASSERT_OK_AND_ASSIGN(const BlockProof result, Prove(prover, key, block));
  EXPECT_EQ(result.validation.cycles, validation.cycles);
  BlockHash hash = result.validation.hash;
  EXPECT_OK(Verify(key.verifying_key(), hash, result.proof, {kLowSecurity.security_bits}));
  hash.back() ^= 1;
  EXPECT_THAT(Verify(key.verifying_key(), hash, result.proof, {kLowSecurity.security_bits}),
              test::IsFailedPrecondition());

  ASSERT_OK_AND_ASSIGN(
      const Block incomplete,
      Block::Parse(ReadSampleFile("block.rlp"), R"({"state":[],"codes":[],"headers":[]})"));
  EXPECT_THAT(Validate(incomplete).status(), test::IsFailedPrecondition("rejected: "));
  EXPECT_THAT(Prove(prover, key, incomplete).status(), test::IsFailedPrecondition("rejected: "));
  EXPECT_EQ(Validate(block, {.deadline = std::chrono::steady_clock::now()}).status().code(),
            absl::StatusCode::kDeadlineExceeded);
}

TEST(EthereumLibraryTest, ParseErrorsNameTheReply) {
  EXPECT_THAT(Block::Parse("0xzz", ReadSampleFile("witness.json")).status(),
              test::IsInvalidArgument("block.rlp: "));
  EXPECT_THAT(Block::Parse(ReadSampleFile("block.rlp"), "{").status(),
              test::IsInvalidArgument("witness.json: "));
}

}  // namespace
}  // namespace spillway::ethereum
