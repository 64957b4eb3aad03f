// Proofs from dishonest provers are rejected, each by the expected check.
#include <gtest/gtest.h>

#include <cstdint>
#include <cstring>
#include <variant>
#include <vector>

#include "stark/protocol/words.h"
#include "tests/stark/second_verifier.h"
#include "tests/support/cheating.h"
#include "tests/support/problem.h"
#include "tests/support/status_matchers.h"

namespace spillway::test {
namespace {

class SoundnessTest : public testing::Test {
 protected:
  SoundnessTest() { problem_.parameters.security_bits = 60; }

  absl::Status Check(const Proof& proof) const { return VerifyWithBothVerifiers(problem_, proof); }
  static absl::Status ProveAndVerify(const Problem& problem, const Cheat& cheat = {}) {
    const absl::StatusOr<Proof> proof = ProveUnchecked(problem, cheat);
    if (!proof.ok()) return absl::InternalError(proof.status().message());
    return VerifyWithBothVerifiers(problem, *proof);
  }
  absl::Status ProveAndVerify(const Cheat& cheat = {}) const {
    return ProveAndVerify(problem_, cheat);
  }

  // A cheat that changes the outputs of one kind of operation at one site.
  template <class Kind, class Edit>
  static Cheat After(Site site, Edit edit) {
    return {.after = [=](Site now, const Operation& operation) {
      if (now == site && std::holds_alternative<Kind>(operation)) edit(std::get<Kind>(operation));
    }};
  }

  // The start of a proof: the header, followed by `shapes`.
  static Proof MakeProofPrefix(const Problem& problem, Words shapes) {
    const auto header = Header(kProofFormat, problem.parameters);
    shapes.insert(shapes.begin(), header.begin(), header.end());
    return ToBytes(shapes);
  }

  static void IncrementCell(uint64_t& cell) { cell = (Fp(cell) + Fp(1)).value(); }

  // Makes one output column of an extension far from any polynomial of low degree.
  static void MakeHighDegree(const Extend& extend) {
    for (uint64_t row = 0; row < extend.rows.value(); ++row) extend.out[0][row] = row * row * row;
  }

