// Complete proves on a real GPU produce the same bytes as on the host.
#include "tests/gpu/gpu_test.h"
#include "tests/support/random_problem.h"
#include "tests/support/status_matchers.h"

namespace spillway::test {
namespace {

class GpuProveTest : public GpuTest {
 protected:
  static void Compare(uint64_t first_seed, uint64_t seeds, int max_log_rows) {
    const Prover gpu = MakeQuietProver({.strategy = StrategyChoice::kGpu});
    const Prover tiled = MakeQuietProver({.strategy = StrategyChoice::kGpu, .tile_cells = 3000});
    for (uint64_t seed = first_seed; seed < first_seed + seeds; ++seed) {
      SCOPED_TRACE(seed);
      const Problem problem = RandomProblem(seed, max_log_rows);
      ASSERT_OK_AND_ASSIGN(const Proof expected,
                           problem.Prove({.strategy = StrategyChoice::kHost}));
      ASSERT_OK_AND_ASSIGN(const ProvingKey key, gpu.Setup(problem.air, problem.parameters));
      for (const Prover* prover : {&gpu, &tiled}) {
        ASSERT_OK_AND_ASSIGN(const Proof proof,
                             prover->ProveShards(key, problem.shards, problem.statement));
        EXPECT_TRUE(proof == expected);
        ASSERT_OK(gpu.FinishCompiling());
      }
    }
  }
};

TEST_F(GpuProveTest, RandomAirs) { Compare(0, 8, 9); }

TEST_F(GpuProveTest, LargeRandomAirs) { Compare(100, 8, 16); }

}  // namespace
}  // namespace spillway::test
