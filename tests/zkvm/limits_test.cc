// Small guests that must not take much time, memory or output.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <fstream>
#include <numeric>
#include <stop_token>
#include <string>
#include <string_view>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "harness/files.h"
#include "tests/support/status_matchers.h"
#include "tests/zkvm/guests.h"
#include "zkvm/air/machine_air.h"
#include "zkvm/executor/shard_stream.h"
#include "zkvm/released/released_keys.h"

namespace spillway::machine {
namespace {

constexpr uint64_t kMiB = 1 << 20;
constexpr char kReadAll[] = "li a0, 0; li a1, 0x1000003; li a2, 1 << 28; li a7, 63; ecall\n";

Program LoadCase(const std::string& name) {
  return Program::FromElf(harness::ReadFile(SPILLWAY_GUEST_CASES "/" + name, 1).value()).value();
}

uint64_t GetResidentBytes() {
  uint64_t page_count = 0;
  std::ifstream("/proc/self/statm") >> page_count >> page_count;
  return page_count * 4096;
}

// Returns how much the process grew while an executor ran `program` to its end.
uint64_t MeasureResidentGrowth(const Program& program) {
  const uint64_t before = GetResidentBytes();
  Executor executor(program, {});
  for (Journal journal; !executor.exited() && !testing::Test::HasFailure(); journal.Clear()) {
    EXPECT_OK(executor.Advance(journal));
  }
  return std::max(GetResidentBytes(), before) - before;
}

std::string MakeStridedStores(uint64_t count, uint64_t stride) {
  return absl::StrCat("li t0, 0x1000000; li t1, ", count, "; li t2, ", stride,
                      "; 1: sd t1, 0(t0); add t0, t0, t2; addi t1, t1, -1; bnez t1, 1b\n");
}

TEST(Limits, SparseStoresTakeLittleMemory) {
  for (const uint64_t stride : {2 * kMiB, kMiB / 4, 3 * kMiB + 8}) {
    EXPECT_LT(MeasureResidentGrowth(Load(MakeStridedStores(1000, stride))), 100 * kMiB) << stride;
  }
}

TEST(Limits, DistantReadOnlySegmentsTakeLittleMemory) {
  const ByteString elf = Assemble(absl::StrCat(kExit, ".section .near, \"a\"; .dword 1"),
                                  "-Wl,--section-start=.near=0x20000,-Ttext=0xE0000000");
  EXPECT_LT(MeasureResidentGrowth(Program::FromElf(elf).value()), 100 * kMiB);
}

TEST(Limits, TheProgramTableHasNoRowsBetweenCodeSegments) {
  EXPECT_EQ(LoadCase("distant_code_segments.elf").code.size(), 6);
}

TEST(Limits, CallsBetweenDistantCodeSegmentsAreProved) {
  const ByteString elf =
      Assemble(absl::StrCat("li s0, 9; 1: call far; bnez s0, 1b; sb s1, -1(sp)\n",
                            "li a0, 1; addi a1, sp, -1; li a2, 1; li a7, 64; ecall", kExit,
                            ".section .far, \"ax\"; far: addi s0, s0, -1; addi s1, s1, 2; ret"),
               "-Wl,--section-start=.far=0x70000000");
  ASSERT_OK_AND_ASSIGN(const Execution execution, ProveElf(elf));
  EXPECT_THAT(execution.output, testing::ElementsAre(18));
}

TEST(Limits, ALongReadAndItsFinalStateAreLoggedInParts) {
  const ByteString input(16 * kMiB, 1);
  const Program program = Load(kReadAll);
  Executor executor(program, input);
  for (Journal journal; !executor.exited(); journal.Clear()) {
    ASSERT_OK(executor.Advance(journal));
    ASSERT_LT(journal.GetSizeInBytes(), 2 * kMiB);
  }
}

TEST(Limits, AnUnalignedReadOfSeveralChunksIsProved) {
  ByteString input(600'000);
  std::ranges::iota(input, uint8_t{0});
  const ByteString elf = Assemble(absl::StrCat(
      kReadAll, "li a0, 1; li a1, 0x1000003 + 65530; li a2, 12; li a7, 64; ecall", kExit));
  ASSERT_OK_AND_ASSIGN(const Execution execution, ProveElf(elf, input, {.epoch_log = 15}));
  EXPECT_THAT(execution.output, testing::ElementsAreArray(&input[65530], 12));
}

TEST(Limits, ALongLogWriteArrivesInChunks) {
  uint64_t total_bytes = 0;
  const auto count_bytes = [&](std::string_view text) {
    EXPECT_LE(text.size(), kMiB);
    total_bytes += text.size();
  };
  EXPECT_OK(machine::Run(Load("li a0, 2; li a1, 0x1000000; li a2, 1 << 31; li a7, 64; ecall"), {},
                         {.guest_log = count_bytes}));
  EXPECT_EQ(total_bytes, 2048 * kMiB);
}

TEST(Limits, GuestMemoryAndLogsCountTowardTheMemoryLimit) {
  const auto exceeds_limit =
      test::Fails(absl::StatusCode::kResourceExhausted, "host memory limit of 64");
  const Program stores = Load(MakeStridedStores(100'000, 4096));
  EXPECT_THAT(machine::Run(stores, {}, {.memory_limit = 64 * kMiB}).status(), exceeds_limit);

  const Program program = Load(kReadAll);
  const MachineAir air(program);
  const ByteString input(8 * kMiB, 1);
  const auto load_all_shards = [&](int epoch_log) -> absl::Status {
    StreamMemory memory;
    ShardStream stream(program, air.shapes(), input, memory,
                       {.epoch_log = epoch_log, .memory_limit = 64 * kMiB});
    for (uint64_t index = 0;; ++index) {
      ASSIGN_OR_RETURN(const std::optional<Shard> shard, stream.Load(index));
      if (!shard.has_value()) return absl::OkStatus();
    }
  };
  EXPECT_THAT(load_all_shards(23), exceeds_limit);
  EXPECT_OK(load_all_shards(14));
}

TEST(Limits, ADeadlineOrACancellationStopsAnEndlessGuest) {
  const Program program = LoadCase("endless_hints.elf");
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(20);
  EXPECT_EQ(machine::Run(program, {}, {.interruption = {.deadline = deadline}}).status().code(),
            absl::StatusCode::kDeadlineExceeded);

  const Program logger = Load("li a0, 2; mv a1, sp; li a2, 1; li a7, 64; ecall; 1: j 1b");
  const MachineAir air(logger);
  std::stop_source source;
  StreamMemory memory;
  ShardStream stream(logger, air.shapes(), {}, memory,
                     {.guest_log = [&](std::string_view /*text*/) { source.request_stop(); },
                      .interruption = {.stop = source.get_token()}});
  EXPECT_EQ(stream.Load(0).status().code(), absl::StatusCode::kCancelled);
}

TEST(Limits, FunctionNamesAreShortAndPrintable) {
  for (const char* name : {"escapes_in_symbol.elf", "exponential_symbol.elf"}) {
    const Program program = LoadCase(name);
    const std::string function = program.GetFunctionName(program.entry);
    EXPECT_THAT(function.size(), testing::AllOf(testing::Gt(1), testing::Lt(1000))) << name;
    EXPECT_TRUE(std::ranges::all_of(function, absl::ascii_isprint)) << name;
  }
  const Program program = Load("nop; .type _ZN1a1bEi, @function; _ZN1a1bEi:");
  EXPECT_EQ(program.GetFunctionName(program.entry + 4), "a::b()");
}

TEST(Limits, AProgramWithAnOversizedHintHasNoReleasedKey) {
  const Prover prover({.strategy = StrategyChoice::kHost});
  const auto count_keys = [&](int size) {
    const Program program =
        Load(absl::StrCat("li a7, 0x100; addi a1, sp, -128; li a2, ", size, "; ecall"));
    return DeriveReleasedGuestKeys(program, kTestParameters, prover).value().size();
  };
  EXPECT_EQ(count_keys(48), 1);
  EXPECT_EQ(count_keys(49), 0);
}

}  // namespace
}  // namespace spillway::machine
