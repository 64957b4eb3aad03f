#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <numeric>
#include <string>
#include <vector>

#include "spillway/testing.h"
#include "tests/support/problem.h"
#include "tests/support/status_matchers.h"

namespace spillway::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

// "column@row" for each free cell.
std::vector<std::string> Find(const Problem& problem, const FreeCellOptions& options = {}) {
  const auto cells = FindFreeCells(problem.air, problem.shards[0], problem.statement, options);
  if (!cells.ok()) return {cells.status().ToString()};
  std::vector<std::string> names;
  for (const FreeCell& cell : *cells) names.push_back(cell.column + "@" + std::to_string(cell.row));
  return names;
}

// One table with one column, "a".
struct OneColumn : Problem {
  explicit OneColumn(const Cells& cells) { shards = {{Trace().AddColumn(Keep(cells))}}; }

  Table& table = air.AddTable("t");
  Expr a = table.Column("a");
};

// Nothing constrains "from" where the receipts table, not the statement, receives the payment.
TEST(FreeCellsTest, FindsOnlyTheUnconstrainedColumnOfPayments) {
  const std::vector<std::string> cells = Find(Payments());
  EXPECT_THAT(cells, testing::SizeIs(2 * Payments::kReceipts));
  EXPECT_THAT(cells, testing::Each(testing::StartsWith("from@")));
}

TEST(FreeCellsTest, AppliesEachConstraintToItsOwnRows) {
  OneColumn ends({1, 2, 3, 4});
  ends.table.OnFirstRow("first", {ends.a - 1});
  ends.table.OnLastRow("last", {ends.a - 4});
  EXPECT_THAT(Find(ends), ElementsAre("a@1", "a@2"));

  OneColumn steps({9, 5, 5, 5});
  steps.table.OnTransition("next", {steps.a.Next() - 5});
  EXPECT_THAT(Find(steps), ElementsAre("a@0"));
}

TEST(FreeCellsTest, SingleRowIsItsOwnNextRow) {
  OneColumn problem({7});
  problem.table.OnEveryRow("stays", {problem.a.Next() - problem.a});
  EXPECT_THAT(Find(problem), ElementsAre("a@0"));
}

TEST(FreeCellsTest, RangeCheckDoesNotDetermineCell) {
  OneColumn problem({0, 3, 8, 8});
  const Bus bus = problem.air.AddBus("small", 1);
  Table& fixed = problem.air.AddTable("fixed");
  fixed.AnswerLookups(bus, {fixed.Preprocessed("value", {0, 3, 4, 8})});
  problem.table.Send(bus, {problem.a}, problem.table.Periodic("on", {1, 1, 1, 0}));
  EXPECT_THAT(Find(problem), ElementsAre("a@1", "a@2", "a@3"));
}

TEST(FreeCellsTest, MessageDeterminesCellUnlessItCancels) {
  OneColumn problem({1, 2});
  const Bus bus = problem.air.AddBus("b", 1);
  problem.table.Send(bus, {problem.a});
  EXPECT_THAT(Find(problem), IsEmpty());
  problem.table.Receive(bus, {problem.a.Next()});
  EXPECT_THAT(Find(problem), ElementsAre("a@0", "a@1"));
}

// Table "t" sends column "a", and table "u" receives column "b".
struct SenderAndReceiver : OneColumn {
  SenderAndReceiver(const Cells& sent, const Cells& received, int send_count = 1)
      : OneColumn(sent) {
    table.Send(bus, {a}, send_count);
    receiver.Receive(bus, {b});
    shards[0].push_back(Trace().AddColumn(Keep(received)));
  }

  Bus bus = air.AddBus("bus", 1);
  Table& receiver = air.AddTable("u");
  Expr b = receiver.Column("b");
};

TEST(FreeCellsTest, FindsValueSentAndReceivedByDifferentTables) {
  const SenderAndReceiver problem({10, 20}, {20, 10});
  EXPECT_THAT(Find(problem), ElementsAre("a@0", "a@1", "b@0", "b@1"));
  EXPECT_EQ(testing::PrintToString(FindFreeCells(problem.air, problem.shards[0], {})->front()),
            R"(table "t", column "a", row 0: 10 can be 11; together with )"
            R"(table "u", column "b", row 1: 10 can be 11)");
}

