// The prover in a process that forks, or that may not create threads.
#include <sys/resource.h>
#include <unistd.h>

#include <optional>
#include <system_error>
#include <thread>

#include "tests/support/child_process.h"
#include "tests/support/drills.h"
#include "tests/support/status_matchers.h"

namespace spillway::test {
namespace {

void AllowNewThreads(bool is_allowed) {
  constexpr uid_t kNobody = 65534;
  if (geteuid() == 0) {
    ASSERT_EQ(setuid(kNobody), 0);  // root is exempt from RLIMIT_NPROC
  }
  rlimit limit = {};
  ASSERT_EQ(getrlimit(RLIMIT_NPROC, &limit), 0);
  limit.rlim_cur = is_allowed ? limit.rlim_max : 0;
  ASSERT_EQ(setrlimit(RLIMIT_NPROC, &limit), 0);
  if (!is_allowed) {
    ASSERT_THROW(std::jthread([] {}), std::system_error);
  }
}

void ProveWithoutThreads() {
  AllowNewThreads(false);
  const Relay problem(1 << 12);
  const Drills drills(problem);
  for (const StrategyChoice strategy :
       {StrategyChoice::kHost, StrategyChoice::kSimulated, StrategyChoice::kAuto}) {
    EXPECT_OK(drills.Prove({.strategy = strategy, .threads = 8}));
  }
}

void ReopenWithoutThreads() {
  const Relay problem(512);
  const Drills drills(problem);
  const Prover prover =
      MakeQuietProver({.strategy = StrategyChoice::kSimulated,
                       .faults = {{.kind = FaultKind::kLost, .site = Site::kDeep}}});
  AllowNewThreads(false);
  EXPECT_OK(drills.Prove(prover));
  EXPECT_OK(drills.Prove(prover));
  EXPECT_THAT(prover.health().detail, testing::HasSubstr("cannot create the device thread"));
  AllowNewThreads(true);
  EXPECT_OK(prover.Reset());
}

TEST(ThreadLimitDeathTest, AProveFinishesOnTheCallingThread) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(RunAndExit(ProveWithoutThreads), testing::ExitedWithCode(0), "");
}

TEST(ThreadLimitDeathTest, ALostDeviceStaysQuarantinedUntilAThreadCanStart) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(RunAndExit(ReopenWithoutThreads), testing::ExitedWithCode(0), "");
}

TEST(ForkDeathTest, AnInheritedProverReturnsErrorsAndANewOneWorks) {
  GTEST_FLAG_SET(death_test_style, "fast");  // forks without exec
  const Relay problem(1 << 12);
  const Drills drills(problem);
  const ProverOptions options = {.strategy = StrategyChoice::kSimulated};
  std::optional<Prover> prover = MakeQuietProver(options);
  Prover reassigned = MakeQuietProver(options);
  ASSERT_OK(drills.Prove(*prover));
  ASSERT_OK_AND_ASSIGN(Trace device_copy, prover->CopyToDevice(problem.shards[0][0]));
  const auto run_child = [&] {
    EXPECT_THAT(drills.Prove(*prover), IsInvalidArgument("fork"));
    EXPECT_THAT(prover->Setup(problem.air).status(), IsInvalidArgument("fork"));
    EXPECT_THAT(prover->Reset(), IsInvalidArgument("fork"));
    EXPECT_EQ(prover->health().state, HealthState::kNeedsRestart);
    prover->ReleaseIdleMemory();
    prover.reset();
    device_copy = Trace();
    reassigned = MakeQuietProver(options);
    EXPECT_OK(drills.Prove(reassigned));
  };
  EXPECT_EXIT(RunAndExit(run_child), testing::ExitedWithCode(0), "");
  EXPECT_OK(drills.Prove(*prover));
}

}  // namespace
}  // namespace spillway::test
