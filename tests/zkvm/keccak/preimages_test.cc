#include "zkvm/air/keccak/preimages.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "spillway/prover.h"
#include "tests/zkvm/keccak/cells.h"
#include "zkvm/air/keccak/keccak256.h"
#include "zkvm/air/keccak/permutation.h"
#include "zkvm/air/keccak/sparse.h"
#include "zkvm/air/keccak/sponge.h"

namespace spillway::keccak_air {
namespace {

using testing::HasSubstr;

constexpr int kSecurityBits = 20;

std::string MakeText(size_t length) {
  std::string text(length, '\0');
  for (size_t i = 0; i < length; ++i) text[i] = static_cast<char>(i * 167 + length);
  return text;
}

std::vector<Digest> ComputeDigests(const std::vector<std::string>& strings) {
  std::vector<Digest> digests;
  digests.reserve(strings.size());
  for (const std::string& string : strings) digests.push_back(Keccak256(string));
  return digests;
}

class Preimages : public testing::Test {
 protected:
  void SetUp() override { ASSERT_TRUE(key_.ok()) << key_.status(); }

  absl::StatusOr<Proof> Prove(const std::vector<Shard>& shards,
                              std::span<const Digest> digests) const {
    return prover_.ProveShards(*key_, shards, air_.Claim(digests));
  }

  absl::Status VerifyProof(const Proof& proof, std::span<const Digest> digests) const {
    return Verify(key_->verifying_key(), air_.Claim(digests), proof,
                  {.min_security_bits = kSecurityBits});
  }

  void ExpectProves(const std::vector<Shard>& shards, std::span<const Digest> digests) const {
    const absl::StatusOr<Proof> proof = Prove(shards, digests);
    ASSERT_TRUE(proof.ok()) << proof.status();
    EXPECT_EQ(VerifyProof(*proof, digests), absl::OkStatus());
  }

  PreimageAir air_;
  Prover prover_{{.strategy = StrategyChoice::kHost}};
  absl::StatusOr<ProvingKey> key_ = prover_.Setup(air_.air(), {.security_bits = kSecurityBits});
};

TEST_F(Preimages, ProveEveryLengthOfPadding) {
  std::vector<std::string> strings = {"", MakeText(271), MakeText(272), MakeText(273),
                                      MakeText(1000)};
  for (size_t length = 0; length <= 137; ++length) strings.push_back(MakeText(length));
  ExpectProves(PreimageLog(strings).Shards(), ComputeDigests(strings));
}

TEST_F(Preimages, ProveNoStrings) { ExpectProves(PreimageLog({}).Shards(), {}); }

TEST_F(Preimages, ChainAcrossShards) {
  const std::vector<std::string> strings = {MakeText(500), MakeText(3)};
  const PreimageLog log(strings);
  const std::vector<Shard> shards = log.Shards(/*permutations_per_shard=*/2);
  EXPECT_EQ(shards.size(), 3);
  ExpectProves(shards, ComputeDigests(strings));
}

TEST_F(Preimages, BindEachDigestToItsIndex) {
  const std::vector<std::string> strings = {"one", "two"};
  const absl::StatusOr<Proof> proof = Prove(PreimageLog(strings).Shards(), ComputeDigests(strings));
  ASSERT_TRUE(proof.ok()) << proof.status();
  for (const std::vector<std::string>& other : std::vector<std::vector<std::string>>{
           {"two", "one"}, {"one", "too"}, {"one"}, {"one", "two", "two"}, {}}) {
    EXPECT_TRUE(absl::IsFailedPrecondition(VerifyProof(*proof, ComputeDigests(other))));
  }
}

// Each forged trace must be rejected by the constraint that it violates, which the error names.
class MaliciousProver : public Preimages {
 protected:
  enum TableIndex { kKeccakF, kAbsorb };
  enum KeccakFColumn { kFirst = 1, kLast = 2, kTag = 4, kLane0 = 5, kLane1 = kLane0 + kLaneBytes };
  enum AbsorbColumn { kPadded = kStateLimbs + 3 + kRateBytes };
  static constexpr int kOutputRow = kRowsPerPermutation - 1;

