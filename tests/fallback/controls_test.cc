// Health, reset, cancellation, counters and option validation, and recovery of device traces.
#include <malloc.h>

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <stop_token>
#include <string>

#include "absl/strings/str_cat.h"
#include "fallback/recovery/resources.h"
#include "tests/fallback/recovery_test.h"

namespace spillway::test {
namespace {

using testing::HasSubstr;
using ControlsTest = RecoveryTest;

TEST_F(ControlsTest, HungDeviceIsDisabledUntilReset) {
  std::string log;
  ProverOptions options = Simulated({"stall@r4.deep:midway"});
  options.log = [&](std::string_view line) { log.append(line) += '\n'; };
  const Prover prover(options);
  Report report;
  ASSERT_OK(drills_.Prove(prover, {.report = &report}));
  EXPECT_TRUE(report.lent_memory_in_use);
  EXPECT_THAT(log, testing::AllOf(HasSubstr("flight record"), HasSubstr("not finished"),
                                  HasSubstr("has not moved since"), HasSubstr("r4.deep: ")));
  EXPECT_EQ(prover.health().state, HealthState::kNeedsReset);

  ASSERT_OK(drills_.Prove(prover, {.report = &report}));
  EXPECT_EQ(report.device, std::nullopt);
  EXPECT_EQ(report.recoveries.size(), 1) << "the descent is loud, once";

  ASSERT_OK(prover.Reset());
  EXPECT_EQ(prover.health().devices_in_service, 1);
  ASSERT_OK(drills_.Prove(prover, {.report = &report}));
  EXPECT_EQ(FindLowestRung(report), Rung::kResident);
}

TEST_F(ControlsTest, PermanentlyLostDeviceNeedsRestartAndLaterProvesFinish) {
  const Prover prover = MakeQuietProver(Simulated({"lost@r2.tree:sticky"}));
  ASSERT_OK(drills_.Prove(prover));
  EXPECT_EQ(prover.health().state, HealthState::kNeedsRestart);
  EXPECT_THAT(prover.Reset(), Fails(absl::StatusCode::kUnavailable, "lost"));
  EXPECT_OK(drills_.Prove(prover));
}

TEST_F(ControlsTest, AProveMovesToAnotherDeviceBeforeTheHost) {
  ProverOptions options = Simulated({"stall@r3.barycentric"});
  options.gpus = {0, 1};
  const Prover prover = MakeQuietProver(options);
  ASSERT_OK(drills_.Prove(prover));
  EXPECT_EQ(prover.counters().host_steps, 0);
  EXPECT_EQ(prover.health().devices_in_service, 1);
  EXPECT_THAT(prover.health().detail, HasSubstr("simulated device 0"));
}

TEST_F(ControlsTest, CancellingEndsTheProveWithinAStep) {
  const Prover prover = MakeQuietProver(Simulated());
  for (int last = 1; last < std::ssize(kSites); ++last) {
    std::stop_source stop;
    const auto cancel = [&](const Step&, int done, int all) {
      EXPECT_EQ(all, kSites.size());
      if (done == last) stop.request_stop();
    };
    Report report;
    EXPECT_THAT(
        drills_.Prove(prover, {.report = &report, .on_step = cancel, .stop = stop.get_token()}),
        Fails(absl::StatusCode::kCancelled, "cancelled"));
    EXPECT_EQ(report.steps.size(), last);
  }
  EXPECT_THAT(drills_.Prove(prover, {.deadline = std::chrono::steady_clock::now()}),
              Fails(absl::StatusCode::kDeadlineExceeded, "deadline"));
  prover.ReleaseIdleMemory();
  const Counters counters = prover.counters();
  EXPECT_EQ(counters.proves_cancelled, kSites.size());
  EXPECT_EQ(counters.device_bytes + counters.host_bytes + counters.proves_running, 0);
}

TEST_F(ControlsTest, MemoryIsFlatAfterAThousandProves) {
  Relay tiny(8);
  const Drills drills(tiny);
  const Prover prover = MakeQuietProver(Simulated({"oom@r4.deep:sticky"}));
  const auto hundred = [&] {
    for (int i = 0; i < 100; ++i) {
      std::stop_source stop;
      const auto interrupt = [&](const Step&, int done, int) {
        if (i % 10 == 1 && done == 4) stop.request_stop();
        if (i % 10 == 2 && done == 6) throw std::runtime_error("a callback failed");
      };
      tiny.sent[20] ^= i % 10 == 3 ? 1 : 0;
      EXPECT_EQ(drills.Prove(prover, {.on_step = interrupt, .stop = stop.get_token()}).ok(),
                i % 10 == 0 || i % 10 > 3);
      tiny.sent[20] ^= i % 10 == 3 ? 1 : 0;
    }
    prover.ReleaseIdleMemory();
    return mallinfo2().uordblks;
  };
  const size_t early = hundred();
  for (int i = 2; i < 10; ++i) hundred();
  EXPECT_LE(hundred(), early + (32 << 10));
  const Counters counters = prover.counters();
  EXPECT_EQ(counters.proves_finished, 700);
  EXPECT_EQ(counters.proves_failed, 200);
  EXPECT_EQ(counters.proves_cancelled, 100);
  EXPECT_EQ(counters.device_bytes + counters.host_bytes, 0);
}

TEST_F(ControlsTest, RefusesImpossibleOptions) {
  for (const ProverOptions& options :
       std::vector<ProverOptions>{{.threads = -1},
                                  {.watchdog = {}},
                                  {.gpus = {1, 1}},
                                  {.device_allocator = DeviceAllocator()},
                                  {.faults = {{.nth = 0}}},
                                  {.faults = {{.site = Site::kSelfCheck}}}}) {
    EXPECT_THAT(drills_.Prove(options), IsInvalidArgument(""));
  }
}

TEST(DefaultLogTest, EscapesControlCharacters) {
  const Resources resources({.strategy = StrategyChoice::kHost});
  testing::internal::CaptureStderr();
  resources.options.log(std::string("a\x1b[2J\r\n\xc2\x9b") + '\0' + "z");
  EXPECT_EQ(testing::internal::GetCapturedStderr(), R"(spillway: a\x1b[2J\x0d\x0a\xc2\x9b\x00z)"
                                                    "\n");
}

TEST(FaultTextTest, ReadsWhatItWritesAndNamesWhatItCannot) {
  for (const char* const text :
       {"oom@alloc", "lost@r4.deep#3:sticky", "corrupt@r1.aux:midway:sticky"}) {
    EXPECT_EQ(ToString(ParseFault(text).value()), text);
  }
  for (const auto& [text, problem] : {std::pair("", "KIND"),
                                      {"fire@alloc", "KIND"},
                                      {"oom", "SITE"},
                                      {"oom@self-check", "SITE"},
                                      {"oom@alloc#0", "K must"},
                                      {"oom@alloc#", "K must"},
                                      {"oom@alloc:often", "often"}}) {
    EXPECT_THAT(ParseFault(text).status(), IsInvalidArgument(problem)) << text;
  }
}

// The simulated device can read any memory, so a host array can serve as a device trace.
class DeviceTraceTest : public RecoveryTest {
 protected:
  absl::Status Prove(const Prover& prover, Trace sent) const {
    ASSIGN_OR_RETURN(const Proof proof,
                     prover.Prove(drills_.key(), {std::move(sent), problem_.shards[0][1]}, {}));
    EXPECT_TRUE(proof == drills_.expected());
    return absl::OkStatus();
  }

