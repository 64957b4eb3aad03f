// ShardSource::host_bytes counts toward host_memory_limit.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdint>
#include <optional>

#include "fallback/host/memory_pool.h"
#include "tests/support/drills.h"
#include "tests/support/status_matchers.h"

namespace spillway::test {
namespace {

// Has one shard, and reports `bytes` once that is loaded.
class FixedSizeSource final : public ShardSource {
 public:
  FixedSizeSource(const Problem& problem, uint64_t bytes) : problem_(problem), bytes_(bytes) {}

  absl::StatusOr<std::optional<Shard>> Load(uint64_t index) override {
    is_loaded_ = true;
    if (index > 0) return std::nullopt;
    return problem_.shards[0];
  }
  const Statement& statement() override { return problem_.statement; }
  uint64_t host_bytes() const override { return is_loaded_ ? bytes_ : 0; }

 private:
  const Problem& problem_;
  uint64_t bytes_;
  bool is_loaded_ = false;
};

class SourceMemoryTest : public testing::Test {
 protected:
  static constexpr uint64_t kMebibyte = 1 << 20;
  static constexpr uint64_t kLimit = 64 * kMebibyte;

  absl::Status Prove(uint64_t source_bytes, const ProveOptions& options = {}) const {
    FixedSizeSource source(problem_, source_bytes);
    ASSIGN_OR_RETURN(const Proof proof, prover_.ProveShards(drills_.key(), source, options));
    EXPECT_TRUE(proof == drills_.expected());
    return absl::OkStatus();
  }

  const Relay problem_{1 << 14};
  const Drills drills_{problem_};
  const Prover prover_ = MakeQuietProver(
      {.strategy = StrategyChoice::kHost, .host_memory_limit = kLimit, .threads = 1});
};

TEST_F(SourceMemoryTest, ProverStaysWithinTheRemainderUntilTheProveEnds) {
  Report report;
  ASSERT_OK(Prove(0, {.report = &report}));
  ASSERT_EQ(FindLowestRung(report), Rung::kResident);
  const uint64_t remaining_bytes = report.peak_host_bytes / 2;
  const auto check_usage = [&](const Step&, int, int) {
    EXPECT_LE(prover_.counters().host_bytes, remaining_bytes);
  };
  ASSERT_OK(Prove(kLimit - remaining_bytes, {.report = &report, .on_step = check_usage}));
  EXPECT_EQ(FindLowestRung(report), Rung::kEvict);
  ASSERT_OK(Prove(0, {.report = &report}));
  EXPECT_EQ(FindLowestRung(report), Rung::kResident);
}

TEST_F(SourceMemoryTest, ErrorsNameTheSourceBytesAndTheLimit) {
  EXPECT_THAT(Prove(65 * kMebibyte),
              Fails(absl::StatusCode::kResourceExhausted,
                    "holds 65.0 MiB of host memory, but host_memory_limit is 64.0 MiB"));
  EXPECT_THAT(Prove(63 * kMebibyte),
              Fails(absl::StatusCode::kResourceExhausted,
                    "limit of 64.0 MiB in use by the prover and 63.0 MiB by shard sources"));
  EXPECT_OK(Prove(0));
}

TEST_F(SourceMemoryTest, ConcurrentSourcesAddUp) {
  absl::Status second_status;
  const auto start_second_prove = [&](const Step&, int step_count, int) {
    if (step_count == 1) second_status = Prove(30 * kMebibyte);
  };
  EXPECT_OK(Prove(40 * kMebibyte, {.on_step = start_second_prove}));
  EXPECT_THAT(second_status,
              Fails(absl::StatusCode::kResourceExhausted, "concurrent proves hold 40.0 MiB"));
  EXPECT_OK(Prove(30 * kMebibyte));
}

TEST_F(SourceMemoryTest, PoolFreesAReleasedBufferThatNoLongerFits) {
  MemoryPool pool(8 * kMebibyte);
  ASSERT_OK_AND_ASSIGN(Buffer buffer, pool.Allocate(6 * kMebibyte));
  ASSERT_OK(pool.UpdateExternalBytes(0, 4 * kMebibyte));
  EXPECT_TRUE(pool.IsOverLimit());
  EXPECT_EQ(pool.Capacity(), 4 * kMebibyte);
  buffer.reset();
  EXPECT_FALSE(pool.IsOverLimit());
  EXPECT_EQ(pool.reserved_bytes(), 0);
}

}  // namespace
}  // namespace spillway::test
