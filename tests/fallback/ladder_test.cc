// Proves on the simulated device survive every fault, and negative controls fail as expected.
#include <algorithm>
#include <memory>
#include <random>
#include <string>
#include <tuple>
#include <variant>

#include "absl/base/config.h"
#include "fallback/injection/simulated_strategy.h"
#include "fallback/recovery/resources.h"
#include "fallback/scheduling/budget.h"
#include "tests/fallback/recovery_test.h"

namespace spillway::test {
namespace {

using testing::ElementsAre;

ProverOptions WithoutRecovery(ProverOptions options) {
  options.lowest_rung = Rung::kResident;
  return options;
}

// Matches the status of a drill that failed because of an injected fault of this `kind`.
auto FailsBecauseOf(FaultKind kind) {
  using enum absl::StatusCode;
  const char* const cause = kind == FaultKind::kStall     ? "made no progress"
                            : kind == FaultKind::kCorrupt ? "corrupt results"
                                                          : "(injected)";
  const absl::StatusCode code = kind == FaultKind::kOom ? kResourceExhausted : kUnavailable;
  return testing::AllOf(Fails(code, std::string(Name(kind)) + "@"), Fails(code, cause));
}

// Options for the negative control of a prove that reaches `rung`: the prove succeeds without a
// fault, but host fallback is disabled. For Rung::kHost, this requires removing vram_limit.
ProverOptions MakeNegativeControl(ProverOptions options, Rung rung) {
  if (rung == Rung::kHost) options.vram_limit.reset();
  options.lowest_rung = rung == Rung::kResident ? Rung::kResident : Rung::kSpill;
  return options;
}

// One letter for each step: d if the device finished it, and h if the host did.
std::string Sides(const Report& report) {
  std::string sides;
  for (const Step& step : report.steps) sides += step.strategy == "host" ? 'h' : 'd';
  return sides;
}

std::vector<Action> Actions(const Report& report) {
  std::vector<Action> actions;
  actions.reserve(report.recoveries.size());
  for (const Recovery& recovery : report.recoveries) actions.push_back(recovery.action);
  return actions;
}

class MatrixTest : public RecoveryTest, public testing::WithParamInterface<Rung> {};

TEST_P(MatrixTest, SurvivesEveryFaultAtEverySite) {
  ASSERT_OK_AND_ASSIGN(const ProverOptions options,
                       drills_.FindOptionsForRung(Simulated(), GetParam()));
  for (const FaultKind kind : kFaultKinds) {
    EXPECT_OK(drills_.Matrix(options, kind));
    EXPECT_THAT(drills_.Matrix(MakeNegativeControl(options, GetParam()), kind),
                FailsBecauseOf(kind));
  }
}

TEST_P(MatrixTest, SurvivesAFaultAtAnyAllocation) {
  ASSERT_OK_AND_ASSIGN(const ProverOptions options,
                       drills_.FindOptionsForRung(Simulated(), GetParam()));
  const bool resident = GetParam() == Rung::kResident;
  for (const FaultKind kind : kFaultKinds) {
    const uint64_t stride = (kind == FaultKind::kOom ? 1 : 3) * (resident ? 1 : 17);
    EXPECT_OK(drills_.CheckEveryAllocation(options, kind, stride));
    EXPECT_THAT(
        drills_.CheckEveryAllocation(MakeNegativeControl(options, GetParam()), kind, stride),
        FailsBecauseOf(kind));
  }
}

INSTANTIATE_TEST_SUITE_P(FromEachRung, MatrixTest,
                         testing::Values(Rung::kResident, Rung::kEvict, Rung::kSpill, Rung::kHost),
                         [](const auto& rung) { return GetRungName(rung.param); });

using LadderTest = RecoveryTest;

TEST_F(LadderTest, EveryBudgetGivesTheSameBytesAndIsKept) {
  EXPECT_OK(drills_.CheckBudgets(Simulated(), 60));
  EXPECT_THAT(drills_.CheckBudgets(WithoutRecovery(Simulated()), 60),
              Fails(absl::StatusCode::kResourceExhausted, "a budget of"));
}

TEST_F(LadderTest, CutsTilesSmallOnlyForADeviceThatCanThenCommit) {
  constexpr PowerOfTwo kRows = PowerOfTwo::FromLog(15);
  Relay problem(kRows.value());
  for (const auto& [hash, blowup] :
       {std::pair{Hash::kBlake3, 2}, {Hash::kBlake3, 4}, {Hash::kKeccak256, 2}}) {
    problem.parameters.hash = hash;
    problem.parameters.blowup = blowup;
    ASSERT_OK_AND_ASSIGN(const ProvingKey key, problem.Key());
    const KeyData& data = key.verifying_key().data();
    const Footprint footprint(data, ShardShape(data, {{0, kRows},
                                                      {1, kRows / PowerOfTwo::FromLog(1)},
                                                      {2, PowerOfTwo::FromLog(8)}}));
    EXPECT_EQ(footprint.ChooseTileCellCount(footprint.min_bytes - 1, UINT64_MAX),
              kDefaultTileCells);
    EXPECT_LT(footprint.ChooseTileCellCount(footprint.min_bytes, UINT64_MAX), kDefaultTileCells);

    ProverOptions options = Simulated();
    const auto side_of_main_commitment = [&](uint64_t bytes) {
      options.vram_limit = bytes;
      Report report;
      EXPECT_OK(problem.Prove(options, &report).status());
      return Sides(report).substr(0, 1);
    };
    EXPECT_EQ(side_of_main_commitment(footprint.min_bytes), "d");
    options.tile_cells = kRows.value();  // 3/4 of min_bytes fails even with one-column tiles
    EXPECT_EQ(side_of_main_commitment(footprint.min_bytes * 3 / 4), "h");
  }
}

TEST_F(LadderTest, SurvivesWhenPinningIsRefused) {
  ASSERT_OK_AND_ASSIGN(ProverOptions options,
                       drills_.FindOptionsForRung(Simulated(), Rung::kSpill));
  options.refuse_pinning = true;
  EXPECT_OK(drills_.Matrix(options, FaultKind::kOom));
  EXPECT_THAT(drills_.Matrix(MakeNegativeControl(options, Rung::kSpill), FaultKind::kOom),
              FailsBecauseOf(FaultKind::kOom));
}

TEST_F(LadderTest, AStatementSeveralTimesTheDeviceStaysOnIt) {
  const Relay large(1 << 14);
  const Drills drills(large);
  ProverOptions options = Simulated();
  Report report;
  ASSERT_OK(drills.Prove(options, &report));
  options.vram_limit = report.peak_device_bytes / 3;
  ASSERT_OK(drills.Prove(options, &report));
  EXPECT_EQ(Sides(report), "ddddddddd");
  EXPECT_EQ(FindLowestRung(report), Rung::kSpill);
}

TEST_F(LadderTest, ReturnsToTheDeviceAfterHostFallback) {
  Report report;
  ASSERT_OK(drills_.Prove(Simulated({"oom@r2.tree:sticky"}), &report));
  EXPECT_EQ(Sides(report), "dddhddddd");
  EXPECT_THAT(Actions(report), ElementsAre(Action::kRetry, Action::kHost));

  ASSERT_OK(drills_.Prove(Simulated({"error@r4.deep:midway"}), &report));
  EXPECT_EQ(Sides(report), "ddddddddd");
  EXPECT_THAT(Actions(report), ElementsAre(Action::kRetry));
}

TEST_F(LadderTest, SurvivesFourFaultsInOneProve) {
  Report report;
  ASSERT_OK(drills_.Prove(Simulated({"oom@r1.aux:sticky", "lost@r2.tree:midway",
                                     "error@r3.barycentric:sticky", "stall@r4.fri:midway"}),
                          &report));
  EXPECT_EQ(Sides(report), "dhddhdhhh");
}

TEST_F(LadderTest, GoesNoLowerThanAllowed) {
  ProverOptions options = Simulated({"oom@r4.deep:sticky"});
  options.lowest_rung = Rung::kSpill;
  EXPECT_THAT(drills_.Prove(options), Fails(absl::StatusCode::kResourceExhausted, "r4.deep"));

  ASSERT_OK_AND_ASSIGN(options, drills_.FindOptionsForRung(Simulated(), Rung::kSpill));
  options.lowest_rung = Rung::kEvict;
  Report report;
  EXPECT_OK(drills_.Prove(options, &report));
  EXPECT_EQ(FindLowestRung(report), Rung::kEvict);
}

TEST_F(LadderTest, RecomputesWhenTheHostIsShortTooAndSaysWhenNothingFits) {
  const Relay large(1 << 14);
  const Drills drills(large);
  ProverOptions options = {.strategy = StrategyChoice::kHost, .threads = 1};
  Report report;
  ASSERT_OK(drills.Prove(options, &report));
  options.host_memory_limit = report.peak_host_bytes / 2;
  ASSERT_OK(drills.Prove(options, &report));
  EXPECT_EQ(FindLowestRung(report), Rung::kEvict);
  EXPECT_LE(report.peak_host_bytes, options.host_memory_limit);

  options.strategy = StrategyChoice::kSimulated;
  options.vram_limit = options.host_memory_limit;
  EXPECT_OK(drills.Prove(options));

  options.vram_limit = options.host_memory_limit = 1 << 20;
  const Prover prover = MakeQuietProver(options);
  EXPECT_THAT(drills.Prove(prover), Fails(absl::StatusCode::kResourceExhausted, "host memory"));
  EXPECT_OK(drills_.Prove(prover));
}

TEST_F(LadderTest, LosingTheDeviceNeedsNoMoreHostMemoryThanTheHostAlone) {
  // Tall enough for trimmed Merkle trees, and so wide that the main tree takes the most memory.
  constexpr uint64_t kRowCount = 1 << 15;
  constexpr int kWidth = 64;
  Problem problem;
  Table& table = problem.air.AddTable("wide");
  const std::vector<Expr> columns = table.Columns("x", kWidth);
  for (int i = 2; i < kWidth; ++i) {
    table.OnEveryRow("product", {columns[i] - columns[i - 1] * columns[i - 2]});
  }
  problem.shards = {{Trace().AddColumnMajor(problem.Keep(Cells(kRowCount * kWidth, 1)), kWidth)}};
  const Drills drills(problem);
  ProverOptions host_only = {.strategy = StrategyChoice::kHost, .threads = 1};
  uint64_t too_small = 8 << 20;
  uint64_t sufficient = 16 << 20;
  while (sufficient - too_small > (1 << 18)) {
    host_only.host_memory_limit = (too_small + sufficient) / 2;
    (drills.Prove(host_only).ok() ? sufficient : too_small) = *host_only.host_memory_limit;
  }
  ASSERT_LT(sufficient, 16 << 20);
  for (const Site site : {Site::kCompositionTree, Site::kOpen}) {
    ProverOptions options = Simulated();
    options.host_memory_limit = sufficient;
    options.faults = {{.kind = FaultKind::kLost, .site = site, .sticky = true}};
    EXPECT_OK(drills.Prove(options)) << Name(site) << " under " << sufficient;
  }
}

TEST_F(LadderTest, FreedBlocksArePoisonedWhileThePoolGrowsAndShrinks) {
#ifndef ABSL_HAVE_ADDRESS_SANITIZER  // ASan would report this use after free
  constexpr uint64_t kBytes = 1 << 20;
  const std::unique_ptr<Strategy> device = MakeSimulatedStrategy({}, 1);
  ASSERT_OK_AND_ASSIGN(Buffer buffer, device->Allocate(kBytes));
  ASSERT_OK(device->Submit(Clear{buffer.get(), kBytes}));
  const void* const stale = buffer.get();
  buffer.reset();
  uint64_t word = 0;
  ASSERT_OK(device->Submit(Download{{{&word, stale, sizeof(word)}}}));
  EXPECT_NE(word, 0);
#endif

  const Relay large(1 << 13);
  const Drills larger(large);
  ASSERT_OK_AND_ASSIGN(const ProverOptions options,
                       larger.FindOptionsForRung(Simulated(), Rung::kSpill));
  const auto prove_and_trim = [&](const Prover& prover) {
    const auto shrink = [&](const Step&, int done, int) {
      if (done % 3 == 0) prover.ReleaseIdleMemory();
    };
    for (const Drills* drills : {&drills_, &larger, &drills_, &larger}) {
      Report report;
      RETURN_IF_ERROR(drills->Prove(prover, {.report = &report, .on_step = shrink}));
      EXPECT_EQ(Sides(report), "ddddddddd");
    }
    return absl::OkStatus();
  };
  EXPECT_OK(prove_and_trim(MakeQuietProver(options)));
  EXPECT_THAT(prove_and_trim(MakeQuietProver(WithoutRecovery(options))),
              Fails(absl::StatusCode::kResourceExhausted, "simulated device memory"));
}

// Fails allocations above `largest_block` bytes, and fails Evaluate unless `evaluates` is true.
class Limited final : public ForwardingStrategy {
 public:
  Limited(std::unique_ptr<Strategy> device, uint64_t largest_block, bool evaluates)
      : ForwardingStrategy(std::move(device)),
        largest_block_(largest_block),
        evaluates_(evaluates) {}

