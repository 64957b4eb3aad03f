// Reads a proof and replays its transcript. Nothing here checks the proof's algebra or its hashes.
#ifndef SPILLWAY_STARK_VERIFIER_SHARD_PROOF_H_
#define SPILLWAY_STARK_VERIFIER_SHARD_PROOF_H_

#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "field/extension.h"
#include "stark/protocol/deep.h"
#include "stark/protocol/key.h"
#include "stark/protocol/shape.h"
#include "stark/protocol/transcript.h"
#include "stark/protocol/words.h"
#include "stark/verifier/opening.h"

namespace spillway {

// The part of a proof that comes before the bus challenges.
struct Preamble {
  std::vector<ShardShape> shapes;
  std::vector<WordSpan> main_commitments;
};

absl::StatusOr<Preamble> ReadPreamble(const KeyData& key, const Statement& statement,
                                      WordReader& reader, Transcript& transcript);

// The rest of one shard's proof, with the challenges that it implies. Spans point into the proof.
struct ShardProof {
  std::vector<Fp3> bus_totals;  // by instance; zero where it has no interactions
  Fp3 constraint_challenge;
  Fp3 z;
  std::vector<OpenedValues> opened;  // by instance
  Fp3 gamma;
  std::vector<Folding> foldings;
  std::vector<Fp3> final_polynomial;
  Digest grinding_seed = {};
  uint64_t nonce = 0;
  std::vector<Paths> paths;        // by coset; their last level is the queries
  std::vector<TreeOpening> trees;  // as in ShardShape::trees
  std::vector<TreeOpening> fri_trees;
};

absl::StatusOr<ShardProof> ReadShard(const KeyData& key, const ShardShape& shape,
                                     WordSpan main_commitment, WordReader& reader,
                                     Transcript transcript);

}  // namespace spillway

#endif  // SPILLWAY_STARK_VERIFIER_SHARD_PROOF_H_