  // Recomputes all that follows from the blocks, from block `first` on.
  void RehashBlocks(size_t first) const {
    for (size_t i = first; i < log_.blocks().size(); ++i) {
      const Absorption& step = log_.blocks()[i];
      log_.inputs()[i].state = step.block.XorInto(step.before);
      keccak::State<uint64_t>& output =
          step.tag != 0 ? log_.final_states()[step.tag - 1].state : log_.blocks()[i + 1].before;
      output = log_.inputs()[i].state;
      keccak::Permute(output);
    }
  }

  Cells CopyCells(TableIndex table) const { return Cells(log_.Shards()[0][table]); }

  static std::string GetRejectionMessage(const absl::Status& status) {
    EXPECT_TRUE(absl::IsFailedPrecondition(status)) << status;
    return std::string(status.message());
  }
  std::string GetRejectionMessage() const {
    return GetRejectionMessage(Prove(log_.Shards(), log_.Digests()).status());
  }
  std::string GetRejectionMessage(TableIndex table, const Cells& cells) const {
    std::vector<Shard> shards = log_.Shards();
    shards[0][table] = cells.trace();
    return GetRejectionMessage(Prove(shards, log_.Digests()).status());
  }

  // Block 0 is the first string. Blocks 1 and 2 are the second.
  PreimageLog log_{std::vector{MakeText(8), MakeText(200)}};
};

TEST_F(MaliciousProver, PassesWithValidTraces) {
  log_.blocks()[1].block.lanes[3] ^= 1;  // another message
  RehashBlocks(0);
  const Cells keccak_f = CopyCells(kKeccakF);
  const Cells absorb = CopyCells(kAbsorb);
  ExpectProves({{keccak_f.trace(), absorb.trace(), MakeSqueezeTrace(log_.final_states())}},
               log_.Digests());
}

TEST_F(MaliciousProver, CannotPadLikeSha3) {
  log_.blocks()[0].block.lanes[1] = 0x06;
  RehashBlocks(0);
  EXPECT_THAT(GetRejectionMessage(), HasSubstr("padding is 10*1[8]"));
}

TEST_F(MaliciousProver, CannotDropTheLastPaddingBit) {
  log_.blocks()[0].block.lanes.back() = 0;
  RehashBlocks(0);
  EXPECT_THAT(GetRejectionMessage(), HasSubstr("padding is 10*1[135]"));
}

TEST_F(MaliciousProver, CannotLeaveAGapInThePadding) {
  log_.blocks()[0].block.lanes[1] |= 0x01770000;
  RehashBlocks(0);
  Cells absorb = CopyCells(kAbsorb);
  absorb[kPadded + 10][0] = 0;
  EXPECT_THAT(GetRejectionMessage(kAbsorb, absorb),
              HasSubstr("padding runs to the end of the block"));
}

TEST_F(MaliciousProver, CannotSqueezeWithoutPadding) {
  log_.blocks()[0].block = GetPaddedBlock(MakeText(kRateBytes), 0);
  RehashBlocks(0);
  EXPECT_THAT(GetRejectionMessage(), HasSubstr("the last block is padded"));
}

TEST_F(MaliciousProver, CannotChooseTheInitialState) {
  log_.blocks()[0].before.back() = 1;
  RehashBlocks(0);
  EXPECT_THAT(GetRejectionMessage(), HasSubstr("a string starts from the zero state"));
  log_.blocks()[0].chained = true;
  EXPECT_THAT(GetRejectionMessage(), HasSubstr("keccak-f output"));
}

TEST_F(MaliciousProver, CannotBreakTheChain) {
  log_.blocks()[2].before.back() ^= uint64_t{1} << 63;
  RehashBlocks(2);
  EXPECT_THAT(GetRejectionMessage(), HasSubstr("keccak-f output"));
}

TEST_F(MaliciousProver, CannotPermuteAnotherInput) {
  log_.inputs()[0].state.back() ^= 1;
  log_.final_states()[0].state = log_.inputs()[0].state;
  keccak::Permute(log_.final_states()[0].state);
  EXPECT_THAT(GetRejectionMessage(), HasSubstr("keccak-f input"));
}

TEST_F(MaliciousProver, CannotAbsorbIntoTheCapacity) {
  // The sums of an honest row with a non-zero capacity, less that capacity.
  log_.blocks()[0].before.back() = 1;
  RehashBlocks(0);
  Cells absorb = CopyCells(kAbsorb);
  absorb[kStateLimbs - kLaneLimbs][0] = 0;
  absorb[absorb.width() - kLaneBytes][0] -= 1;
  EXPECT_THAT(GetRejectionMessage(kAbsorb, absorb), HasSubstr("even"));
}

TEST_F(MaliciousProver, CannotClaimAnotherDigest) {
  std::vector<Digest> digests = log_.Digests();
  digests[1].back() ^= 0x80;
  EXPECT_THAT(GetRejectionMessage(Prove(log_.Shards(), digests).status()), HasSubstr("digests"));
}

TEST_F(MaliciousProver, CannotSwapOutputs) {
  Cells keccak_f = CopyCells(kKeccakF);
  std::swap(keccak_f[kTag][kOutputRow], keccak_f[kTag].back());
  std::swap(log_.final_states()[0].state, log_.final_states()[1].state);
  EXPECT_THAT(GetRejectionMessage(kKeccakF, keccak_f), HasSubstr("a run keeps its tag"));
}

TEST_F(MaliciousProver, CannotChangeAnOutputBit) {
  Cells keccak_f = CopyCells(kKeccakF);
  keccak_f[kLane0][kOutputRow] ^= 1;
  log_.final_states()[0].state[0] ^= 1;
  EXPECT_THAT(GetRejectionMessage(kKeccakF, keccak_f), HasSubstr("chi"));
}

TEST_F(MaliciousProver, CannotCutAByteElsewhere) {
  Cells keccak_f = CopyCells(kKeccakF);
  uint64_t& low = keccak_f[kLane1][kOutputRow];
  uint64_t& high = keccak_f[kLane1 + 1][kOutputRow];
  low = (Fp(low) - Fp(GetDigitWeight(7))).value();
  high += 1;
  EXPECT_THAT(GetRejectionMessage(kKeccakF, keccak_f), HasSubstr("pieces of 1 and 7"));
}

TEST_F(MaliciousProver, CannotStartARunWithNoInput) {
  Cells keccak_f = CopyCells(kKeccakF);
  keccak_f[kFirst][0] = 0;
  EXPECT_THAT(GetRejectionMessage(kKeccakF, keccak_f),
              HasSubstr("a row starts a run or continues one"));
}

TEST_F(MaliciousProver, CannotStopARunEarly) {
  Cells keccak_f = CopyCells(kKeccakF);
  for (size_t i = 0; i < keccak_f.width(); ++i) keccak_f[i][kOutputRow] = 0;
  keccak_f[kLast][kOutputRow - 1] = 1;
  EXPECT_THAT(GetRejectionMessage(kKeccakF, keccak_f), HasSubstr("a run has 24 rounds"));
}

TEST_F(MaliciousProver, CannotMaskTheOutput) {
  Cells keccak_f = CopyCells(kKeccakF);
  const size_t last_of_c = keccak_f.width() - kIotaBytes - 5 * kLaneBytes - 1;
  keccak_f[last_of_c][kOutputRow] = 1;
  EXPECT_THAT(GetRejectionMessage(kKeccakF, keccak_f), HasSubstr("the output skips theta"));
}

TEST_F(MaliciousProver, CannotSkipARound) {
  Cells keccak_f = CopyCells(kKeccakF);
  for (size_t i = 0; i < keccak_f.width(); ++i) keccak_f[i].erase(keccak_f[i].begin() + 1);
  for (size_t i = 0; i < keccak_f.width(); ++i) keccak_f[i].push_back(0);
  EXPECT_THAT(GetRejectionMessage(kKeccakF, keccak_f), HasSubstr("steps count from zero"));
}

}  // namespace
}  // namespace spillway::keccak_air
