// spillway/zkvm.h, as a user calls it.
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/resource.h>
#include <unistd.h>

#include <chrono>
#include <cstdint>
#include <future>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "spillway/zkvm.h"
#include "tests/support/child_process.h"
#include "tests/support/status_matchers.h"
#include "tests/zkvm/guests.h"

namespace spillway::machine {
namespace {

class ZkvmLibraryTest : public testing::Test {
 protected:
  static Prover MakeProver(ProverOptions options) {
    options.log = [](std::string_view /*line*/) {};
    return Prover(std::move(options));
  }

  const Prover prover_ = MakeProver({.strategy = StrategyChoice::kHost});
  const zkvm::Guest guest_ = zkvm::Guest::Load(ReadCompiledGuest("word_count")).value();
  const zkvm::GuestKey key_ = zkvm::Setup(prover_, guest_, kTestParameters).value();
  const VerifyOptions verify_options_ = {.min_security_bits = kTestParameters.security_bits};
};

TEST_F(ZkvmLibraryTest, ProofVerifiesOnlyForItsOutputAndIsTheSameUnderAFault) {
  const ByteString input = ToBytes("a b a");
  ASSERT_OK_AND_ASSIGN(const zkvm::GuestProof result, zkvm::Prove(prover_, key_, input));
  EXPECT_EQ(result.execution.output, ToBytes("a 2\n"));
  EXPECT_EQ(result.execution.cycles, zkvm::Execute(guest_, input).value().cycles);
  EXPECT_OK(zkvm::Verify(key_.verifying_key(), ToBytes("a 2\n"), result.proof, verify_options_));
  EXPECT_THAT(zkvm::Verify(key_.verifying_key(), ToBytes("a 3\n"), result.proof, verify_options_),
              test::IsFailedPrecondition());

  const Prover faulty_prover = MakeProver(
      {.strategy = StrategyChoice::kSimulated, .faults = {*ParseFault("oom@r4.deep:sticky")}});
  Report report;
  EXPECT_TRUE(zkvm::Prove(faulty_prover, key_, input, {.report = &report}).value().proof ==
              result.proof);
  EXPECT_THAT(report.recoveries, testing::Not(testing::IsEmpty()));
}

TEST_F(ZkvmLibraryTest, ConcurrentProvesShareOneKey) {
  const auto prove = [&](const std::string& text) -> absl::StatusOr<ByteString> {
    ASSIGN_OR_RETURN(const zkvm::GuestProof result, zkvm::Prove(prover_, key_, ToBytes(text)));
    return result.execution.output;
  };
  ASSERT_OK(prove("fills the idle buffers"));
  auto other = std::async(std::launch::async, prove, "b b b");
  EXPECT_EQ(prove("c c").value(), ToBytes("c 2\n"));
  EXPECT_EQ(other.get().value(), ToBytes("b 3\n"));
}

TEST_F(ZkvmLibraryTest, RefusesArgumentsOutOfRange) {
  EXPECT_THAT(zkvm::Prove(prover_, key_, {}, {}, {.epoch_log = 64}).status(),
              test::IsInvalidArgument("epoch_log is 64"));
  EXPECT_THAT(zkvm::Execute(guest_, {}, {.guest = {.max_cycles = 0}}).status(),
              test::IsInvalidArgument("max_cycles is 0"));
  EXPECT_THAT(zkvm::MakeStatement(ByteString(zkvm::kMaxOutputBytes + 1)).status(),
              test::IsInvalidArgument("1048577 bytes"));
}

TEST_F(ZkvmLibraryTest, ProveHonorsItsDeadlineWhileTheGuestExecutes) {
  const zkvm::Guest guest = zkvm::Guest::Load(Assemble("1: j 1b")).value();
  const zkvm::GuestKey key = zkvm::Setup(prover_, guest, kTestParameters).value();
  Report report;
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(20);
  EXPECT_EQ(zkvm::Prove(prover_, key, {}, {.report = &report, .deadline = deadline},
                        {.max_cycles = 400'000'000, .epoch_log = 28})
                .status()
                .code(),
            absl::StatusCode::kDeadlineExceeded);
}

TEST_F(ZkvmLibraryTest, GuestMemoryCountsTowardTheProversLimit) {
  const zkvm::Guest guest =
      zkvm::Guest::Load(Assemble(absl::StrCat("li t0, 0x1000000; li t1, 100000; li t2, 4096\n",
                                              "1: sd t1, 0(t0); add t0, t0, t2; addi t1, t1, -1\n",
                                              "bnez t1, 1b", kExit)))
          .value();
  const Prover prover =
      MakeProver({.strategy = StrategyChoice::kHost, .host_memory_limit = 128 << 20});
  EXPECT_THAT(zkvm::Prove(prover, zkvm::Setup(prover, guest, kTestParameters).value(), {}).status(),
              test::Fails(absl::StatusCode::kResourceExhausted, "the guest's memory"));
}

void ProveGuestWithoutThreads() {
  const zkvm::Guest guest = zkvm::Guest::Load(ReadCompiledGuest("word_count")).value();
  const ByteString input = ToBytes("a b a");
  constexpr uid_t kNobody = 65534;
  ASSERT_TRUE(geteuid() != 0 || setuid(kNobody) == 0);  // root is exempt from RLIMIT_NPROC
  const rlimit no_threads = {};
  ASSERT_EQ(setrlimit(RLIMIT_NPROC, &no_threads), 0);

  zkvm::Profile profile;  // profiling replays the journals on the thread pool
  EXPECT_OK(zkvm::Execute(guest, input, {.profile = &profile}).status());
  const Prover prover({.strategy = StrategyChoice::kHost, .threads = 8});
  ASSERT_OK_AND_ASSIGN(const zkvm::GuestKey key, zkvm::Setup(prover, guest, kTestParameters));
  EXPECT_THAT(zkvm::Prove(prover, key, input).status(),
              test::Fails(absl::StatusCode::kResourceExhausted, "cannot start the thread"));
}

TEST(ZkvmThreadLimitDeathTest, ProveReturnsAnErrorIfNoThreadCanStart) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(test::RunAndExit(ProveGuestWithoutThreads), testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace spillway::machine
