// The contents of a verifying key, and the data derived from it.
#ifndef SPILLWAY_STARK_PROTOCOL_KEY_H_
#define SPILLWAY_STARK_PROTOCOL_KEY_H_

#include <vector>

#include "absl/status/statusor.h"
#include "lde/domain.h"
#include "spillway/field.h"
#include "spillway/verifier.h"
#include "stark/air/layout.h"
#include "stark/air/spec.h"
#include "stark/hash/message.h"
#include "stark/protocol/words.h"

namespace spillway {

// The Merkle roots of an LDE's cosets, one after another. Empty if there are no columns.
using Commitment = Words;

struct KeyData {
  // Validates the arguments, and derives everything that does not need the commitments.
  static absl::StatusOr<KeyData> Derive(const Parameters& parameters, AirSpec air);
  // Sets the preprocessed commitments, which completes the key.
  void SetPreprocessed(std::vector<Commitment> commitments);

  Hash hash() const { return parameters.hash; }
  PowerOfTwo blowup() const { return PowerOfTwo::AtLeast(parameters.blowup); }
  uint64_t commitment_words() const { return kDigestWords * blowup().value(); }

  Parameters parameters;
  AirSpec air;
  std::vector<Commitment> preprocessed;  // by table

  std::vector<TableLayout> layouts;                    // by table
  std::vector<std::vector<std::vector<Fp>>> periodic;  // coefficients, by table and column
  std::vector<bool> is_lookup_bus;
  uint32_t max_bus_width = 0;
  Digest digest = {};
};

}  // namespace spillway

#endif  // SPILLWAY_STARK_PROTOCOL_KEY_H_
