// Proofs and keys that were changed after they were made.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "stark/protocol/words.h"
#include "stark/verifier/fri.h"
#include "tests/stark/proof_layout.h"
#include "tests/stark/second_verifier.h"
#include "tests/support/cheating.h"
#include "tests/support/problem.h"
#include "tests/support/status_matchers.h"

namespace spillway::test {
namespace {

absl::Status Check(const Problem& problem, const Words& words) {
  return VerifyWithBothVerifiers(problem, ToBytes(words));
}

Words Join(const std::vector<WordSpan>& pieces) {
  Words words;
  for (const WordSpan piece : pieces) words.append_range(piece);
  return words;
}

TEST(TamperingTest, RejectsASiblingThatIsNotNeeded) {
  const Payments problem;
  const ProofLayout proof(problem);
  const WordSpan siblings = proof.shards[0].trees[0][0].siblings;
  Words words = proof.words;
  words.insert(words.begin() + proof.GetWordIndex(siblings) + siblings.size(),
               siblings.end() - kDigestWords, siblings.end());
  EXPECT_THAT(Check(problem, words), IsFailedPrecondition());
  EXPECT_THAT(Check(problem, Join({proof.words, siblings.last(kDigestWords)})),
              IsFailedPrecondition("32 trailing bytes at offset"));
}

TEST(TamperingTest, MerkleErrorNamesShardTreeCosetAndRoots) {
  const Payments problem(300, 2);
  const ProofLayout proof(problem);
  const std::vector<std::pair<const CosetOpening*, std::string>> cases = {
      {&proof.shards[0].trees[ShardShape::kMain][0],
       "shard 0: Merkle root mismatch: main tree, coset 0"},
      {&proof.shards[1].trees[ShardShape::kAux][1],
       "shard 1: Merkle root mismatch: auxiliary tree, coset 1"},
      {&proof.shards[1].trees[ShardShape::kQuotient][0], "quotient tree, coset 0"},
      {&proof.shards[0].fri_trees[0][1], "FRI layer 0, coset 1"}};
  for (const auto& [opening, location] : cases) {
    Words words = proof.words;
    words[proof.GetWordIndex(opening->levels[0].cells)] ^= 1;
    EXPECT_THAT(Check(problem, words), IsFailedPrecondition(location + ": expected " +
                                                            FormatHex(opening->root) + ", got "));
  }
  Words words = proof.words;
  words[proof.GetWordIndex(proof.shards[0].trees.back()[0].levels[0].cells)] ^= 1;
  EXPECT_THAT(Check(problem, words), IsFailedPrecondition("preprocessed tree of table"));
}

TEST(TamperingTest, ParseErrorNamesShardAndOffset) {
  const Payments problem(300, 2);
  const ProofLayout proof(problem);
  const size_t index = proof.GetNonceIndex(1);
  Words words = proof.words;
  words[index + 2] = kModulus;
  EXPECT_THAT(Check(problem, words),
              IsFailedPrecondition("shard 1: field element at offset " +
                                   std::to_string(8 * (index + 2)) + " is 18446744069414584321"));
  words.resize(index);
  EXPECT_THAT(Check(problem, words),
              IsFailedPrecondition("shard 1: truncated at offset " + std::to_string(8 * index) +
                                   ": expected 1 words, got 0"));
}

TEST(TamperingTest, TheFinalPolynomialHasOneLength) {
  const Payments problem;
  const ProofLayout proof(problem);
  const WordSpan before = WordSpan(proof.words).first(proof.GetNonceIndex(0));
  const WordSpan after = WordSpan(proof.words).subspan(before.size());
  EXPECT_THAT(Check(problem, Join({before, Words(3), after})), IsFailedPrecondition());
  EXPECT_THAT(Check(problem, Join({before.first(before.size() - 3), after})),
              IsFailedPrecondition());
}

TEST(TamperingTest, BoundsCountsAndHeightsBeforeUsingThem) {
  const Payments problem;
  const auto header = Header(kProofFormat, problem.parameters);
  const std::vector<std::pair<Words, const char*>> claims = {
      {{UINT64_MAX}, "shard count"},
      {{1, 0}, "instance count"},
      {{1, UINT32_MAX}, "instance count"},
      {{1, 1, 3, 0}, "table index at offset 56 is 3, expected 0 to 2"},
      {{1, 1, 1, 29}, "log2 height"},
      {{1, 1, 1, 64}, "log2 height"},
      {{1, 1, 1, 0}, "fewer than its period"},
      {{1, 2, 1, 6, 0, 6}, "out of order"},
      {{1, 3, 1, 6, 2, 8, 2, 8}, "repeated"},
      {{1, 1, 0, 8}, R"("receipts": required table has no rows)"},
      {{1, 2, 0, 28, 1, 28}, "truncated at offset 88"}};
  for (const auto& [shapes, reason] : claims) {
    EXPECT_THAT(Check(problem, Join({header, shapes})), IsFailedPrecondition(reason));
  }
}

TEST(TamperingTest, RejectsInnerNodesAsLeaves) {
  // Two digests are as long as a row of eight columns, so each root also commits to a table of half
  // the height. The key rules that out for its own columns, and the transcript for the prover's.
  for (const bool preprocessed : {true, false}) {
    Problem problem;
    Table& table = problem.air.AddTable("t");
    table.Columns("a", 8);
    for (int i = 0; preprocessed && i < 8; ++i) table.Preprocessed("p", Cells(256, i));
    problem.shards = {{Trace().AddRowMajor(problem.Keep(Cells(size_t{8} * 256, 1)), 8)}};
    Words words = ProofLayout(problem).words;
    ASSERT_EQ(std::exchange(words[kHeaderWords + 3], 7), 8);
    EXPECT_THAT(Check(problem, words),
                IsFailedPrecondition(preprocessed ? "expected the set height 256" : ""));
  }
}

TEST(TamperingTest, RejectsSwappedTableIndex) {
  Problem problem;
  problem.air.AddTable("one").Column("a");
  problem.air.AddTable("other").Column("a");
  problem.shards = {{Trace().AddColumn(problem.Keep(Cells{1, 2, 3, 5})), Trace()}};
  Words words = ProofLayout(problem).words;
  ASSERT_EQ(std::exchange(words[kHeaderWords + 2], 1), 0);
  EXPECT_THAT(Check(problem, words), IsFailedPrecondition());
}

TEST(TamperingTest, EveryOpenedValueIsInTheDeepSum) {
  const Payments problem;
  const ProofLayout proof(problem);
  const ShardShape& shape = proof.preamble.shapes[0];
  ShardProof shard = proof.shards[0];
  const auto is_detected = [&](Fp3& value) {
    value = value + Fp(1);
    const bool noticed = !CheckQueries(proof.key(), shape, shard, ForEachSequentially).ok();
    value = value - Fp(1);
    return noticed;
  };
  ASSERT_OK(CheckQueries(proof.key(), shape, shard, ForEachSequentially));
  for (size_t i = 0; i < shape.instances.size(); ++i) {
    const std::vector<bool>& opens_next = proof.key().layouts[shape.instances[i].table].opens_next;
    for (size_t column = 0; column < opens_next.size(); ++column) {
      EXPECT_TRUE(is_detected(shard.opened[i].here[column]));
      EXPECT_EQ(is_detected(shard.opened[i].next[column]), opens_next[column]);
    }
  }
}

// Two shards of one shape and with no buses, so that only the transcript ties them together.
struct TwoShards : Problem {
  TwoShards(uint64_t first, uint64_t second) {
    Table& table = air.AddTable("t");
    table.AllowSplitting();
    table.Column("a");
    for (const uint64_t cell : {first, second}) {
      shards.push_back({Trace().AddColumn(Keep(Cells{cell, 1, 2, 4}))});
    }
  }
};

TEST(TamperingTest, ShardsCannotBeReorderedRepeatedOrMixed) {
  const TwoShards problem(1, 2);
  const ProofLayout proof(problem);
  const ProofLayout twins(TwoShards(1, 1));
  const auto& roots = proof.preamble.main_commitments;
  const WordSpan shapes = WordSpan(proof.words).first(proof.GetWordIndex(roots[0]));
  const WordSpan first = proof.bodies[0];
  const WordSpan second = proof.bodies[1];

  EXPECT_OK(Check(problem, Join({shapes, roots[0], roots[1], first, second})));
  EXPECT_THAT(Check(problem, Join({shapes, roots[1], roots[0], second, first})),
              IsFailedPrecondition());
  EXPECT_THAT(Check(problem, Join({shapes, roots[0], roots[1], twins.bodies[0], second})),
              IsFailedPrecondition());
  EXPECT_OK(Check(problem, Join({shapes, roots[0], roots[0], twins.bodies[0], twins.bodies[1]})));
  EXPECT_THAT(Check(problem, Join({shapes, roots[0], roots[0], twins.bodies[0], twins.bodies[0]})),
              IsFailedPrecondition());
}

TEST(TamperingTest, RejectsBitFlipOrTruncationAtEveryWord) {
  Payments problem(70);
  problem.parameters.security_bits = 10;
  ASSERT_OK_AND_ASSIGN(const ProvingKey key, problem.Key());
  ASSERT_OK_AND_ASSIGN(const Proof proof, ProveUnchecked(problem));
  const auto check = [&](std::span<const uint8_t> bytes) {
    return Verify(key.verifying_key(), problem.statement, bytes, kAnySecurity);
  };
  ASSERT_OK(check(proof));
  for (size_t word = 0; word < proof.size() / 8; ++word) {
    Proof tampered = proof;
    tampered[8 * word + word % 8] ^= 1 << (word / 8 % 8);
    EXPECT_THAT(check(tampered), IsFailedPrecondition()) << "word " << word;
    EXPECT_THAT(check(std::span(proof).first(8 * word + word % 2)), IsFailedPrecondition())
        << "cut at " << word;
  }
  Proof longer = proof;
  longer.resize(proof.size() + 8);
  EXPECT_THAT(VerifyWithBothVerifiers(problem, longer),
              IsFailedPrecondition("8 trailing bytes at offset"));
}

TEST(TamperingTest, AcceptsUnalignedProof) {
  const Payments problem;
  ASSERT_OK_AND_ASSIGN(const ProvingKey key, problem.Key());
  ASSERT_OK_AND_ASSIGN(Proof shifted, ProveUnchecked(problem));
  shifted.insert(shifted.begin(), 0);
  const std::span<uint8_t> proof = std::span(shifted).subspan(1);
  EXPECT_OK(Verify(key.verifying_key(), problem.statement, proof, kAnySecurity));
  proof.back() ^= 1;
  EXPECT_THAT(Verify(key.verifying_key(), problem.statement, proof, kAnySecurity),
              IsFailedPrecondition());
}

TEST(TamperingTest, AnElementHasOneEncoding) {
  Problem zeros;
  zeros.air.AddTable("t").Column("a");
  zeros.shards = {{Trace().AddColumn(zeros.Keep(Cells(4)))}};
  ASSERT_OK_AND_ASSIGN(const Proof proof, ProveUnchecked(zeros));
  ASSERT_OK_AND_ASSIGN(Words words, FromBytes(proof));
  const size_t first_opened_value = kHeaderWords + 4 + 16;  // after the shape and two commitments
  ASSERT_EQ(words[first_opened_value], 0);
  ASSERT_EQ(words.back(), 0);  // every row is queried, so the proof ends in an opened row
  for (const size_t position : {first_opened_value, words.size() - 1}) {
    words[position] = kModulus;
    EXPECT_THAT(VerifyWithBothVerifiers(zeros, ToBytes(words)),
                IsFailedPrecondition("not below p"));
    words[position] = 0;
  }
}

TEST(TamperingTest, ADamagedKeyIsRefusedOrIsAnotherKey) {
  const Payments problem;
  ASSERT_OK_AND_ASSIGN(const ProvingKey key, problem.Key());
  ASSERT_OK_AND_ASSIGN(const Proof proof, ProveUnchecked(problem));
  const std::vector<uint8_t> bytes = key.verifying_key().Serialize();
  for (size_t i = 0; i < bytes.size(); ++i) {
    EXPECT_THAT(VerifyingKey::Parse(std::span(bytes).first(i)).status(),
                IsInvalidArgument("unreadable key"));
    std::vector<uint8_t> damaged = bytes;
    damaged[i] ^= 1 << (i / 8 % 3);
    const absl::StatusOr<VerifyingKey> parsed = VerifyingKey::Parse(damaged);
    if (!parsed.ok()) continue;
    EXPECT_EQ(parsed->Serialize(), damaged);
    EXPECT_FALSE(Verify(*parsed, problem.statement, proof, kAnySecurity).ok()) << "byte " << i;
  }
}

TEST(TamperingTest, NamesAnotherVersionOrKindOfFile) {
  const Payments problem;
  ASSERT_OK_AND_ASSIGN(Proof proof, ProveUnchecked(problem));
  EXPECT_EQ(ReadParameters(proof).value(), problem.parameters);
  EXPECT_THAT(VerifyingKey::Parse(proof).status(), IsInvalidArgument("not a spillway key"));
  proof[8] = 2;
  EXPECT_THAT(ReadParameters(proof).status(), IsFailedPrecondition("format version 2"));
  EXPECT_THAT(ReadParameters({}).status(), IsFailedPrecondition("not a spillway proof"));
}

}  // namespace
}  // namespace spillway::test