  const Trace columns_ = problem_.shards[0][0];
};

TEST_F(DeviceTraceTest, AnOnlyCopySurvivesAllButItsDevice) {
  for (const char* const fault :
       {"oom@r2.composition:sticky", "error@alloc:sticky", "corrupt@r4.deep"}) {
    EXPECT_OK(Prove(MakeQuietProver(Simulated({fault})), Trace::OnDevice(columns_))) << fault;
  }
  for (const char* const fault : {"lost@r2.tree", "lost@r2.tree:sticky", "stall@r1.aux"}) {
    EXPECT_THAT(Prove(MakeQuietProver(Simulated({fault})), Trace::OnDevice(columns_)),
                Fails(absl::StatusCode::kDataLoss, "only copy"))
        << fault;
  }
}

TEST_F(DeviceTraceTest, RecoveryReadsNothingFromALostDevice) {
  const Trace::Rebuild rebuild = [&](uint32_t column, void* cells) {
    const ColumnView& view = columns_.sources().host[column];
    std::memcpy(cells, view.data, view.rows * sizeof(uint64_t));
    return absl::OkStatus();
  };
  for (const char* const fault : {"lost@r2.composition", "stall@r2.composition"}) {
    for (const bool rebuilds : {false, true}) {
      Cells there(problem_.sent.begin(), problem_.sent.end());
      const Trace lent = Trace().AddColumnMajor(there, Relay::kWidth);
      ProverOptions options = Simulated({fault});
      options.log = [&](std::string_view) { std::ranges::fill(there, 7); };
      const Prover prover(options);
      EXPECT_OK(Prove(prover,
                      rebuilds ? Trace::OnDevice(lent, rebuild) : Trace::OnDevice(lent, columns_)));
      EXPECT_EQ(prover.counters().recoveries[static_cast<size_t>(Action::kRetry)] +
                    prover.counters().recoveries[static_cast<size_t>(Action::kHost)],
                1);
    }
  }
}

TEST_F(DeviceTraceTest, ACopyOutlivesItsDeviceAndItsProver) {
  Trace copy;
  {
    const Prover prover = MakeQuietProver(Simulated({"lost@r4.deep"}));
    ASSERT_OK_AND_ASSIGN(copy, prover.CopyToDevice(columns_));
    EXPECT_OK(Prove(prover, copy));
    EXPECT_OK(Prove(prover, copy));
  }
  EXPECT_OK(Prove(MakeQuietProver(Simulated()), copy));
}

}  // namespace
}  // namespace spillway::test