  Payments problem_{300, 2};
};

TEST_F(SoundnessTest, AcceptsUnmodifiedProof) { EXPECT_OK(ProveAndVerify()); }

TEST_F(SoundnessTest, RejectsABrokenConstraintOnEachKindOfRow) {
  for (const uint64_t row : {0, 31, 63}) {
    ++problem_.receipts[2 * Payments::kReceipts + row];
    EXPECT_THAT(ProveAndVerify(), IsFailedPrecondition(R"(the constraints of table "receipts")"));
    --problem_.receipts[2 * Payments::kReceipts + row];
  }
}

TEST_F(SoundnessTest, RejectsAnUnbalancedBus) {
  ++problem_.payments[size_t{3} * 299];
  EXPECT_THAT(ProveAndVerify(), IsFailedPrecondition("buses do not balance"));
}

TEST_F(SoundnessTest, RejectsAClaimedTotalThatIsNotTheRunningSum) {
  const auto edit = [](const RunningSum& sum) { IncrementCell(*sum.total); };
  EXPECT_THAT(ProveAndVerify(After<RunningSum>(Site::kAux, edit)),
              IsFailedPrecondition("the constraints of table"));
}

TEST_F(SoundnessTest, RejectsARunningSumThatDoesNotReturnToItsStart) {
  // Claims that the buses balance, with a running sum that is valid on every row but the last.
  ++problem_.payments[size_t{3} * 299];
  problem_.statement.messages.clear();
  const auto edit = [](const RunningSum& sum) {
    for (int k = 0; k < kExtensionDegree; ++k) {
      const Fp share = Fp(std::exchange(sum.total[k], 0)) * Inverse(Fp(sum.rows.value()));
      for (uint64_t row = 0; row < sum.rows.value(); ++row) {
        sum.column[k][row] = (Fp(sum.column[k][row]) + share * Fp(row)).value();
      }
    }
  };
  EXPECT_THAT(ProveAndVerify(After<RunningSum>(Site::kAux, edit)),
              IsFailedPrecondition("the constraints of table"));
}

TEST_F(SoundnessTest, RejectsAMessageThatChangesBuses) {
  // The same tuple; a tuple that offsets the different bus id; the tuple with a zero appended.
  for (const Cells& received : {Cells{5}, Cells{4}, Cells{5, 0}}) {
    Problem problem;
    const Bus first = problem.air.AddBus("first", 1);
    const Bus second = problem.air.AddBus("second", static_cast<int>(received.size()));
    Table& table = problem.air.AddTable("t");
    table.Send(first, {table.Column("a")});
    problem.shards = {{Trace().AddColumn(problem.Keep(Cells{5}))}};
    problem.statement.messages = {{second, received, -1}};
    EXPECT_THAT(ProveAndVerify(problem), IsFailedPrecondition("buses do not balance"));
    problem.statement.messages = {{first, {5}, -1}};
    ASSERT_OK_AND_ASSIGN(const Proof proof, ProveUnchecked(problem));
    EXPECT_OK(VerifyWithBothVerifiers(problem, proof));
    problem.statement.messages[0].tuple.push_back(0);
    EXPECT_THAT(VerifyWithBothVerifiers(problem, proof),
                IsInvalidArgument("not as wide as its bus"));
  }
}

TEST_F(SoundnessTest, RejectsPaddingThatSends) {
  Cells padded(problem_.payments.begin(), problem_.payments.end());
  padded.resize(size_t{3} * 512);
  problem_.shards = {{Trace().AddRowMajor(padded, 3), problem_.shards[0][1]}};
  EXPECT_OK(ProveAndVerify());
  padded.back() = 1;
  EXPECT_THAT(ProveAndVerify(), IsFailedPrecondition("buses do not balance"));
}

TEST_F(SoundnessTest, RejectsALookupOutsideItsTable) {
  problem_.payments[3 * 299 + 1] = problem_.statement.messages.back().tuple[1] = 256;
  EXPECT_THAT(ProveAndVerify(), IsFailedPrecondition("buses do not balance"));
}

TEST_F(SoundnessTest, RejectsASelectorThatCancelsAMessage) {
  problem_.payments[3 * 299 + 2] = kModulus - 1;
  problem_.statement.messages.back().multiplicity = 1;
  const auto zero_counts = [](Site, const Operation& operation) {  // also on recomputation
    if (const auto* count = std::get_if<CountLookups>(&operation)) {
      std::memset(count->counts, 0, size_t{8} * 256);
    }
  };
  EXPECT_THAT(ProveAndVerify({zero_counts}),
              IsFailedPrecondition(R"(the constraints of table "payments")"));
}

TEST_F(SoundnessTest, RejectsColumnsOfHighDegreeInTheShortestTable) {
  // The DEEP polynomial then differs from the value computed from the opened rows.
  const auto edit = [](const Extend& extend) {
    if (extend.rows.value() == Payments::kReceipts) MakeHighDegree(extend);
  };
  EXPECT_THAT(ProveAndVerify(After<Extend>(Site::kCompositionTree, edit)),
              IsFailedPrecondition("FRI"));
}

TEST_F(SoundnessTest, ChecksTheDegreeOfATableOfAnyHeightBesideATallOne) {
  for (const uint64_t rows : {1, 2, 4, 128, 512}) {
    Problem problem;
    problem.air.AddTable("tall").Column("a");
    problem.air.AddTable("short").Column("a");
    problem.shards = {{Trace().AddColumn(problem.Keep(Cells(1024, 3))),
                       Trace().AddColumn(problem.Keep(Cells(rows, 5)))}};
    const auto edit = [rows](const Extend& extend) {
      if (extend.rows.value() == rows) MakeHighDegree(extend);
    };
    EXPECT_THAT(ProveAndVerify(problem, After<Extend>(Site::kMain, edit)),
                IsFailedPrecondition("FRI"))
        << rows;
  }
}

TEST_F(SoundnessTest, RejectsATableThatJoinsFriWithoutItsOwnRandomness) {
  // With a weight of 1 it could cancel a taller table's error, and with 0 it would go unchecked.
  for (const Fp weight : {Fp(0), Fp(1)}) {
    const auto edit = [weight](Fold fold) {
      fold.folding.roll_in = Fp3(weight);
      for (uint64_t row = 0; row < fold.items; ++row) fold.Run<Fp>(row);
    };
    EXPECT_THAT(ProveAndVerify(After<Fold>(Site::kFri, edit)), IsFailedPrecondition("FRI"));
  }
}

TEST_F(SoundnessTest, RejectsAFoldThatIsNotOfItsLayer) {
  const auto edit = [](const Fold& fold) {
    for (uint64_t row = 0; row < fold.items; ++row) IncrementCell(fold.out[0][row]);
  };
  EXPECT_THAT(ProveAndVerify(After<Fold>(Site::kFri, edit)),
              IsFailedPrecondition("final polynomial"));
}

TEST_F(SoundnessTest, RejectsAFirstLayerThatIsNotTheDeepPolynomial) {
  const auto edit = [](const DeepQuotient& deep) { IncrementCell(deep.out[0][0]); };
  EXPECT_THAT(ProveAndVerify(After<DeepQuotient>(Site::kDeep, edit)),
              IsFailedPrecondition("shard 0: FRI folding check failed: layer 0, coset "));
}

TEST_F(SoundnessTest, RejectsAFalseOpeningOfAColumnThatNoConstraintReads) {
  Problem unconstrained;
  unconstrained.air.AddTable("t").Column("a");
  unconstrained.shards = {{Trace().AddColumn(unconstrained.Keep(Cells{1, 2, 3, 4, 5, 6, 7, 9}))}};
  const auto edit = [](const InnerProducts& products) { IncrementCell(*products.out); };
  EXPECT_THAT(ProveAndVerify(unconstrained, After<InnerProducts>(Site::kBarycentric, edit)),
              IsFailedPrecondition("FRI"));
}

TEST_F(SoundnessTest, RejectsInvalidProofOfWork) {
  const auto edit = [](const Grind& grind) { --*grind.nonce; };  // the nonce was the smallest valid
  EXPECT_THAT(ProveAndVerify(After<Grind>(Site::kGrind, edit)),
              IsFailedPrecondition("proof of work"));
}

TEST_F(SoundnessTest, RejectsDroppedAndRepeatedShards) {
  const std::vector<Shard> whole = problem_.shards;
  problem_.shards = {whole[0]};
  EXPECT_THAT(ProveAndVerify(), IsFailedPrecondition("buses do not balance"));
  problem_.shards = {whole[0], whole[1], whole[1]};
  EXPECT_THAT(ProveAndVerify(), IsFailedPrecondition("buses do not balance"));

  // These are rejected from their shapes alone. Table 0 is "payments", and table 1 is "receipts".
  EXPECT_THAT(Check(MakeProofPrefix(problem_, {0})),
              IsFailedPrecondition(R"(table "receipts": required table has no rows)"));
  EXPECT_THAT(Check(MakeProofPrefix(problem_, {2, 1, 0, 8, 1, 0, 8})),
              IsFailedPrecondition("required table has no rows"));
  EXPECT_THAT(Check(MakeProofPrefix(problem_, {2, 1, 1, 6, 1, 1, 6})),
              IsFailedPrecondition("has rows in 2 shards"));
}

TEST_F(SoundnessTest, RejectsAProofOfAnotherStatementOrKey) {
  ASSERT_OK_AND_ASSIGN(const Proof proof, ProveUnchecked(problem_));
  const Statement right = problem_.statement;
  ++problem_.statement.public_values[0];
  EXPECT_THAT(Check(proof), IsFailedPrecondition());
  problem_.statement = right;
  std::swap(problem_.statement.messages[0], problem_.statement.messages[1]);
  EXPECT_THAT(Check(proof), IsFailedPrecondition());
  problem_.statement = right;
  problem_.air.AddBus("unused", 1);
  EXPECT_THAT(Check(proof), IsFailedPrecondition());
}

TEST_F(SoundnessTest, EnforcesItsOwnMinimumSecurity) {
  ASSERT_OK_AND_ASSIGN(const Proof proof, ProveUnchecked(problem_));
  EXPECT_THAT(Verify(problem_.Key()->verifying_key(), problem_.statement, proof),
              IsFailedPrecondition("made for 60 bits of security, and at least 128"));
  problem_.parameters = {};
  EXPECT_THAT(Check(proof), IsFailedPrecondition("proof has hash=blake3 blowup=2 security_bits=60, "
                                                 "key has hash=blake3 blowup=2 security_bits=128"));
  Proof relabelled = proof;
  relabelled[8 * (kHeaderWords - 1)] = 128;
  EXPECT_THAT(Check(relabelled), IsFailedPrecondition());
}

TEST_F(SoundnessTest, RefusesMultiplicitiesThatCouldWrapAround) {
  Problem problem;
  const Bus bus = problem.air.AddBus("b", 1);
  Table& table = problem.air.AddTable("t");
  const Expr a = table.Column("a");
  for (int i = 0; i < 32; ++i) table.Send(bus, {a}, Multiplicity::AtMost(UINT32_MAX, a));
  // One shard, of one instance of 2^28 rows.
  EXPECT_THAT(VerifyWithBothVerifiers(problem, MakeProofPrefix(problem, {1, 1, 0, 28})),
              IsFailedPrecondition("overflow"));
}

TEST_F(SoundnessTest, RejectsShapesThatCannotReachTheKeysSecurity) {
  // 2^54 fractions and a bus of 2^10 values leave LogUp with 127 bits.
  constexpr uint64_t kInstances = 1 << 12;
  Problem problem;
  problem.parameters = {};
  const Bus bus = problem.air.AddBus("narrow", 1);
  problem.air.AddBus("wide", 1 << 10);
  Table& table = problem.air.AddTable("t");
  table.AllowSplitting();
  table.Column("a");
  for (int i = 0; i < 1 << 14; ++i) table.Send(bus, {0});
  Words claim = {1, kInstances};
  for (uint64_t i = 0; i < kInstances; ++i) claim.insert(claim.end(), {0, 28});
  claim.resize(16 * kInstances);
  EXPECT_THAT(Verify(problem.Key()->verifying_key(), {}, MakeProofPrefix(problem, claim)),
              IsFailedPrecondition("give only 127.0 bits of security, expected 128"));
}

}  // namespace
}  // namespace spillway::test
