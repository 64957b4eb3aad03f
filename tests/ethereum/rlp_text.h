// A plain RLP encoder that shares nothing with the validator's.
#ifndef SPILLWAY_TESTS_ETHEREUM_RLP_TEXT_H_
#define SPILLWAY_TESTS_ETHEREUM_RLP_TEXT_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/str_join.h"

namespace spillway::validator {

inline std::string BigEndian(uint64_t number) {
  return number == 0 ? "" : BigEndian(number >> 8) + static_cast<char>(number);
}

inline std::string WithPrefix(int kind, const std::string& payload) {
  if (payload.size() <= 55) return static_cast<char>(kind + payload.size()) + payload;
  const std::string length = BigEndian(payload.size());
  return static_cast<char>(kind + 55 + length.size()) + length + payload;
}

inline std::string RlpString(const std::string& bytes) {
  return bytes.size() == 1 && (bytes[0] & 0x80) == 0 ? bytes : WithPrefix(0x80, bytes);
}

inline std::string RlpNumber(uint64_t number) { return RlpString(BigEndian(number)); }

inline std::string RlpList(const std::vector<std::string>& items) {
  return WithPrefix(0xc0, absl::StrJoin(items, ""));
}

}  // namespace spillway::validator

#endif  // SPILLWAY_TESTS_ETHEREUM_RLP_TEXT_H_