TEST(FreeCellsTest, IgnoresValueConstrainedAtEitherEnd) {
  SenderAndReceiver problem({10, 20}, {20, 10});
  problem.receiver.OnFirstRow("fixed", {problem.b - 20});
  EXPECT_THAT(Find(problem), ElementsAre("a@0", "b@1"));
  problem.table.OnFirstRow("fixed", {problem.a - 10});
  EXPECT_THAT(Find(problem), IsEmpty());
}

TEST(FreeCellsTest, FindsValueSentAndReceivedInOneRow) {
  OneColumn problem({10});
  const Bus bus = problem.air.AddBus("bus", 1);
  const Expr b = problem.table.Column("b");
  problem.shards[0][0].AddColumn(problem.Keep(Cells{90}));
  problem.table.Send(bus, {problem.a});
  problem.table.Receive(bus, {100 - b});
  EXPECT_THAT(Find(problem), ElementsAre("a@0", "b@0"));
}

TEST(FreeCellsTest, ChecksLinkedChangesTogether) {
  OneColumn problem({0});
  const Bus bus = problem.air.AddBus("bus", 1);
  const Expr b = problem.table.Column("b");
  problem.shards[0][0].AddColumn(problem.Keep(Cells{0}));
  problem.table.Send(bus, {problem.a});
  problem.table.Receive(bus, {b});
  problem.table.OnEveryRow("either is zero", {problem.a * b});
  EXPECT_THAT(Find(problem), IsEmpty());
}

TEST(FreeCellsTest, FollowsForwardedValueToItsLastReceiver) {
  for (const bool is_preprocessed : {false, true}) {
    SenderAndReceiver problem({10}, {10});
    const Bus second_bus = problem.air.AddBus("second", 1);
    problem.receiver.Send(second_bus, {problem.b});
    Table& last = problem.air.AddTable("v");
    last.Receive(second_bus, {is_preprocessed ? last.Preprocessed("c", {10}) : last.Column("c")});
    if (!is_preprocessed) problem.shards[0].push_back(Trace().AddColumn(problem.Keep(Cells{10})));
    EXPECT_THAT(Find(problem), testing::SizeIs(is_preprocessed ? 0 : 3));
  }
}

TEST(FreeCellsTest, FindsValueWithSeveralReceivers) {
  EXPECT_THAT(Find(SenderAndReceiver({10}, {10, 10}, 2)), ElementsAre("a@0", "b@0", "b@1"));
}

TEST(FreeCellsTest, FindsOtherEndOutsideTheSample) {
  Cells sent(1024);
  std::iota(sent.begin(), sent.end(), 0);
  Cells received = sent;
  for (uint64_t& cell : received) cell ^= 512;
  EXPECT_THAT(Find(SenderAndReceiver(sent, received), {.rows_per_table = 2}),
              ElementsAre("a@0", "a@1023", "b@0", "b@1023"));
}

TEST(FreeCellsTest, SamplesTallTablesWithBothEnds) {
  const OneColumn problem{Cells(1024)};
  EXPECT_THAT(Find(problem, {.rows_per_table = 3}), ElementsAre("a@0", testing::_, "a@1023"));
}

TEST(FreeCellsTest, RefusesTracesThatAreNotValid) {
  OneColumn problem({0, 1});
  problem.table.OnEveryRow("zero", {problem.a});
  EXPECT_THAT(FindFreeCells(problem.air, problem.shards[0], {}).status(),
              IsFailedPrecondition(
                  R"(table "t", row 0: constraint "zero" does not hold on the row before)"));
  EXPECT_THAT(FindFreeCells(problem.air, {}, {}).status(), IsInvalidArgument("got 0 traces"));
  const Cells three(3);
  EXPECT_THAT(FindFreeCells(problem.air, {Trace().AddColumn(three)}, {}).status(),
              IsInvalidArgument("trace has 3 rows, expected a power of two"));
}

}  // namespace
}  // namespace spillway::test