  absl::StatusOr<Buffer> Allocate(uint64_t bytes) override {
    return bytes <= largest_block_ ? inner().Allocate(bytes)
                                   : absl::ResourceExhaustedError("fragmented");
  }
  absl::Status Submit(Operation operation) override {
    return evaluates_ || !std::holds_alternative<Evaluate>(operation)
               ? inner().Submit(std::move(operation))
               : absl::InternalError("no programs");
  }

 private:
  uint64_t largest_block_;
  bool evaluates_;
};

Prover LimitedProver(ProverOptions options, uint64_t largest_block, bool evaluates) {
  options.log = [](std::string_view) {};
  const auto wrap = [=](std::unique_ptr<Strategy> device) {
    return std::make_unique<Limited>(std::move(device), largest_block, evaluates);
  };
  return Prover(std::make_unique<Resources>(std::move(options), wrap));
}

TEST_F(LadderTest, NoStepNeedsOneHugeBlock) {
  ProverOptions options = Simulated();
  options.tile_cells = 2048;
  Report report;
  ASSERT_OK(drills_.Prove(options, &report));
  ASSERT_OK(drills_.Prove(LimitedProver(options, report.peak_device_bytes / 12, true),
                          {.report = &report}));
  EXPECT_EQ(FindLowestRung(report), Rung::kResident);
}

TEST_F(LadderTest, IfProgramsCannotRunOnlyTheStepsThatHaveThemDescend) {
  Report report;
  ASSERT_OK(drills_.Prove(LimitedProver(Simulated(), UINT64_MAX, false), {.report = &report}));
  EXPECT_EQ(Sides(report), "hhhdddddd");
  EXPECT_EQ(report.recoveries.back().cause, "no programs");
}

// Flips one bit of what the simulated device computes, in an operation chosen by the seed.
class BitFlipper final : public ForwardingStrategy {
 public:
  BitFlipper(std::unique_ptr<Strategy> device, uint64_t seed)
      : ForwardingStrategy(std::move(device)), random_(seed), countdown_(random_() % 40) {}

