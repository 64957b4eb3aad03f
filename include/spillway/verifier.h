// Checks proofs. Link spillway::verifier alone for this: it needs no CUDA and starts no threads.
//
// Status codes mean the same throughout the library:
//   kFailedPrecondition   the claim is false: a rejected proof, or a trace that violates its AIR
//   kInvalidArgument      an invalid shape, parameter, statement or key
//   kResourceExhausted    every memory that the prover may use is exhausted
//   kUnavailable          a device failed, and no fallback is allowed or possible
#ifndef SPILLWAY_VERIFIER_H_
#define SPILLWAY_VERIFIER_H_

#include <array>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "spillway/air.h"
#include "spillway/status.h"

namespace spillway {

enum class Hash : uint8_t { kBlake3, kKeccak256 };

// The choices that change the key and the proof.
struct Parameters {
  Hash hash = Hash::kBlake3;  // for the Merkle trees, the transcript and the key's digest

  int blowup = 2;           // 2, 4 or 8: larger gives smaller proofs and slower proving
  int security_bits = 128;  // provable, from 1 to 128; sets the queries and the grinding

  friend bool operator==(const Parameters&, const Parameters&) = default;
};

// A tuple that the statement itself sends or receives on a bus.
struct BusMessage {
  Bus bus;
  std::vector<uint64_t> tuple;
  int32_t multiplicity = 1;  // positive sends, negative receives
};

// The public inputs of a proof.
struct Statement {
  Statement() = default;
  Statement(std::initializer_list<uint64_t> values) : public_values(values) {}

  std::vector<uint64_t> public_values;  // one for each Air::Public, in order
  std::vector<BusMessage> messages;
};

// A proof is its bytes, in the format of docs/formats.md. Store and send them as they are.
using Proof = std::vector<uint8_t>;

struct KeyData;

// An AIR, its parameters and the commitments to its preprocessed columns. Immutable, cheap to copy.
class VerifyingKey {
 public:
  explicit VerifyingKey(std::shared_ptr<const KeyData> data) : data_(std::move(data)) {}

  // A key determines what a proof means, so compare digest() with a trusted digest.
  static absl::StatusOr<VerifyingKey> Parse(std::span<const uint8_t> bytes);
  std::vector<uint8_t> Serialize() const;

  // The hash of Serialize(), by the key's own hash function.
  std::array<uint8_t, 32> digest() const;
  const Parameters& parameters() const;

  const KeyData& data() const { return *data_; }  // for the library's use

 private:
  std::shared_ptr<const KeyData> data_;
};

struct VerifyOptions {
  // Verify rejects every proof under a key whose Parameters::security_bits is below this.
  int min_security_bits = 128;
};

// OK if and only if `proof` proves `statement` under `key`. Any bytes are safe to pass.
absl::Status Verify(const VerifyingKey& key, const Statement& statement,
                    std::span<const uint8_t> proof, const VerifyOptions& options = {});

// The parameters that a proof claims, for deriving the key to check it with.
absl::StatusOr<Parameters> ReadParameters(std::span<const uint8_t> proof);

}  // namespace spillway

#endif  // SPILLWAY_VERIFIER_H_
