// The part of spillway/ethereum.h that is in the verifier library.
#include <cstdint>
#include <span>

#include "spillway/ethereum.h"
#include "spillway/zkvm.h"

namespace spillway::ethereum {

// The validator's output is the block's hash.
absl::Status Verify(const VerifyingKey& key, const BlockHash& hash, std::span<const uint8_t> proof,
                    const VerifyOptions& options) {
  return zkvm::Verify(key, hash, proof, options);
}

}  // namespace spillway::ethereum
