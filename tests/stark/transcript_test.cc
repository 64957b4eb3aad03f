// Each forgery here changes a message after seeing the challenges, in a way that every algebraic
// check accepts. Only the transcript can catch it.
#include "stark/protocol/transcript.h"

#include <gtest/gtest.h>

#include <cstdint>
#include <set>
#include <vector>

#include "stark/protocol/security.h"
#include "stark/verifier/fri.h"
#include "tests/stark/proof_layout.h"
#include "tests/stark/second_verifier.h"
#include "tests/support/status_matchers.h"

namespace spillway::test {
namespace {

// 128 rows of two columns, and a public value and a bus, none of which any constraint reads.
struct Idle : Problem {
  Idle() {
    parameters.security_bits = 4;  // no grinding, which could detect a change by chance
    air.AddTable("t").Columns("a", 2);
    air.Public("unread");
    statement = {7};
    statement.messages = {{air.AddBus("b", 1), {1}, 1}, {Bus{0}, {1}, -1}};
    Cells cells(256);
    for (uint64_t i = 0; i < cells.size(); ++i) cells[i] = i * i * i;
    shards = {{Trace().AddRowMajor(Keep(cells), 2)}};
  }
};

class TranscriptTest : public testing::Test {
 protected:
  TranscriptTest() : proof_(problem_), forged_(proof_.words), shard_(proof_.shards[0]) {}

  // Adds `term` to a cubic both in the forged proof and in `parsed`, from the valid proof.
  void Add(const Fp3& term, size_t offset, Fp3& parsed) {
    ASSERT_EQ(forged_[offset], parsed.c[0].value());
    parsed = parsed + term;
    StoreCubic(parsed, {&forged_[offset], 1}, 0);
  }
  absl::Status CheckWithTheOldChallenges() const {
    return CheckQueries(proof_.key(), proof_.preamble.shapes[0], shard_, ForEachSequentially);
  }
  absl::Status Check() const { return VerifyWithBothVerifiers(problem_, ToBytes(forged_)); }

