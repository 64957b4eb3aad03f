#include "stark/protocol/transcript.h"

#include <array>
#include <cstdint>
#include <utility>

#include "lde/polynomial.h"
#include "stark/hash/hash.h"
#include "stark/protocol/merkle.h"

namespace spillway {
namespace {

// Domain separation: the first word of each hashed message.
constexpr uint64_t kAbsorbing = 0;
constexpr uint64_t kDrawing = 1;

}  // namespace

Words SerializeStatement(const Statement& statement) {
  Words words = statement.public_values;
  words.push_back(statement.messages.size());
  for (const BusMessage& message : statement.messages) {
    words.insert(words.end(), {message.bus.id, static_cast<uint64_t>(message.multiplicity)});
    words.append_range(message.tuple);
  }
  return words;
}

Transcript::Transcript(const KeyData& key, const Statement& statement) : hash_(key.hash()) {
  Absorb(key.digest);
  Absorb(SerializeStatement(statement));
}

void Transcript::Absorb(WordSpan words) { absorbed_.append_range(words); }

Transcript Transcript::Fork(uint64_t shard) const {
  Transcript fork = *this;
  fork.Absorb(std::array{shard});
  return fork;
}

uint64_t Transcript::DrawWord() {
  if (!absorbed_.empty()) {
    absorbed_.insert(absorbed_.begin(), {kAbsorbing, state_[0], state_[1], state_[2], state_[3]});
    state_ = HashWords(hash_, std::exchange(absorbed_, {}));
    drawn_ = 0;
  }
  if (drawn_ % kDigestWords == 0) {
    block_ = HashWords(hash_, std::array{kDrawing, state_[0], state_[1], state_[2], state_[3],
                                         drawn_ / kDigestWords});
  }
  return block_[drawn_++ % kDigestWords];
}

Fp3 Transcript::DrawCubic() {
  Fp3 challenge;
  for (Fp& component : challenge.c) {
    uint64_t word = DrawWord();
    while (word >= kModulus) word = DrawWord();  // rejection sampling avoids modulo bias
    component = Fp(word);
  }
  return challenge;
}

BusChallenges Transcript::DrawBusChallenges(uint32_t max_bus_width) {
  BusChallenges challenges = {DrawCubic(), ComputePowers(DrawCubic(), max_bus_width + 1)};
  challenges.beta_powers.erase(challenges.beta_powers.begin());
  return challenges;
}

Fp3 Transcript::DrawOutOfDomainPoint() {
  Fp3 z = DrawCubic();
  while (z == Fp3(z.c[0])) z = DrawCubic();
  return z;
}

Digest Transcript::DrawSeed() { return {DrawWord(), DrawWord(), DrawWord(), DrawWord()}; }

Queries Transcript::DrawQueries(int count, PowerOfTwo rows, PowerOfTwo blowup) {
  Queries queries(blowup.value());
  for (int i = 0; i < count; ++i) {
    const uint64_t point = DrawWord();
    queries[point % blowup.value()].push_back(point / blowup.value());
  }
  for (RowSet& coset : queries) coset = MapQueriesToRows(coset, rows);
  return queries;
}

}  // namespace spillway
