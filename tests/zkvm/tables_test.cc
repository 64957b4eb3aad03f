// Checks that hold for every table.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdint>
#include <map>
#include <random>
#include <set>
#include <string>
#include <type_traits>
#include <vector>

#include "spillway/testing.h"
#include "tests/support/status_matchers.h"
#include "tests/zkvm/guests.h"
#include "tests/zkvm/programs.h"
#include "zkvm/air/machine_air.h"

namespace spillway::machine {
namespace {

TEST(Tables, HaveOnlyTheKnownFreeCells) {
  const Program program = Load(MakeEveryTableProgram());
  const ByteString input(40, 'x');
  Executor executor(program, input);
  Log log;
  while (!executor.exited()) ASSERT_OK(Advance(program, executor, log));
  const MachineAir air(program);
  for (size_t table = 0; table < kTableCount; ++table) {
    EXPECT_FALSE(log[table].bytes().empty()) << air.shapes()[table].name;
  }
  ASSERT_OK_AND_ASSIGN(
      const std::vector<FreeCell> free,
      FindFreeCells(air.air(), MakeTraces(log, air.shapes()), {}, {.rows_per_table = 128}));
  for (const FreeCell& cell : free) {
    const bool divides_zero_by_zero = cell.table == "beq" && cell.column == "ratio";
    const bool is_padding = cell.table == "image" && cell.row >= program.image.size();
    EXPECT_TRUE(divides_zero_by_zero || is_padding) << cell;
  }
}

// Gives each column a value of its own, and so sees which ones a row passes to a lookup as they
// are.
class RangeAudit {
 public:
  using Value = uint64_t;

  static uint64_t active() { return 1; }
  static uint64_t GetInteger(uint64_t /*value*/) { return 0; }
  uint64_t Column(const char* name, uint64_t /*cell*/, CellType type) {
    last_ = random_();
    if (type <= CellType::kU16) unchecked_[last_] = name;
    return last_;
  }
  // A flag or a defined column is followed at once by the constraint that has its name.
  void Require(const char* name, uint64_t /*zero*/) {
    if (unchecked_.contains(last_) && unchecked_[last_] == name) unchecked_.erase(last_);
  }
  template <class... Tuple>
  void Send(BusId bus, uint64_t when, const Tuple&... tuple) {
    if constexpr ((std::is_integral_v<Tuple> && ...)) {
      if (bus >= BusId::kProgram && when == active()) (unchecked_.erase(tuple), ...);
    }
  }
  static void Receive(BusId /*bus*/, const auto&... /*rest*/) {}

  std::set<std::string> Unchecked() const {
    std::set<std::string> names;
    for (const auto& [value, name] : unchecked_) names.insert(name);
    return names;
  }

 private:
  std::mt19937_64 random_;
  uint64_t last_ = 0;
  std::map<uint64_t, std::string> unchecked_;
};

// The finder changes one cell at a time, and so misses a limb that can borrow from the next.
TEST(Tables, RangeCheckEveryLimbByteAndBit) {
  ForEachTable([]<class Table>(Table, size_t) {
    if constexpr (!std::is_same_v<Table, PermutationTable>) {
      RangeAudit audit;
      Table::DefineRow(audit, {});
      // Each of these is on its own in a tuple that is received, so it is what the sender had.
      EXPECT_THAT(audit.Unchecked(), testing::IsSubsetOf({"read-only", "register"}))
          << Table::kName;
    }
  });
}

TEST(Profile, CountsEveryCycleAndTheCellsThatAreCommitted) {
  const ByteString elf = ReadCompiledGuest("ledger");
  Profile profile;
  ASSERT_OK_AND_ASSIGN(const Execution execution, RunElf(elf, ToBytes("400"), {}, &profile));
  uint64_t cycles = 0;
  uint64_t cells = 0;
  for (const Profile::Entry& function : profile.functions) cycles += function.count;
  for (const Profile::Entry& table : profile.tables) cells += table.cells;
  EXPECT_EQ(cycles, execution.cycles);
  EXPECT_THAT(profile.Format(100), testing::HasSubstr(" malloc\n"));

  // Padding and the lookups' counts make up the difference.
  Report report;
  ASSERT_OK(ProveElf(elf, ToBytes("400"), {}, &report));
  EXPECT_GT(report.committed_cells, cells);
  EXPECT_LT(report.committed_cells, cells + cells / 4 + (1 << 20));
}

}  // namespace
}  // namespace spillway::machine
