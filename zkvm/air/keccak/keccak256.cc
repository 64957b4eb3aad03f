#include "zkvm/air/keccak/keccak256.h"

#include <cstring>

#include "absl/strings/escaping.h"

namespace spillway::keccak_air {

Block GetPaddedBlock(std::string_view message, size_t index) {
  std::array<char, kRateBytes> bytes = {};
  const int length = message.copy(bytes.data(), kRateBytes, index * kRateBytes);
  if (length < kRateBytes) {
    bytes[length] = '\x01';
    bytes.back() |= '\x80';
  }
  return {.lanes = std::bit_cast<decltype(Block::lanes)>(bytes), .message_bytes = length};
}

Digest Squeeze(const keccak::State<uint64_t>& final_state) {
  Digest digest;
  std::memcpy(digest.data(), final_state.data(), digest.size());
  return digest;
}

Digest Keccak256(std::string_view message) {
  return Squeeze(Absorb(message, [](const auto&... /*step*/) {}));
}

Digest Keccak256(std::span<const Digest> digests) {
  return Keccak256(
      std::string_view(reinterpret_cast<const char*>(digests.data()), digests.size_bytes()));
}

std::string ToHex(const Digest& digest) {
  return "0x" + absl::BytesToHexString(std::string(digest.begin(), digest.end()));
}

}  // namespace spillway::keccak_air
