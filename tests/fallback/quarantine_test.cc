// Devices that cannot be opened, when the prover is constructed or after a loss.
#include <chrono>
#include <functional>
#include <memory>
#include <stdexcept>
#include <thread>

#include "fallback/recovery/resources.h"
#include "tests/fallback/recovery_test.h"

namespace spillway::test {
namespace {

class QuarantineTest : public RecoveryTest {
 protected:
  // Each attempt to open one of its devices first calls `open_`.
  Prover MakeProver(ProverOptions options) {
    options.log = [](std::string_view) {};
    const auto wrap =
        [this](std::unique_ptr<Strategy> device) -> absl::StatusOr<std::unique_ptr<Strategy>> {
      ++open_count_;
      RETURN_IF_ERROR(open_());
      return device;
    };
    return Prover(std::make_unique<Resources>(std::move(options), wrap));
  }

  std::function<absl::Status()> open_ = [] { return absl::ResourceExhaustedError("GPU is full"); };
  int open_count_ = 0;
};

TEST_F(QuarantineTest, AFullDeviceIsReportedAndRetriedWithBackoff) {
  const auto start = std::chrono::steady_clock::now();
  const Prover prover = MakeProver(Simulated());
  EXPECT_EQ(prover.health().state, HealthState::kQuarantined);
  EXPECT_EQ(prover.health().detail, "simulated device 0: GPU is full");
  ASSERT_OK(drills_.Prove(prover));
  EXPECT_EQ(prover.counters().device_steps, 0);
  // Every step may retry, but no sooner than 100 ms after the last attempt.
  EXPECT_LE(open_count_,
            1 + (std::chrono::steady_clock::now() - start) / std::chrono::milliseconds(100));

  open_ = absl::OkStatus;
  for (int i = 0; i < 1000 && prover.counters().device_steps == 0; ++i) {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    ASSERT_OK(drills_.Prove(prover));
  }
  EXPECT_GT(prover.counters().device_steps, 0);
  EXPECT_EQ(prover.health().state, HealthState::kHealthy);
}

TEST_F(QuarantineTest, AProverThatNeedsItsDeviceFailsOnlyUntilItOpens) {
  ProverOptions options = Simulated();
  options.lowest_rung = Rung::kSpill;
  const Prover prover = MakeProver(options);
  EXPECT_THAT(drills_.Prove(prover), Fails(absl::StatusCode::kUnavailable, "GPU is full"));
  EXPECT_THAT(prover.Reset(), Fails(absl::StatusCode::kUnavailable, "GPU is full"));
  open_ = absl::OkStatus;
  EXPECT_OK(prover.Reset());
  EXPECT_OK(drills_.Prove(prover));
}

TEST_F(QuarantineTest, AnExceptionWhileOpeningFailsNoProve) {
  const auto throw_error = []() -> absl::Status { throw std::runtime_error("no thread"); };
  open_ = absl::OkStatus;
  const Prover prover = MakeProver(Simulated({"lost@r2.tree"}));
  open_ = throw_error;
  EXPECT_OK(drills_.Prove(prover));
  EXPECT_OK(drills_.Prove(prover));
  EXPECT_EQ(prover.health().state, HealthState::kQuarantined);
  EXPECT_OK(drills_.Prove(MakeProver(Simulated())));
}

TEST_F(QuarantineTest, HealthIsTheMostSevereState) {
  open_ = [this] {
    return open_count_ == 1 ? absl::AbortedError("hung") : absl::InternalError("busy");
  };
  ProverOptions options = Simulated();
  options.gpus = {0, 1};
  EXPECT_EQ(MakeProver(options).health().state, HealthState::kNeedsReset);
}

}  // namespace
}  // namespace spillway::test
