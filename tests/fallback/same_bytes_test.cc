// The proof bytes do not depend on the strategy, tile size, thread count or injected faults.
#include <gtest/gtest.h>

#include <cstdint>
#include <thread>
#include <vector>

#include "spillway/prover.h"
#include "tests/support/random_problem.h"
#include "tests/support/status_matchers.h"

namespace spillway::test {
namespace {

class RandomAirTest : public testing::TestWithParam<uint64_t> {};

TEST_P(RandomAirTest, ProvesAndVerifiesWithEqualBytes) {
  constexpr uint64_t kSeedsPerCase = 25;
  for (uint64_t seed = GetParam() * kSeedsPerCase; seed < (GetParam() + 1) * kSeedsPerCase;
       ++seed) {
    SCOPED_TRACE(seed);
    const Problem problem = RandomProblem(seed);
    ASSERT_OK_AND_ASSIGN(const Proof proof, problem.Prove({.strategy = StrategyChoice::kHost}));

    ASSERT_OK_AND_ASSIGN(const ProvingKey key, problem.Key());
    ASSERT_OK_AND_ASSIGN(const VerifyingKey parsed,
                         VerifyingKey::Parse(key.verifying_key().Serialize()));
    EXPECT_EQ(parsed.digest(), key.verifying_key().digest());
    EXPECT_OK(Verify(parsed, problem.statement, proof, kAnySecurity));

    const Fault fault = {.site = kSites[seed % kSites.size()], .sticky = true};
    for (const ProverOptions& options : std::vector<ProverOptions>{
             {.strategy = StrategyChoice::kHost, .threads = 1, .tile_cells = 1},
             {.strategy = StrategyChoice::kSimulated, .tile_cells = 1 + seed * 37 % 3000},
             {.strategy = StrategyChoice::kSimulated, .faults = {fault}}}) {
      ASSERT_OK_AND_ASSIGN(const Proof other, problem.Prove(options));
      EXPECT_TRUE(other == proof);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomAirTest, testing::Range<uint64_t>(0, 8));

// The host trims tall trees, and a device with enough memory does not. The two row counts cover a
// table in a trimmed tree level and a table in a retained level.
TEST(SameBytesTest, TrimmedTreesOpenAsWholeOnesDo) {
  for (const uint64_t rows : {1 << 15, 1 << 17}) {
    const Relay problem(rows);
    ASSERT_OK_AND_ASSIGN(const Proof trimmed, problem.Prove({.strategy = StrategyChoice::kHost}));
    ASSERT_OK_AND_ASSIGN(const Proof whole,
                         problem.Prove({.strategy = StrategyChoice::kSimulated}));
    EXPECT_TRUE(trimmed == whole);
  }
}

TEST(SameBytesTest, ConcurrentProvesUnderDifferentKeysDoNotMix) {
  const Prover prover = MakeQuietProver({.strategy = StrategyChoice::kSimulated});
  std::vector<std::jthread> threads;
  threads.reserve(8);
  for (uint64_t seed = 0; seed < 8; ++seed) {
    threads.emplace_back([&prover, seed] {
      const Problem problem = RandomProblem(seed);
      ASSERT_OK_AND_ASSIGN(const Proof expected,
                           problem.Prove({.strategy = StrategyChoice::kHost}));
      ASSERT_OK_AND_ASSIGN(const ProvingKey key, prover.Setup(problem.air, problem.parameters));
      for (int repeat = 0; repeat < 3; ++repeat) {
        ASSERT_OK_AND_ASSIGN(const Proof proof,
                             prover.ProveShards(key, problem.shards, problem.statement));
        EXPECT_TRUE(proof == expected);
      }
    });
  }
}

}  // namespace
}  // namespace spillway::test
