// The Python verifier, written from the docs, agrees with the library's. The soundness and
// tampering tests also run it.
#include "tests/stark/second_verifier.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <vector>

#include "absl/strings/str_format.h"
#include "tests/support/cheating.h"
#include "tests/support/random_problem.h"
#include "tests/support/status_matchers.h"

namespace spillway::test {
namespace {

TEST(SecondVerifierTest, AcceptsProofsOfRandomAirsAndCountsTheSameBits) {
  for (uint64_t seed = 0; seed < 16; ++seed) {
    const Problem problem = RandomProblem(seed);
    Report report;
    ASSERT_OK_AND_ASSIGN(const Proof proof,
                         problem.Prove({.strategy = StrategyChoice::kHost}, &report));
    EXPECT_THAT(RunSecondVerifier(problem.Key()->verifying_key(), problem.statement, {proof}),
                testing::ElementsAre(absl::StrFormat("accepted: %.3f", report.security_bits)))
        << "seed " << seed;
  }
}

TEST(SecondVerifierTest, RejectsAChangeAnywhereInAProof) {
  Payments problem(70);
  problem.parameters.security_bits = 10;
  ASSERT_OK_AND_ASSIGN(const Proof proof, ProveUnchecked(problem));
  std::vector<Proof> tampered;
  for (size_t word = 0; word < proof.size() / 8; word += word < 32 ? 1 : 29) {
    tampered.emplace_back(proof)[8 * word + word % 8] ^= 1;
  }
  EXPECT_THAT(RunSecondVerifier(problem.Key()->verifying_key(), problem.statement, tampered),
              testing::AllOf(testing::SizeIs(tampered.size()),
                             testing::Each(testing::StartsWith("rejected"))));
}

}  // namespace
}  // namespace spillway::test
