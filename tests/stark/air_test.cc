// An invalid call of the AIR's API gets an error from Setup that names the cause.
#include <gtest/gtest.h>

#include <functional>
#include <vector>

#include "tests/support/problem.h"
#include "tests/support/random_problem.h"
#include "tests/support/status_matchers.h"

namespace spillway::test {
namespace {

// Runs Setup on an AIR with one table "t" of one column, after the callback has modified it.
absl::Status SetUpWith(const std::function<void(Air&, Table&, Expr)>& state) {
  Problem problem;
  Table& table = problem.air.AddTable("t");
  state(problem.air, table, table.Column("a"));
  return problem.Key().status();
}

TEST(AirTest, RejectsEmptyAirAndEmptyTable) {
  EXPECT_THAT(Problem().Key().status(), IsInvalidArgument("has 0 tables"));
  EXPECT_THAT(SetUpWith([](Air& air, Table&, Expr) { air.AddTable("bare"); }),
              IsInvalidArgument(R"(table "bare": no main or preprocessed columns)"));
}

TEST(AirTest, RejectsOutOfScopeColumnReferences) {
  EXPECT_THAT(SetUpWith([](Air&, Table& t, Expr a) { t.OnEveryRow("c", {(a.Next() + 1).Next()}); }),
              IsInvalidArgument("Next() is applied twice"));
  EXPECT_THAT(SetUpWith([](Air& air, Table& t, Expr) {
                t.OnEveryRow("c", {air.AddTable("u").Column("b")});
              }),
              IsInvalidArgument(R"(table "t": expression reads a column of table "u")"));
  EXPECT_THAT(SetUpWith([](Air& air, Table& t, Expr a) {
                t.OnEveryRow("c", {a + air.AddTable("u").Column("b")});
              }),
              IsInvalidArgument(R"(expression reads a column of table "u")"));
  EXPECT_THAT(SetUpWith([](Air&, Table& t, Expr a) { t.OnEveryRow("c", {a + Air().Public("x")}); }),
              IsInvalidArgument("another Air"));
}

TEST(AirTest, LimitsTheDegreeAndCountsBoundariesOneHigher) {
  EXPECT_OK(SetUpWith([](Air&, Table& t, Expr a) { t.OnEveryRow("c", {Pow(a, 17)}); }));
  EXPECT_THAT(SetUpWith([](Air&, Table& t, Expr a) { t.OnLastRow("c", {Pow(a, 17)}); }),
              IsInvalidArgument(R"(constraint "c" has degree 18)"));
  EXPECT_THAT(SetUpWith([](Air&, Table& t, Expr a) { t.OnEveryRow("c", {Pow(a, UINT64_MAX)}); }),
              IsInvalidArgument("the limit is 17"));
  EXPECT_THAT(
      SetUpWith([](Air& air, Table& t, Expr a) { t.Send(air.AddBus("b", 1), {Pow(a, 17)}); }),
      IsInvalidArgument(R"(bus "b" has degree 18)"));
}

TEST(AirTest, RefusesBadFixedColumns) {
  EXPECT_THAT(SetUpWith([](Air&, Table& t, Expr) { t.Preprocessed("p", {1, 2, 3}); }),
              IsInvalidArgument("power of two, not 3"));
  EXPECT_THAT(SetUpWith([](Air&, Table& t, Expr) { t.Preprocessed("p", {1, kModulus}); }),
              IsInvalidArgument(R"(column "p", row 1)"));
  EXPECT_THAT(SetUpWith([](Air&, Table& t, Expr) { t.Periodic("p", {}); }),
              IsInvalidArgument("has 0 values"));
  EXPECT_THAT(SetUpWith([](Air&, Table& t, Expr) { t.Periodic("p", {kModulus}); }),
              IsInvalidArgument("not below p"));
  EXPECT_THAT(SetUpWith([](Air&, Table& t, Expr) {
                t.Preprocessed("p", {1, 2});
                t.SetHeight(4);
              }),
              IsInvalidArgument("both 2 and 4"));
  EXPECT_THAT(SetUpWith([](Air&, Table& t, Expr) {
                t.SetHeight(4);
                t.AllowSplitting();
              }),
              IsInvalidArgument("cannot be split"));
}

TEST(AirTest, RefusesBadUseOfBuses) {
  EXPECT_THAT(SetUpWith([](Air& air, Table& t, Expr a) { t.Send(air.AddBus("b", 2), {a}); }),
              IsInvalidArgument(R"(bus "b" carries 2 values, not 1)"));
  EXPECT_THAT(SetUpWith([](Air& air, Table&, Expr) { air.AddBus("b", -1); }),
              IsInvalidArgument("width"));
  EXPECT_THAT(SetUpWith([](Air&, Table& t, Expr a) { t.Send(Bus{7}, {a}); }),
              IsInvalidArgument("another Air"));
  EXPECT_THAT(SetUpWith([](Air& air, Table& t, Expr a) { t.Send(air.AddBus("b", 1), {a}, -1); }),
              IsInvalidArgument("constant multiplicity"));
  EXPECT_THAT(
      SetUpWith([](Air& air, Table& t, Expr a) { t.AnswerLookups(air.AddBus("b", 1), {a}); }),
      IsInvalidArgument("preprocessed columns"));
  EXPECT_THAT(SetUpWith([](Air& air, Table& t, Expr a) {
                const Bus bus = air.AddBus("b", 1);
                Table& fixed = air.AddTable("fixed");
                fixed.AnswerLookups(bus, {fixed.Preprocessed("p", {0})});
                t.Receive(bus, {a});
              }),
              IsInvalidArgument("nothing else may receive"));
}

TEST(AirTest, RefusesImpossibleParameters) {
  Payments problem;
  problem.parameters = {.blowup = 3};
  EXPECT_THAT(problem.Key().status(), IsInvalidArgument("2, 4 or 8, not 3"));
  problem.parameters = {.security_bits = 129};
  EXPECT_THAT(problem.Key().status(), IsInvalidArgument("1 to 128 bits"));
}

TEST(AirTest, TheKeyDoesNotDependOnTheOrderOfBuildingExpressions) {
  const auto digest = [](bool square_first) {
    Problem problem;
    Table& table = problem.air.AddTable("t");
    const Expr a = table.Column("a");
    const Expr first = square_first ? a * a : a + 2;
    const Expr second = square_first ? a + 2 : a * a;
    table.OnEveryRow("c", {square_first ? first - second : second - first});
    return problem.Key()->verifying_key().digest();
  };
  EXPECT_EQ(digest(true), digest(false));
}

TEST(AirTest, AFileGivesTheSameKeyAndProof) {
  for (uint64_t seed = 0; seed < 20; ++seed) {
    Problem problem = RandomProblem(seed, 5);
    ASSERT_OK_AND_ASSIGN(const Proof proof, problem.Prove({.strategy = StrategyChoice::kHost}));
    ASSERT_OK_AND_ASSIGN(problem.air, Air::Parse(problem.air.Serialize().value()));
    EXPECT_TRUE(problem.Prove({.strategy = StrategyChoice::kHost}).value() == proof) << seed;
  }
}

TEST(AirTest, RejectsTruncatedAndNonCanonicalFiles) {
  Air air;
  Table& table = air.AddTable("t");
  table.OnFirstRow("anchors", {table.Column("a")});
  ASSERT_OK_AND_ASSIGN(std::vector<uint8_t> bytes, air.Serialize());
  EXPECT_THAT(Air::Parse(std::span(bytes).first(bytes.size() - 8)).status(),
              IsInvalidArgument("unreadable AIR: truncated at offset"));
  ASSERT_EQ(std::exchange(bytes[size_t{8} * 7], 0), 1);  // makes the required table optional
  EXPECT_THAT(Air::Parse(bytes).status(), IsInvalidArgument("non-canonical encoding"));
}

TEST(AirTest, CommittedWidthsCountMainAndLogUpColumns) {
  Air air;
  const Bus bus = air.AddBus("b", 1);
  air.AddTable("no interactions").Columns("a", 2);
  Table& sender = air.AddTable("sender");
  // At degree 3, two interactions share one cubic column.
  for (const Expr& column : sender.Columns("a", 5)) sender.Send(bus, {column});
  Table& lookup = air.AddTable("lookup");
  lookup.AnswerLookups(bus, {lookup.Preprocessed("p", {0, 1})});
  EXPECT_EQ(air.GetCommittedWidths().value(), (std::vector<uint32_t>{2, 5 + 9, 1 + 3}));
  air.AddTable("bare");
  EXPECT_THAT(air.GetCommittedWidths().status(), IsInvalidArgument("bare"));
}

TEST(AirTest, ProvesAVeryDeepExpression) {
  constexpr uint64_t kDepth = 200000;
  Problem problem;
  Table& table = problem.air.AddTable("t");
  const Expr a = table.Column("a");
  Expr sum;
  for (uint64_t i = 0; i < kDepth; ++i) sum += a;
  table.OnEveryRow("c", {sum - 3 * kDepth});
  problem.shards = {{Trace().AddColumn(problem.Keep(Cells(4, 3)))}};
  EXPECT_OK(problem.Prove({.strategy = StrategyChoice::kHost}));
}

}  // namespace
}  // namespace spillway::test
