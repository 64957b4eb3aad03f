#include "stark/protocol/security.h"

#include <gtest/gtest.h>

#include "tests/support/problem.h"
#include "tests/support/status_matchers.h"

namespace spillway::test {
namespace {

TEST(SecurityTest, DerivesQueryCountFromSecurityBits) {
  EXPECT_EQ(GetGrindingBits({}), 20);
  EXPECT_EQ(GetQueryCount({}), 261);
  EXPECT_EQ(GetQueryCount({.blowup = 4}), 160);
  EXPECT_EQ(GetQueryCount({.security_bits = 100}), 193);
  EXPECT_EQ(GetQueryCount({.blowup = 4, .security_bits = 100}), 118);
}

// The Ethereum Foundation's soundcalc gives these for 2^22 rows and 300 columns.
TEST(SecurityTest, AgreesWithSoundcalc) {
  const PowerOfTwo blowup = PowerOfTwo::FromLog(1);
  EXPECT_NEAR(ComputeCombinationBits(PowerOfTwo::FromLog(22), blowup, 300), 162.776, 0.001);
  EXPECT_NEAR(ComputeCombinationBits(PowerOfTwo::FromLog(19), blowup, 8), 171.193, 0.001);
}

TEST(SecurityTest, DefaultProofsReach128BitsWithEitherHashAndAnyBlowup) {
  Payments problem;
  for (const Parameters& parameters : {Parameters{}, {Hash::kKeccak256, 4}, {Hash::kBlake3, 8}}) {
    problem.parameters = parameters;
    Report report;
    ASSERT_OK_AND_ASSIGN(const Proof proof,
                         problem.Prove({.strategy = StrategyChoice::kHost}, &report));
    EXPECT_EQ(report.security_bits, 128);
    EXPECT_OK(Verify(problem.Key()->verifying_key(), problem.statement, proof));
  }
}

}  // namespace
}  // namespace spillway::test
