#ifndef SPILLWAY_STARK_PROVER_CHANNEL_H_
#define SPILLWAY_STARK_PROVER_CHANNEL_H_

#include <array>
#include <cstdint>

#include "field/extension.h"
#include "stark/protocol/transcript.h"
#include "stark/protocol/words.h"

namespace spillway {

// Absorbs every word that it sends, so that each challenge depends on all earlier messages.
struct Channel {
  void Send(WordSpan words) {
    sent.append_range(words);
    transcript.Absorb(words);
  }
  void Send(uint64_t word) { Send({&word, 1}); }
  void Send(const Fp3& a) { Send(std::array{a.c[0].value(), a.c[1].value(), a.c[2].value()}); }

  Transcript transcript;
  Words sent;
};

}  // namespace spillway

#endif  // SPILLWAY_STARK_PROVER_CHANNEL_H_
