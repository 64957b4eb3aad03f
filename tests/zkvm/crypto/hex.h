#ifndef SPILLWAY_TESTS_ZKVM_CRYPTO_HEX_H_
#define SPILLWAY_TESTS_ZKVM_CRYPTO_HEX_H_

#include <string>
#include <string_view>

#include "absl/strings/escaping.h"
#include "absl/strings/str_replace.h"
#include "zkvm/crypto/bytes.h"

namespace spillway {

// Spaces and "0x" are ignored.
inline std::string Unhex(const std::string& hex) {
  return absl::HexStringToBytes(absl::StrReplaceAll(hex, {{"0x", ""}, {" ", ""}}));
}

inline std::string Text(crypto::Bytes bytes) { return {bytes.begin(), bytes.end()}; }
inline std::string Hex(crypto::Bytes bytes) { return "0x" + absl::BytesToHexString(Text(bytes)); }

inline crypto::Bytes AsByteSpan(std::string_view text) {
  return {reinterpret_cast<const uint8_t*>(text.data()), text.size()};
}

}  // namespace spillway

#endif  // SPILLWAY_TESTS_ZKVM_CRYPTO_HEX_H_
