// The Fiat-Shamir transcript: every challenge is a hash of all earlier messages.
#ifndef SPILLWAY_STARK_PROTOCOL_TRANSCRIPT_H_
#define SPILLWAY_STARK_PROTOCOL_TRANSCRIPT_H_

#include <cstdint>
#include <vector>

#include "field/extension.h"
#include "lde/domain.h"
#include "spillway/verifier.h"
#include "stark/air/logup.h"
#include "stark/hash/message.h"
#include "stark/protocol/key.h"
#include "stark/protocol/words.h"

namespace spillway {

// Sorted, distinct rows of one coset.
using RowSet = std::vector<uint64_t>;
using Queries = std::vector<RowSet>;  // by coset

// A statement as the transcript absorbs it; see docs/formats.md.
Words SerializeStatement(const Statement& statement);

class Transcript {
 public:
  // Starts from the key's digest and the statement.
  Transcript(const KeyData& key, const Statement& statement);

  void Absorb(WordSpan words);
  // Returns a copy of the transcript that has absorbed the index `shard`.
  Transcript Fork(uint64_t shard) const;

  Fp3 DrawCubic();
  BusChallenges DrawBusChallenges(uint32_t max_bus_width);
  // Draws a point outside the base field, and therefore outside every evaluation domain.
  Fp3 DrawOutOfDomainPoint();
  Digest DrawSeed();
  Queries DrawQueries(int count, PowerOfTwo rows, PowerOfTwo blowup);

 private:
  uint64_t DrawWord();

  Hash hash_;
  Digest state_ = {};
  Words absorbed_;  // since the last draw
  uint64_t drawn_ = 0;
  Digest block_ = {};
};

}  // namespace spillway

#endif  // SPILLWAY_STARK_PROTOCOL_TRANSCRIPT_H_
