#include "ethereum/primitives/reject.h"

#include <string>

#include "ethereum/primitives/platform.h"

namespace spillway::validator {
namespace {

constexpr char kHexDigits[] = "0123456789abcdef";

}  // namespace

void Reject(const char* rule, const char* rest) {
  AbortValidation(rest == nullptr ? std::string(rule) : std::string(rule) + " " + rest);
}

void RejectMissing(const char* kind, const Hash& hash) {
  AbortValidation(std::string("the witness lacks the ") + kind + " with hash " + ToHex(hash));
}

void RejectTrieNode(Bytes encoding, const char* cause) {
  AbortValidation("the trie node with hash " + ToHex(Keccak256(encoding)) +
                  " is malformed: " + cause);
}

std::string ToHex(const Hash& hash) {
  std::string hex = "0x";
  for (const uint8_t byte : hash.bytes()) {
    for (const int digit : {byte >> 4, byte & 15}) hex += kHexDigits[digit];
  }
  return hex;
}

std::string FormatLimbs(std::span<const uint64_t> limbs) {
  while (limbs.size() > 1 && limbs.back() == 0) limbs = limbs.first(limbs.size() - 1);
  if (limbs.size() == 1) return std::to_string(limbs[0]);
  std::string digits;
  for (size_t i = 16 * limbs.size(); i-- > 0;)
    digits += kHexDigits[limbs[i / 16] >> i % 16 * 4 & 15];
  return "0x" + digits.substr(digits.find_first_not_of('0'));
}

std::string Progress::AddLocation(const std::string& cause) const {
  if (!transaction_index) return cause;
  return "transaction " + std::to_string(*transaction_index) + ": " + cause;
}

}  // namespace spillway::validator
