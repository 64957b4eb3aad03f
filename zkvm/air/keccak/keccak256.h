// Ethereum's Keccak-256 of a byte string, block by block.
#ifndef SPILLWAY_ZKVM_AIR_KECCAK_KECCAK256_H_
#define SPILLWAY_ZKVM_AIR_KECCAK_KECCAK256_H_

#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "spillway/field.h"
#include "spillway/keccak.h"

namespace spillway::keccak_air {

static_assert(std::endian::native == std::endian::little, "lanes are copied from bytes");

inline constexpr int kRateBytes = 8 * keccak::kRateLanes;
inline constexpr int kDigestLanes = 4;

using Digest = std::array<uint8_t, 8 * kDigestLanes>;

struct Block {
  SPILLWAY_INLINE keccak::State<uint64_t> XorInto(keccak::State<uint64_t> state) const {
    for (int i = 0; i < keccak::kRateLanes; ++i) state[i] ^= lanes[i];
    return state;
  }

  std::array<uint64_t, keccak::kRateLanes> lanes;
  int message_bytes;  // the rest is padding
};

// The padding takes at least a byte.
inline size_t CountBlocks(std::string_view message) { return message.size() / kRateBytes + 1; }

Block GetPaddedBlock(std::string_view message, size_t index);

// Returns the final state, having called visit(index, the state before, block) for each block.
template <class Visit>
keccak::State<uint64_t> Absorb(std::string_view message, const Visit& visit) {
  keccak::State<uint64_t> state = {};
  for (size_t i = 0; i < CountBlocks(message); ++i) {
    const Block block = GetPaddedBlock(message, i);
    visit(i, state, block);
    state = block.XorInto(state);
    keccak::Permute(state);
  }
  return state;
}

Digest Squeeze(const keccak::State<uint64_t>& final_state);

Digest Keccak256(std::string_view message);

// The digest of the digests' concatenation.
Digest Keccak256(std::span<const Digest> digests);

// "0x" and 64 digits.
std::string ToHex(const Digest& digest);

}  // namespace spillway::keccak_air

#endif  // SPILLWAY_ZKVM_AIR_KECCAK_KECCAK256_H_
