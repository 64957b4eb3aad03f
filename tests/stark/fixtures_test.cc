// Keys, proofs and an AIR file that the release wrote in format version 1. They never change.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdint>
#include <fstream>
#include <iterator>
#include <string>
#include <vector>

#include "stark/protocol/transcript.h"
#include "stark/protocol/words.h"
#include "tests/stark/second_verifier.h"
#include "tests/support/problem.h"
#include "tests/support/status_matchers.h"

namespace spillway::test {
namespace {

std::vector<uint8_t> ReadFixture(const std::string& name) {
  const std::string path = SPILLWAY_TESTS "/stark/fixtures/" + name;
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

void CheckFixtures(const std::string& name, const Parameters& parameters) {
  Payments problem(70, 2);
  problem.parameters = parameters;
  ASSERT_OK_AND_ASSIGN(const Proof new_proof, problem.Prove({.strategy = StrategyChoice::kHost}));
  const std::vector<uint8_t> new_key = problem.Key()->verifying_key().Serialize();
  const std::vector<uint8_t> old_key = ReadFixture(name + ".key");
  const Proof old_proof = ReadFixture(name + ".proof");
  const std::vector<uint8_t> statement = ToBytes(SerializeStatement(problem.statement));
  ASSERT_TRUE(ReadFixture("v1.statement") == statement);

  ASSERT_OK_AND_ASSIGN(const VerifyingKey key, VerifyingKey::Parse(old_key));
  EXPECT_OK(Verify(key, problem.statement, old_proof, {parameters.security_bits}));
  EXPECT_THAT(RunSecondVerifier(key, problem.statement, {old_proof}),
              testing::ElementsAre(testing::StartsWith("accepted")));
  EXPECT_TRUE(new_key == old_key) << "the same AIR now has another key";
  EXPECT_TRUE(new_proof == old_proof) << "the same traces now have another proof";
}

TEST(FixturesTest, AirFileGivesTheReleasedKey) {
  ASSERT_OK_AND_ASSIGN(const Air air, Air::Parse(ReadFixture("v1.air")));
  ASSERT_OK_AND_ASSIGN(const ProvingKey key,
                       MakeQuietProver({.strategy = StrategyChoice::kHost}).Setup(air));
  EXPECT_TRUE(key.verifying_key().Serialize() == ReadFixture("v1-blake3.key"));
}

TEST(FixturesTest, Blake3AtTheDefaults) { CheckFixtures("v1-blake3", {}); }

TEST(FixturesTest, KeccakAtBlowup4) { CheckFixtures("v1-keccak", {Hash::kKeccak256, 4, 20}); }

}  // namespace
}  // namespace spillway::test
