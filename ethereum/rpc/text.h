// Character encodings, hex, and quoting of input in error messages.
#ifndef SPILLWAY_ETHEREUM_RPC_TEXT_H_
#define SPILLWAY_ETHEREUM_RPC_TEXT_H_

#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"

namespace spillway::ethereum {

inline constexpr std::string_view kUtf8ByteOrderMark = "\xEF\xBB\xBF";

template <class... Parts>
absl::Status MakeParseError(const Parts&... parts) {
  return absl::InvalidArgumentError(absl::StrCat(parts...));
}

// The start of `text` in printable ASCII, at most 200 characters and an ellipsis.
std::string MakeExcerpt(std::string_view text);

// `contents` as UTF-8 without a byte order mark. The result points into `contents` or `buffer`.
// Compressed data is refused by its format's name.
absl::StatusOr<std::string_view> DecodeText(std::string_view contents, std::string& buffer);

// The "0x" is optional.
absl::StatusOr<std::string> DecodeHex(std::string_view hex);

}  // namespace spillway::ethereum

#endif  // SPILLWAY_ETHEREUM_RPC_TEXT_H_
