// Rejection of an invalid block or an incomplete witness.
#ifndef SPILLWAY_ETHEREUM_PRIMITIVES_REJECT_H_
#define SPILLWAY_ETHEREUM_PRIMITIVES_REJECT_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <type_traits>

#include "ethereum/primitives/platform.h"
#include "ethereum/primitives/types.h"

namespace spillway::validator {

// The two parts are joined with a space, if there is a second.
[[noreturn, gnu::cold]] void Reject(const char* rule, const char* rest = nullptr);

// `kind` is "trie node", "code" or "header".
[[noreturn, gnu::cold]] void RejectMissing(const char* kind, const Hash& hash);

[[noreturn, gnu::cold]] void RejectTrieNode(Bytes encoding, const char* cause);

SPILLWAY_ALWAYS_INLINE void Require(bool holds, const char* rule, const char* rest = nullptr) {
  if (!holds) Reject(rule, rest);
}

// "0x" and 64 digits.
std::string ToHex(const Hash& hash);

// Decimal if the little-endian `limbs` hold a number below 2^64, and otherwise hexadecimal.
std::string FormatLimbs(std::span<const uint64_t> limbs);

inline std::string FormatValue(uint64_t value) { return std::to_string(value); }
inline std::string FormatValue(const Hash& hash) { return ToHex(hash); }
template <int N>
std::string FormatValue(const crypto::UInt<N>& value) {
  return FormatLimbs(value.limb);
}

// Rejects with "`rule`: got `actual`, expected `relation``expected`". The values are passed by
// value and formatted here, so that a check that passes costs only its comparison.
template <class T>
[[noreturn, gnu::cold, gnu::noinline]] void RejectValue(const char* rule, T actual,
                                                        const char* relation, T expected) {
  AbortValidation(std::string(rule) + ": got " + FormatValue(actual) + ", expected " + relation +
                  FormatValue(expected));
}

template <class T>
SPILLWAY_ALWAYS_INLINE void RequireEqual(const T& actual, const std::type_identity_t<T>& expected,
                                         const char* rule) {
  if (actual != expected) RejectValue(rule, actual, "", expected);
}
template <class T>
SPILLWAY_ALWAYS_INLINE void RequireAtMost(const T& actual, const std::type_identity_t<T>& max_value,
                                          const char* rule) {
  if (actual > max_value) RejectValue(rule, actual, "at most ", max_value);
}
template <class T>
SPILLWAY_ALWAYS_INLINE void RequireAtLeast(const T& actual,
                                           const std::type_identity_t<T>& min_value,
                                           const char* rule) {
  if (actual < min_value) RejectValue(rule, actual, "at least ", min_value);
}

// The location in the block that is being validated.
struct Progress {
  // Returns `cause`, prefixed with the transaction's index if there is one.
  std::string AddLocation(const std::string& cause) const;

  std::optional<size_t> transaction_index;
};

}  // namespace spillway::validator

#endif  // SPILLWAY_ETHEREUM_PRIMITIVES_REJECT_H_
