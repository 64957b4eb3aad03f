// Shards that are loaded one at a time, and distributed across ranks.
#include <algorithm>
#include <barrier>
#include <functional>
#include <optional>
#include <thread>
#include <vector>

#include "stark/protocol/shape.h"
#include "tests/support/drills.h"
#include "tests/support/status_matchers.h"

namespace spillway::test {
namespace {

constexpr uint64_t kShards = 5;

// Keeps one shard's payments in memory, and overwrites them when the next is loaded.
class SingleBufferSource final : public ShardSource {
 public:
  explicit SingleBufferSource(const Payments& problem)
      : problem_(problem), buffer_(problem.payments.size()) {}

  absl::StatusOr<std::optional<Shard>> Load(uint64_t index) override {
    if (index == broken) return load_error;
    if (index >= kShards) return std::nullopt;
    const bool again = std::ranges::contains(loads, index);
    loads.push_back(index);
    Shard shard = problem_.shards[index];
    const ColumnView first = shard[0].sources().host[0];
    const std::span cells = std::span(buffer_).first(3 * (again && shrinks ? 1 : first.rows));
    std::copy_n(static_cast<const uint64_t*>(first.data), cells.size(), cells.begin());
    shard[0] = Trace().AddRowMajor(cells, 3);
    return shard;
  }
  const Statement& statement() override { return problem_.statement; }

  std::vector<uint64_t> loads;
  std::optional<uint64_t> broken;
  absl::Status load_error = absl::NotFoundError("the disk is gone");
  bool shrinks = false;

 private:
  const Payments& problem_;
  Cells buffer_;
};

// Calls `prove` on a thread for each rank.
std::vector<absl::StatusOr<Proof>> RunRanks(
    uint32_t count, const std::function<absl::StatusOr<Proof>(Ranks)>& prove) {
  std::vector<absl::StatusOr<Proof>> proofs(count);
  std::vector<Ranks::Bytes> posted(count);
  std::barrier barrier(count);
  std::vector<std::jthread> threads;
  for (uint32_t rank = 0; rank < count; ++rank) {
    const auto gather = [&, rank](std::span<const uint8_t> local_bytes) {
      posted[rank].assign_range(local_bytes);
      barrier.arrive_and_wait();
      std::vector<Ranks::Bytes> all = posted;
      barrier.arrive_and_wait();
      return all;
    };
    threads.emplace_back([&, rank, gather] { proofs[rank] = prove({rank, count, gather}); });
  }
  threads.clear();
  return proofs;
}

class ShardsTest : public testing::Test {
 protected:
  absl::StatusOr<Proof> Prove(ShardSource& source, const std::vector<Fault>& faults = {},
                              const Ranks& ranks = {}) const {
    return MakeQuietProver({.strategy = StrategyChoice::kSimulated, .faults = faults})
        .ProveShards(drills_.key(), source, {.ranks = ranks});
  }

  // Proves with one thread per rank. Rank 1 gets `faults`, and fails to load shard `broken`.
  std::vector<absl::StatusOr<Proof>> ProveTogether(uint32_t count,
                                                   const std::vector<Fault>& faults = {},
                                                   std::optional<uint64_t> broken = {}) const {
    return RunRanks(count, [&](const Ranks& ranks) {
      SingleBufferSource source(problem_);
      if (ranks.rank == 1) source.broken = broken;
      return Prove(source, ranks.rank == 1 ? faults : std::vector<Fault>(), ranks);
    });
  }

