// Invalid traces and statements give errors that name the cause and its location.
#include <gtest/gtest.h>

#include <cstdint>
#include <stdexcept>
#include <vector>

#include "stark/prover/plan.h"
#include "tests/support/problem.h"
#include "tests/support/status_matchers.h"

namespace spillway::test {
namespace {

class TraceTest : public testing::TestWithParam<StrategyChoice> {
 protected:
  absl::Status Prove() const { return problem_.Prove({.strategy = GetParam()}).status(); }
  Trace& receipts() { return problem_.shards[0][1]; }

  Payments problem_;
};

TEST_P(TraceTest, NamesTheBrokenConstraintItsRowAndItsCells) {
  problem_.receipts[2 * Payments::kReceipts + 5] += 4;
  EXPECT_THAT(Prove(), IsFailedPrecondition(
                           R"(table "receipts", constraint "adds", row 4: expected 0, got 4 ()"));
  EXPECT_THAT(Prove(), IsFailedPrecondition("next total = "));
}

TEST_P(TraceTest, NamesAFalsePublicValue) {
  ++problem_.statement.public_values[0];
  EXPECT_THAT(Prove(), IsFailedPrecondition(
                           R"(constraint "ends at the total", row 63: expected 0, got -1)"));
}

TEST_P(TraceTest, NamesTheUnbalancedBusItsRowAndItsTuple) {
  problem_.payments[size_t{3} * 7] = 5;
  EXPECT_THAT(Prove(), IsFailedPrecondition(
                           R"(table "payments", bus "paid", row 7: (5, 3) is sent 1 more)"));
}

TEST_P(TraceTest, NamesAMessageThatNothingMatches) {
  problem_.statement.messages.push_back({Bus{1}, {1, 2}, -2});
  EXPECT_THAT(Prove(),
              IsFailedPrecondition(R"(message 236, bus "paid": (1, 2) is received 2 more)"));
}

TEST_P(TraceTest, NamesALookupThatIsNotInItsTable) {
  problem_.payments[3 * 200 + 1] = 256;
  EXPECT_THAT(Prove(),
              IsFailedPrecondition(R"(bus "byte", row 200: (256) is not in the lookup table)"));
}

TEST_P(TraceTest, ConstrainsSelectors) {
  problem_.payments[3 * 9 + 2] = kModulus - 1;
  EXPECT_THAT(Prove(), IsFailedPrecondition(R"(is 0 or 1", row 9)"));
}

TEST_P(TraceTest, NamesACellThatIsNotCanonicalEvenIfItIsCongruent) {
  problem_.receipts[3] += kModulus;
  EXPECT_THAT(Prove(), IsInvalidArgument(R"(table "receipts", column "from", row 3: )"));
}

TEST_P(TraceTest, CountsRowsAcrossInstancesAndShards) {
  Payments large(12000, 2);
  large.payments[3 * 11000 + 1] = 999;
  EXPECT_THAT(large.Prove({.strategy = GetParam()}).status(),
              IsFailedPrecondition("row 5000 of shard 1"));
}

TEST_P(TraceTest, RefusesWrongShapes) {
  receipts() = Trace().AddColumnMajor(problem_.receipts, 2);
  EXPECT_THAT(Prove(), IsInvalidArgument("has 2 columns, expected 3"));
  receipts() = Trace().AddColumnMajor(problem_.receipts.first(30), 3);
  EXPECT_THAT(Prove(), IsInvalidArgument("has 10 rows, expected a power of two"));
  receipts() = Trace().AddRowMajor(problem_.receipts.first(31), 3);
  EXPECT_THAT(Prove(), IsInvalidArgument("31 cells do not make a matrix of 3 columns"));
  receipts() = Trace().AddColumnMajor(problem_.receipts.first(8), 2).AddColumn(problem_.receipts);
  EXPECT_THAT(Prove(), IsInvalidArgument("column 2 has 192 rows, and column 0 has 4"));
  receipts() = Trace().AddColumnMajor(problem_.receipts.first(3), 3);
  EXPECT_THAT(Prove(), IsInvalidArgument("fewer than its period of 2"));
  receipts() = Trace().Add({nullptr, CellType::kU64, 4});
  EXPECT_THAT(Prove(), IsInvalidArgument("column 0 is null"));
  receipts() = Trace();
  EXPECT_THAT(Prove(), IsInvalidArgument(R"(table "receipts": required table has no rows)"));
  problem_.shards[0].pop_back();
  EXPECT_THAT(Prove(), IsInvalidArgument("got 1 traces for 2 tables"));
}

TEST_P(TraceTest, RefusesATableInTwoShardsUnlessItSplits) {
  problem_.shards.push_back(problem_.shards[0]);
  EXPECT_THAT(Prove(), IsInvalidArgument(R"(table "receipts": has rows in 2 shards)"));
}

TEST_P(TraceTest, RefusesWrongStatements) {
  problem_.statement.messages.back().tuple = {1};
  EXPECT_THAT(Prove(), IsInvalidArgument("not as wide as its bus"));
  problem_.statement.public_values = {kModulus};
  EXPECT_THAT(Prove(), IsInvalidArgument(R"(public value "total")"));
  problem_.statement.public_values = {};
  EXPECT_THAT(Prove(), IsInvalidArgument("has 0 public values, and the AIR takes 1"));
}

TEST_P(TraceTest, ReturnsAGeneratorsException) {
  const auto throws = [](const RowBatch&) { throw std::runtime_error("the log is torn"); };
  receipts() = Trace::Generated(64, {{}, std::vector(3, CellType::kU64), throws});
  EXPECT_THAT(Prove(), Fails(absl::StatusCode::kInternal, "the log is torn"));
}

TEST_P(TraceTest, ProvesEmptyAndOneRowTablesAloneOrBesideTallOnes) {
  for (const auto& [rows_a, rows_b] :
       {std::pair{0, 0}, {1, 0}, {0, 1}, {1, 1}, {1, 4096}, {2, 1}}) {
    Problem problem;
    for (const char* name : {"a", "b"}) {
      Table& table = problem.air.AddTable(name);
      const Expr x = table.Column("x");
      table.OnEveryRow("is 2", {x * x * x - 8});
    }
    problem.shards = {{Trace().AddColumn(problem.Keep(Cells(rows_a, 2))),
                       Trace().AddColumn(problem.Keep(Cells(rows_b, 2)))}};
    ASSERT_OK_AND_ASSIGN(const Proof proof, problem.Prove({.strategy = GetParam()}));
    EXPECT_OK(Verify(problem.Key()->verifying_key(), {}, proof, kAnySecurity));
  }
}

INSTANTIATE_TEST_SUITE_P(Strategies, TraceTest,
                         testing::Values(StrategyChoice::kHost, StrategyChoice::kSimulated));

TEST(SplitTest, CoversEveryRowInWholeRunsWithLittlePadding) {
  for (const uint64_t together : {1, 24, 1000}) {
    for (uint64_t runs = 1; runs * together < uint64_t{1} << 27; runs += 1 + runs / 7) {
      uint64_t covered = 0;
      uint64_t height = 0;
      for (const TraceSlice& slice : SplitRows(runs * together, together, PowerOfTwo::FromLog(2))) {
        EXPECT_EQ(slice.first_row, covered);
        EXPECT_EQ(slice.rows % together, 0);
        EXPECT_GE(slice.height.value(), std::max<uint64_t>(slice.rows, 4));
        covered += slice.rows;
        height += slice.height.value();
      }
      EXPECT_EQ(covered, runs * together);
      EXPECT_LE(height, covered + covered / 15 + 8192 + 4 * together);
    }
  }
}

}  // namespace
}  // namespace spillway::test