  Idle problem_;
  const ProofLayout proof_;
  Words forged_;
  ShardProof shard_;
};

TEST_F(TranscriptTest, BindsPublicValuesThatNothingReads) {
  EXPECT_OK(Check());
  ++problem_.statement.public_values[0];
  EXPECT_THAT(Check(), IsFailedPrecondition());
}

TEST_F(TranscriptTest, BindsMessagesThatCancel) {
  std::vector<BusMessage>& messages = problem_.statement.messages;
  messages[0].tuple = messages[1].tuple = {2};
  EXPECT_THAT(Check(), IsFailedPrecondition());
  messages = {{Bus{0}, {1}, 2}, {Bus{0}, {1}, -2}};
  EXPECT_THAT(Check(), IsFailedPrecondition());
  messages.clear();
  EXPECT_THAT(Check(), IsFailedPrecondition());
}

TEST_F(TranscriptTest, RejectsOpenedValuesChosenAfterGamma) {
  const size_t first = proof_.GetWordIndex(proof_.bodies[0]) + proof_.key().commitment_words();
  Add(shard_.gamma, first, shard_.opened[0].here[0]);
  Add(Fp3(-Fp(1)), first + kExtensionDegree, shard_.opened[0].here[1]);
  EXPECT_OK(CheckWithTheOldChallenges());
  EXPECT_THAT(Check(), IsFailedPrecondition());
}

TEST_F(TranscriptTest, RejectsAFinalPolynomialChosenAfterTheQueries) {
  std::vector<Fp> vanishing = {Fp(1)};  // zero on every queried point
  for (uint64_t coset = 0; coset < 2; ++coset) {
    for (const uint64_t row : shard_.paths[coset].back().rows) {
      const Fp point = Pow(RootOfUnity(PowerOfTwo::AtLeast(256)), coset + 2 * row);
      vanishing.insert(vanishing.begin(), Fp());
      for (size_t i = 0; i + 1 < vanishing.size(); ++i) {
        vanishing[i] = vanishing[i] - point * vanishing[i + 1];
      }
    }
  }
  const size_t first = proof_.GetNonceIndex(0) - kExtensionDegree * shard_.final_polynomial.size();
  for (size_t i = 0; i < vanishing.size(); ++i) {
    Add(Fp3(vanishing[i]), first + kExtensionDegree * i, shard_.final_polynomial[i]);
  }
  EXPECT_OK(CheckWithTheOldChallenges());
  EXPECT_THAT(Check(), IsFailedPrecondition());
}

TEST_F(TranscriptTest, RejectsANonceChosenAfterTheQueries) {
  ASSERT_EQ(GetGrindingBits(problem_.parameters), 0);  // so any nonce is valid
  ++forged_[proof_.GetNonceIndex(0)];
  EXPECT_THAT(Check(), IsFailedPrecondition());
}

// The first component of each challenge of a proof's first shard, in order. Empty if the words
// cannot be read.
Words ListChallenges(const KeyData& key, const Statement& statement, Words words) {
  words.resize(2 * words.size());  // other queries may need longer openings
  WordReader reader(words);
  Transcript transcript(key, statement);
  const absl::StatusOr<Preamble> preamble = ReadPreamble(key, statement, reader, transcript);
  if (!preamble.ok()) return {};
  const BusChallenges bus = transcript.DrawBusChallenges(key.max_bus_width);
  const absl::StatusOr<ShardProof> shard = ReadShard(
      key, preamble->shapes[0], preamble->main_commitments[0], reader, transcript.Fork(0));
  if (!shard.ok()) return {};
  std::vector<Fp3> drawn = {bus.alpha, bus.beta_powers[0], shard->constraint_challenge, shard->z,
                            shard->gamma};
  for (const Folding& folding : shard->foldings) drawn.push_back(folding.roll_in);
  Words challenges;
  for (const Fp3& challenge : drawn) challenges.push_back(challenge.c[0].value());
  challenges.push_back(shard->grinding_seed[0]);
  return challenges;
}

TEST(TranscriptOrderTest, EveryWordChangesTheChallengesAfterItAndNoOthers) {
  const Payments problem(300, 2);
  const ProofLayout proof(problem);
  const Words honest = ListChallenges(proof.key(), problem.statement, proof.words);
  ASSERT_EQ(std::set(honest.begin(), honest.end()).size(), honest.size());

  // Where each message of docs/formats.md ends, and how many challenges come before it.
  const ShardShape& shape = proof.preamble.shapes[0];
  const size_t roots = proof.key().commitment_words();
  const size_t layers = shape.fri_layers.size();
  const size_t start = proof.GetWordIndex(proof.bodies[0]);
  const size_t totals = start + roots + kExtensionDegree * shape.instances.size();
  const size_t last = proof.GetNonceIndex(0) - kExtensionDegree * shape.final_rows.value();
  std::vector<std::pair<size_t, size_t>> messages = {{start, 0}, {totals, 2}, {totals + roots, 3}};
  for (size_t l = 0; l <= layers; ++l) messages.emplace_back(last - (layers - l) * roots, 4 + l);
  messages.emplace_back(proof.GetNonceIndex(0), 5 + layers);

  size_t word = proof.GetWordIndex(proof.preamble.main_commitments[0]);
  for (const auto& [end, unchanged] : messages) {
    for (; word < end; ++word) {
      Words words = proof.words;
      words[word] ^= 1;
      const Words changed = ListChallenges(proof.key(), problem.statement, words);
      ASSERT_EQ(changed.size(), honest.size()) << "word " << word;
      for (size_t i = 0; i < honest.size(); ++i) {
        EXPECT_EQ(changed[i] == honest[i], i < unchanged) << "word " << word << ", challenge " << i;
      }
    }
  }
}

TEST(ChallengeTest, SkipsAWordThatIsNotBelowP) {
  Transcript transcript(KeyData{}, {});
  transcript.DrawSeed();
  transcript.Absorb(Words{511997250});  // found by search: one word in 2^32 is not below p
  Words below_p;
  for (const uint64_t word : Transcript(transcript).DrawSeed()) {
    if (word < kModulus) below_p.push_back(word);
  }
  ASSERT_EQ(below_p.size(), 3);
  EXPECT_EQ(transcript.DrawCubic(), Fp3(Fp(below_p[0]), Fp(below_p[1]), Fp(below_p[2])));
}

TEST(ChallengeTest, TheOutOfDomainPointIsOnNoCosetOfAnySubgroup) {
  Transcript transcript(KeyData{}, {});
  for (int i = 0; i < 100; ++i) {
    const Fp3 power = Pow(transcript.DrawOutOfDomainPoint(), uint64_t{1} << kTwoAdicity);
    EXPECT_NE(power, Fp3(power.c[0]));
  }
}

}  // namespace
}  // namespace spillway::test
