// The 32-byte digests that the command reads and prints: of keys, blocks and inputs.
#ifndef SPILLWAY_HARNESS_DIGEST_H_
#define SPILLWAY_HARNESS_DIGEST_H_

#include <cstdint>
#include <span>
#include <string>

#include "harness/files.h"
#include "zkvm/air/keccak/keccak256.h"

namespace spillway::harness {

using keccak_air::Digest;
using keccak_air::ToHex;

inline std::string ComputeFingerprint(std::span<const uint8_t> bytes) {
  return ToHex(keccak_air::Keccak256(AsStringView(bytes)));
}

}  // namespace spillway::harness

#endif  // SPILLWAY_HARNESS_DIGEST_H_
