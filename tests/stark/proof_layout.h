// A valid proof, parsed into the verifier's structures.
#ifndef SPILLWAY_TESTS_STARK_PROOF_LAYOUT_H_
#define SPILLWAY_TESTS_STARK_PROOF_LAYOUT_H_

#include <cstddef>
#include <vector>

#include "stark/protocol/words.h"
#include "stark/verifier/shard_proof.h"
#include "tests/support/cheating.h"
#include "tests/support/problem.h"

namespace spillway::test {

struct ProofLayout {
  explicit ProofLayout(const Problem& problem)
      : verifying_key(problem.Key().value().verifying_key()),
        words(FromBytes(ProveUnchecked(problem).value()).value()) {
    WordReader reader(words);
    Transcript transcript(key(), problem.statement);
    preamble = ReadPreamble(key(), problem.statement, reader, transcript).value();
    transcript.DrawBusChallenges(key().max_bus_width);
    for (size_t s = 0; s < preamble.shapes.size(); ++s) {
      const WordSpan rest = reader.rest();
      shards.push_back(ReadShard(key(), preamble.shapes[s], preamble.main_commitments[s], reader,
                                 transcript.Fork(s))
                           .value());
      bodies.push_back(rest.first(rest.size() - reader.rest().size()));
    }
  }
  ProofLayout(const ProofLayout&) = delete;  // the spans point into `words`
  ProofLayout& operator=(const ProofLayout&) = delete;

  const KeyData& key() const { return verifying_key.data(); }
  size_t GetWordIndex(WordSpan piece) const { return piece.data() - words.data(); }
  // The last word that the shard's transcript absorbs.
  size_t GetNonceIndex(size_t shard) const {
    return GetWordIndex(shards[shard].trees[0][0].levels[0].cells) - 1;
  }

  VerifyingKey verifying_key;
  Words words;
  Preamble preamble;
  std::vector<ShardProof> shards;
  std::vector<WordSpan> bodies;  // each shard's words after the preamble
};

}  // namespace spillway::test

#endif  // SPILLWAY_TESTS_STARK_PROOF_LAYOUT_H_
