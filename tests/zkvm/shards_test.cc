// How a run is cut into shards, and how they reach the prover.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <new>
#include <ranges>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "tests/support/status_matchers.h"
#include "tests/zkvm/guests.h"
#include "tests/zkvm/keccak/cells.h"
#include "tests/zkvm/programs.h"
#include "zkvm/air/machine_air.h"
#include "zkvm/executor/shard_cutter.h"
#include "zkvm/executor/shard_stream.h"

namespace spillway::machine {
namespace {

constexpr char kLog[] = "li a0, 2; mv a1, sp; li a2, 1; li a7, 64; ecall\n";

TEST(Shards, TheirSizeChangesNeitherOutputNorValidity) {
  const ByteString elf = ReadCompiledGuest("ledger");
  const ByteString input = ToBytes("20");
  ASSERT_OK_AND_ASSIGN(const Execution expected, RunElf(elf, input));
  for (const int epoch_log : {11, 12}) {
    Report report;
    ASSERT_OK_AND_ASSIGN(const Execution execution,
                         ProveElf(elf, input, {.epoch_log = epoch_log}, &report));
    EXPECT_EQ(execution.output, expected.output);
    EXPECT_EQ(execution.cycles, expected.cycles);
    EXPECT_GE(std::ranges::max(report.steps, {}, &spillway::Step::shard).shard,
              std::max<uint64_t>(expected.cycles >> epoch_log, 1));
  }
}

TEST(Shards, StayWithinBothCapsAndLoseNoRow) {
  const Program program = Load(MakeEveryTableProgram());
  const MachineAir air(program);
  for (const int epoch_log : {1, 9, 13}) {
    Executor executor(program, {});
    Cut cut;
    Log deferred_records;
    PackedLog shard;
    uint64_t all_cycles = 0;
    for (ShardCutter cutter(executor, air.shapes(), epoch_log); !cutter.done();) {
      ASSERT_OK(cutter.Next(cut));
      cut.WriteLog(program, deferred_records, shard);
      uint64_t cycles = 0;
      uint64_t cells = 0;
      uint64_t all_records = 0;
      for (size_t table = 0; table < kIndexOf<RegisterTable>; ++table) {
        const TableShape& shape = air.shapes()[table];
        const uint64_t records = shard.log()[table].bytes().size() / shape.record_bytes;
        EXPECT_TRUE(cutter.done() || shape.rows_per_record > 1 || std::popcount(records) <= 1);
        cycles += IsInstructionTable(table) ? records : 0;
        cells += records * shape.cells_per_record;
        all_records += records;
      }
      EXPECT_LE(cycles, uint64_t{1} << epoch_log);
      EXPECT_TRUE(cells <= kShardCellsPerCycle << epoch_log || all_records == 1);
      all_cycles += cycles;
    }
    EXPECT_EQ(all_cycles, executor.cycles());
  }
}

// A proof that has to be redone asks for a third pass, and a rank skips most shards.
TEST(Shards, AreIndependentOfLoadOrderAndCacheSize) {
  const Program program = Load(absl::StrCat(
      kLog, "li t0, 50000; 1: sd t0, -8(sp); ld t1, -8(sp); addi t0, t1, -1; bnez t0, 1b"));
  const MachineAir air(program);
  StreamMemory memory;
  std::vector<std::vector<uint64_t>> expected;
  for (const uint64_t max_cached_journal_bytes : {1 << 30, 1 << 20, 0}) {
    int log_call_count = 0;
    ShardStream stream(program, air.shapes(), {}, memory,
                       {.epoch_log = 15,
                        .guest_log = [&](std::string_view /*text*/) { ++log_call_count; },
                        .max_cached_journal_bytes = max_cached_journal_bytes});
    const auto times_in = [&](uint64_t index) {
      std::vector<uint64_t> times;
      for (const Trace& trace : stream.Load(index).value().value_or(Shard())) {
        if (trace.sources().generator == nullptr) continue;
        std::ranges::copy(keccak_air::Cells(trace)[1], std::back_inserter(times));
      }
      return times;
    };
    while (expected.empty() || !expected.back().empty()) {
      expected.push_back(times_in(expected.size()));
    }
    ASSERT_GT(expected.size(), 7);
    for (const uint64_t index : {0, 1, 6, 2, 2, 99, 0, 3, 1}) {
      EXPECT_TRUE(times_in(index) == expected[std::min(index, expected.size() - 1)]) << index;
    }
    EXPECT_EQ(log_call_count, 1);
    EXPECT_EQ(memory.cached_cuts.empty(), max_cached_journal_bytes <= 1 << 20);
  }
}

// A call takes two ticks, so the clock reaches the limit before the count of cycles does. The rest
// of the run must not be an interval of its own, before which t1 would be refreshed.
TEST(Shards, AreIndependentOfASufficientCycleLimit) {
  const Program program = Load(R"(
      li t0, 50; 1: addi t0, t0, -1; bnez t0, 1b; li t1, 1
      li t0, 4000; 1: addi t0, t0, -1; bnez t0, 1b
      addi a0, sp, -256; mv a1, a0; li a7, 0x110
      li t0, 200; 1: ecall; addi t0, t0, -1; bnez t0, 1b)");
  const auto refreshes_within = [&](uint64_t max_cycles) {
    Executor executor(program, {}, {.max_cycles = max_cycles});
    Log log;
    absl::Status status;
    while (status.ok() && !executor.exited()) status = Advance(program, executor, log);
    EXPECT_TRUE(status.ok()) << status;
    return log.GetRecords<RefreshTable>().size();
  };
  ASSERT_OK_AND_ASSIGN(const Execution execution, machine::Run(program, {}));
  EXPECT_EQ(refreshes_within(execution.cycles), refreshes_within(kMaxCycles));
  EXPECT_THAT(machine::Run(program, {}, {.max_cycles = execution.cycles - 1}).status(),
              test::IsFailedPrecondition("exceeded the limit"));
}

TEST(Shards, PackedLogsSwapWithoutCopying) {
  PackedLog written;
  PackedLog active_log;
  ByTable<size_t> capacities = {};
  capacities[kIndexOf<RegisterTable>] = sizeof(Final);
  written.Reset(capacities).Add<RegisterTable>({.value = 7});
  const Final* const record = written.log().GetRecords<RegisterTable>().data();
  std::swap(written, active_log);
  EXPECT_EQ(active_log.log().GetRecords<RegisterTable>().data(), record);
  EXPECT_EQ(active_log.log().GetRecords<RegisterTable>().size(), 1);
  EXPECT_TRUE(written.log().GetRecords<RegisterTable>().empty());
}

TEST(Shards, PackedLogReusesOneMappingForAnyTable) {
  constexpr size_t kLong = 1 << 20;
  PackedLog packed;
  std::set<const std::byte*> addresses;
  for (size_t table = 0; table < kTableCount; ++table) {
    ByTable<size_t> capacities = {};
    capacities[table] = kLong;
    Records& records = packed.Reset(capacities)[table];
    records.Reserve(kLong);
    addresses.insert(records.Extend(kLong));
  }
  EXPECT_EQ(addresses.size(), 1);
}

TEST(Shards, PackedLogPreservesRecordsBeyondItsCapacity) {
  PackedLog packed;
  ByTable<size_t> capacities;
  capacities.fill(sizeof(Final));
  Log& log = packed.Reset(capacities);
  for (const uint64_t value : {7, 8, 9}) log.Add<RegisterTable>({.value = value});
  EXPECT_THAT(log.GetRecords<RegisterTable>() | std::views::transform(&Final::value) |
                  std::ranges::to<std::vector>(),
              testing::ElementsAre(7, 8, 9));
}

// The executor runs out of memory while the other cores are writing the first shard's log.
TEST(Shards, AreNeverPartialAfterAnAllocationFailure) {
  constexpr int kEpochLog = 20;
  const Program program = Load(absl::StrCat("li t0, ", (1 << kEpochLog) + 100'000,
                                            "; 1: addi t0, t0, -1; bnez t0, 1b\n", kLog));
  const MachineAir air(program);
  for (int attempt = 0; attempt < 10; ++attempt) {
    StreamMemory memory;
    ShardStream stream(program, air.shapes(), {}, memory,
                       {.epoch_log = kEpochLog,
                        .guest_log = [](std::string_view /*text*/) { throw std::bad_alloc(); }});
    if (stream.Load(0).ok()) {
      const auto additions = memory.active_log.log().GetRecords<AddOffsetTable>();
      const auto branches = memory.active_log.log().GetRecords<BranchEqualTable>();
      EXPECT_EQ(additions.size() + branches.size(), 1 << kEpochLog);
      const auto is_blank = [](const PairStep& record) { return record.step.time == 0; };
      EXPECT_FALSE(std::ranges::any_of(additions, is_blank));
    }
    EXPECT_TRUE(absl::IsResourceExhausted(stream.Load(1).status()));
  }
}

}  // namespace
}  // namespace spillway::machine