  absl::Status Submit(Operation operation) override {
    RETURN_IF_ERROR(inner().Submit(operation));
    const std::span<uint64_t> out =
        std::visit([](const auto& each) { return GetOutput(each); }, operation);
    if (out.empty() || countdown_-- != 0) return absl::OkStatus();
    uint64_t* const word = &out[random_() % out.size()];
    return inner().Submit(Callback{[word, bit = random_() % 64] { *word ^= uint64_t{1} << bit; }});
  }

 private:
  static std::span<uint64_t> GetOutput(const auto& /*other*/) { return {}; }
  static std::span<uint64_t> GetOutput(const Extend& op) { return {op.out.data, op.rows.value()}; }
  static std::span<uint64_t> GetOutput(const HashRows& op) { return {op.digests.data, op.rows}; }
  static std::span<uint64_t> GetOutput(const Evaluate& op) {
    return {op.outputs[0], op.rows.value()};
  }
  static std::span<uint64_t> GetOutput(const Combine& op) { return {op.sum.data, op.rows}; }
  static std::span<uint64_t> GetOutput(const InnerProducts& op) {
    return {op.out, op.columns.size()};
  }
  static std::span<uint64_t> GetOutput(const Gather& op) { return {op.out, op.columns.size()}; }

  std::mt19937_64 random_;
  uint64_t countdown_;
};

TEST_F(LadderTest, AFlippedBitNeverYieldsAnInvalidProof) {
  const auto prove = [&](ProverOptions options, uint64_t seed, Report& report) {
    options.log = [](std::string_view) {};
    options.watchdog = ProverOptions().watchdog;
    const auto wrap = [seed](std::unique_ptr<Strategy> device) {
      return std::make_unique<BitFlipper>(std::move(device), seed);
    };
    const Prover prover(std::make_unique<Resources>(std::move(options), wrap));
    return prover.ProveShards(drills_.key(), problem_.shards, {}, {.report = &report});
  };
  int caught = 0;
  for (uint64_t seed = 0; seed < 120; ++seed) {
    SCOPED_TRACE(seed);
    Report report;
    ASSERT_OK_AND_ASSIGN(const Proof proof, prove(Simulated(), seed, report));
    EXPECT_OK(Verify(drills_.key().verifying_key(), {}, proof, kAnySecurity));
    if (report.recoveries.empty()) continue;
    ++caught;
    EXPECT_TRUE(proof == drills_.expected());
    EXPECT_THAT(prove(WithoutRecovery(Simulated()), seed, report).status(),
                Fails(absl::StatusCode::kUnavailable, "corrupt results"));
  }
  EXPECT_GT(caught, 30);
}

}  // namespace
}  // namespace spillway::test
