// Proves that an Ethereum mainnet block is valid on top of its parent. Link spillway::ethereum, or
// only spillway::verifier for Verify. docs/blocks.md is the manual.
//
// Status codes are those of prover.h. An invalid block or an incomplete witness gives
// kFailedPrecondition with the rule that failed.
#ifndef SPILLWAY_ETHEREUM_H_
#define SPILLWAY_ETHEREUM_H_

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "spillway/prover.h"
#include "spillway/status.h"
#include "spillway/verifier.h"
#include "spillway/zkvm.h"

namespace spillway::ethereum {

using BlockHash = std::array<uint8_t, 32>;

// The largest replies that Block::Parse accepts.
inline constexpr uint64_t kMaxRawBlockBytes = uint64_t{64} << 20;
inline constexpr uint64_t kMaxWitnessBytes = uint64_t{256} << 20;

// A block with its execution witness.
class Block {
 public:
  // The arguments are a node's replies to debug_getRawBlock and debug_executionWitness, each as the
  // bare result or the whole JSON-RPC reply. `raw_block` may also be binary RLP. Errors are
  // kInvalidArgument, and begin with "block.rlp: " or "witness.json: ".
  static absl::StatusOr<Block> Parse(std::string_view raw_block, std::string_view witness);

  // The input of the validator guest.
  std::span<const uint8_t> guest_input() const { return guest_input_; }

 private:
  explicit Block(std::vector<uint8_t> guest_input) : guest_input_(std::move(guest_input)) {}

  std::vector<uint8_t> guest_input_;
};

struct Validation {
  BlockHash hash = {};
  uint64_t cycles = 0;
};

// Runs the validator without proving it. `options.guest.log` is not used.
absl::StatusOr<Validation> Validate(const Block& block, const zkvm::ExecuteOptions& options = {});

// Returns the validator's key, which is the same for every block.
absl::StatusOr<zkvm::GuestKey> Setup(const Prover& prover, const Parameters& parameters = {});

struct BlockProof {
  Proof proof;
  Validation validation;
};

// `key` is a result of Setup above. This validates the block as it proves, so Validate rejects an
// invalid block sooner. `guest_options.log` is not used.
absl::StatusOr<BlockProof> Prove(const Prover& prover, const zkvm::GuestKey& key,
                                 const Block& block, const ProveOptions& options = {},
                                 const zkvm::GuestOptions& guest_options = {});

// The validator's keys in earlier releases, for verifying the proofs that they wrote.
absl::StatusOr<std::vector<VerifyingKey>> DeriveReleasedKeys(const Parameters& parameters = {});

// OK if and only if `proof` shows that the block with `hash` is valid. `key` must be the
// validator's.
absl::Status Verify(const VerifyingKey& key, const BlockHash& hash, std::span<const uint8_t> proof,
                    const VerifyOptions& options = {});

}  // namespace spillway::ethereum

#endif  // SPILLWAY_ETHEREUM_H_
