#include "harness/command/escape.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <optional>

#include "absl/strings/str_format.h"

namespace spillway::harness {
namespace {

constexpr size_t kMaxSequenceBytes = 4;

// 0 for ASCII, 1 for a continuation byte, and the sequence's length for a leading byte.
size_t CountLeadingOnes(char byte) { return std::countl_one(static_cast<uint8_t>(byte)); }

// Decodes the multibyte sequence that starts `text`. Rejects overlong forms and surrogates.
std::optional<uint32_t> DecodeMultibyteSequence(std::string_view text) {
  const size_t length = CountLeadingOnes(text[0]);
  if (length < 2 || length > std::min(kMaxSequenceBytes, text.size())) return std::nullopt;
  uint32_t code_point = text[0] & (0x7F >> length);
  for (const char byte : text.substr(1, length - 1)) {
    if (CountLeadingOnes(byte) != 1) return std::nullopt;
    code_point = code_point << 6 | (byte & 0x3F);
  }
  constexpr std::array<uint32_t, 3> kMinCodePoints = {0x80, 0x800, 0x10000};
  const bool is_surrogate = code_point >= 0xD800 && code_point <= 0xDFFF;
  if (code_point < kMinCodePoints[length - 2] || code_point > 0x10FFFF || is_surrogate) {
    return std::nullopt;
  }
  return code_point;
}

// For code points above ASCII: C1, U+2028, U+2029, and those with the property Bidi_Control.
bool IsUnicodeControl(uint32_t code_point) {
  return code_point <= 0x9F || code_point == 0x061C || code_point == 0x200E ||
         code_point == 0x200F || (code_point >= 0x2028 && code_point <= 0x202E) ||
         (code_point >= 0x2066 && code_point <= 0x2069);
}

}  // namespace

std::string EscapeForTerminal(std::string_view text, std::string_view allowed_controls) {
  std::string escaped;
  escaped.reserve(text.size());
  while (!text.empty()) {
    size_t length = 1;
    if ((text[0] >= ' ' && text[0] <= '~') || allowed_controls.contains(text[0])) {
      escaped += text[0];
    } else if (const std::optional<uint32_t> code_point = DecodeMultibyteSequence(text)) {
      length = CountLeadingOnes(text[0]);
      if (IsUnicodeControl(*code_point)) {
        absl::StrAppendFormat(&escaped, "\\u%04x", *code_point);
      } else {
        escaped += text.substr(0, length);
      }
    } else {
      absl::StrAppendFormat(&escaped, "\\x%02x", static_cast<uint8_t>(text[0]));
    }
    text.remove_prefix(length);
  }
  return escaped;
}

size_t CountIncompleteUtf8Bytes(std::string_view text) {
  for (size_t count = 1; count < kMaxSequenceBytes && count <= text.size(); ++count) {
    const size_t length = CountLeadingOnes(text[text.size() - count]);
    if (length != 1) return length > count && length <= kMaxSequenceBytes ? count : 0;
  }
  return 0;
}

}  // namespace spillway::harness