  Payments problem_{300, kShards};
  const Drills drills_{problem_};
};

TEST_F(ShardsTest, OneBufferServesEveryShard) {
  SingleBufferSource source(problem_);
  EXPECT_TRUE(Prove(source).value() == drills_.expected());
  EXPECT_THAT(source.loads, testing::ElementsAre(0, 1, 2, 3, 4, 0, 1, 2, 3));
  for (const FaultKind kind : {FaultKind::kLost, FaultKind::kCorrupt}) {
    EXPECT_TRUE(Prove(source, {{.kind = kind, .site = Site::kDeep, .nth = 3}}).value() ==
                drills_.expected());
  }
}

TEST_F(ShardsTest, NamesWhatIsWrongWithASource) {
  SingleBufferSource shrinking(problem_);
  shrinking.shrinks = true;
  EXPECT_THAT(Prove(shrinking).status(), IsInvalidArgument("shard 0 had other heights"));

  SingleBufferSource source(problem_);
  problem_.payments[3 * 130 + 1] = 256;
  EXPECT_THAT(Prove(source).status(),
              IsFailedPrecondition("row 10 of shard 2: (256) is not in the lookup table"));
}

TEST_F(ShardsTest, EveryRankGetsTheSameProof) {
  const Fault corruption = {.kind = FaultKind::kCorrupt, .site = Site::kComposition};
  for (const uint32_t count : {2, 3, 7}) {
    for (const std::vector<Fault>& faults : {std::vector<Fault>(), {corruption}}) {
      for (const absl::StatusOr<Proof>& proof : ProveTogether(count, faults)) {
        ASSERT_OK(proof);
        EXPECT_TRUE(*proof == drills_.expected());
      }
    }
  }
}

TEST_F(ShardsTest, FailurePropagatesToEveryRank) {
  const std::vector<absl::StatusOr<Proof>> proofs = ProveTogether(3, {}, 4);
  EXPECT_EQ(proofs[0].status(), absl::NotFoundError("rank 1: the disk is gone"));
  EXPECT_EQ(proofs[1].status(), absl::NotFoundError("the disk is gone"));
  EXPECT_EQ(proofs[2].status(), proofs[0].status());
  problem_.payments[3 * 130 + 1] = 256;
  for (const absl::StatusOr<Proof>& proof : ProveTogether(3))
    EXPECT_THAT(proof.status(), IsFailedPrecondition("of shard 2"));
}

TEST_F(ShardsTest, ReturnsEveryCallerErrorUnchanged) {
  for (int code = 1; code <= static_cast<int>(absl::StatusCode::kUnauthenticated); ++code) {
    absl::Status error(static_cast<absl::StatusCode>(code), "from the caller");
    SCOPED_TRACE(error);
    const Prover prover = MakeQuietProver({.strategy = StrategyChoice::kSimulated, .threads = 1});
    SingleBufferSource source(problem_);
    source.broken = 1;
    source.load_error = error;
    EXPECT_EQ(prover.ProveShards(drills_.key(), source).status(), error);

    const Ranks ranks = {0, 2, [&](std::span<const uint8_t>) { return error; }};
    EXPECT_EQ(prover.ProveShards(drills_.key(), source, {.ranks = ranks}).status(), error);
    EXPECT_THAT(prover.counters().recoveries, testing::Each(0));

    // After a sticky loss, `rebuild` is called from a host step. Otherwise it is called from a step
    // on the reopened device.
    for (const bool is_sticky : {true, false}) {
      int call_count = 0;
      std::vector<Shard> shards = problem_.shards;
      shards[0][0] = Trace::OnDevice(shards[0][0], [&](uint32_t, void*) {
        ++call_count;
        return error;
      });
      const Fault loss = {.kind = FaultKind::kLost, .site = Site::kMain, .sticky = is_sticky};
      EXPECT_EQ(MakeQuietProver({.strategy = StrategyChoice::kSimulated, .faults = {loss}})
                    .ProveShards(drills_.key(), shards, problem_.statement)
                    .status(),
                error);
      EXPECT_EQ(call_count, 1);
    }
  }
}

TEST_F(ShardsTest, EveryRankNamesAMismatch) {
  struct Inputs {
    Problem problem;
    Ranks ranks;
    ProverOptions options = {.strategy = StrategyChoice::kHost, .threads = 1};
  };
  const auto expect_error = [&](const char* message, const std::function<void(Inputs&)>& change) {
    const auto prove = [&](const Ranks& ranks) {
      Inputs inputs = {Payments(300, kShards), ranks};
      if (ranks.rank == 1) change(inputs);
      return MakeQuietProver(inputs.options)
          .ProveShards(inputs.problem.Key().value(), inputs.problem.shards,
                       inputs.problem.statement, {.ranks = inputs.ranks});
    };
    for (const absl::StatusOr<Proof>& proof : RunRanks(3, prove)) {
      EXPECT_THAT(proof.status(), IsInvalidArgument(message));
    }
  };
  expect_error("rank 1 has hash=blake3 blowup=4",
               [](Inputs& in) { in.problem.parameters.blowup = 4; });
  expect_error("key mismatch", [](Inputs& in) {
    in.problem.air = Relay(8).air;
    in.problem.statement = {};
  });
  expect_error("(public values) mismatch",
               [](Inputs& in) { ++in.problem.statement.public_values[0]; });
  expect_error("(messages) mismatch", [](Inputs& in) { in.problem.statement.messages.pop_back(); });
  expect_error("rank 1 has no shard 1", [](Inputs& in) { in.problem.shards.resize(1); });
  expect_error("rank 1 has Ranks::count = 4", [](Inputs& in) { in.ranks.count = 4; });
  expect_error("has Ranks::rank = 1", [](Inputs& in) { in.ranks.rank = 0; });
  expect_error("rank 1: threads must be", [](Inputs& in) { in.options.threads = -1; });
}

TEST_F(ShardsTest, RefusesWhatTheVerifierWouldBeforeAnyStep) {
  const Prover prover = MakeQuietProver({.strategy = StrategyChoice::kHost});
  std::vector<Shard> shards = problem_.shards;
  shards.resize(kMaxShards + 1, Shard(2));
  Report report;
  EXPECT_THAT(
      prover.ProveShards(drills_.key(), shards, problem_.statement, {.report = &report}).status(),
      IsInvalidArgument("more than 65536 shards"));
  EXPECT_THAT(report.steps, testing::IsEmpty());

  Statement statement = problem_.statement;
  statement.messages.back().tuple.push_back(0);
  EXPECT_THAT(
      prover.ProveShards(drills_.key(), problem_.shards, statement, {.report = &report}).status(),
      IsInvalidArgument("not as wide as its bus"));
  EXPECT_THAT(report.steps, testing::IsEmpty());
}

}  // namespace
}  // namespace spillway::test
