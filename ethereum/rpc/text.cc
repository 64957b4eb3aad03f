#include "ethereum/rpc/text.h"

#include <iconv.h>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"

namespace spillway::ethereum {
namespace {

using std::string_view_literals::operator""sv;

constexpr std::pair<std::string_view, const char*> kCompressionSignatures[] = {
    {"\x1F\x8B", "gzip"}, {"\x28\xB5\x2F\xFD", "zstd"}, {"\xFD\x37zXZ", "xz"},
    {"BZh", "bzip2"},     {"PK\x03\x04", "zip"},
};

// UTF-32LE's mark starts with UTF-16LE's, so it comes first.
constexpr std::pair<std::string_view, const char*> kByteOrderMarks[] = {
    {"\xFF\xFE\0\0"sv, "UTF-32LE"},
    {"\0\0\xFE\xFF"sv, "UTF-32BE"},
    {"\xFF\xFE", "UTF-16LE"},
    {"\xFE\xFF", "UTF-16BE"},
};

absl::StatusOr<std::string_view> ConvertToUtf8(std::string_view contents, size_t offset,
                                               const char* encoding, std::string& buffer) {
  iconv_t descriptor = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<intptr_t>(descriptor) == -1) {
    return MakeParseError("iconv cannot convert ", encoding, " on this system; save as UTF-8");
  }
  const std::unique_ptr<void, int (*)(iconv_t)> converter(descriptor, iconv_close);
  char* input = const_cast<char*>(contents.data() + offset);
  size_t input_size = contents.size() - offset;
  // Two bytes become at most three.
  buffer.resize_and_overwrite(input_size / 2 * 3, [&](char* start, size_t capacity) {
    char* output = start;
    iconv(converter.get(), &input, &input_size, &output, &capacity);
    return output - start;
  });
  if (input_size != 0) {
    return MakeParseError("invalid ", encoding, " at byte offset ", contents.size() - input_size);
  }
  return std::string_view(buffer);
}

}  // namespace

std::string MakeExcerpt(std::string_view text) {
  constexpr size_t kMaxLength = 200;
  std::string excerpt;
  for (const char byte : text) {
    const std::string piece =
        absl::ascii_isprint(byte) ? std::string(1, byte) : absl::CHexEscape({&byte, 1});
    if (excerpt.size() + piece.size() > kMaxLength) return excerpt + "...";
    excerpt += piece;
  }
  return excerpt;
}

absl::StatusOr<std::string_view> DecodeText(std::string_view contents, std::string& buffer) {
  for (const auto& [signature, format] : kCompressionSignatures) {
    if (contents.starts_with(signature)) {
      return MakeParseError("the data is compressed with ", format, "; decompress it first");
    }
  }
  for (const auto& [mark, encoding] : kByteOrderMarks) {
    if (contents.starts_with(mark)) return ConvertToUtf8(contents, mark.size(), encoding, buffer);
  }
  if (contents.substr(0, 2).contains('\0')) {
    return MakeParseError("the data is binary, or UTF-16 without a byte order mark; save as UTF-8");
  }
  return contents.substr(contents.starts_with(kUtf8ByteOrderMark) ? kUtf8ByteOrderMark.size() : 0);
}

absl::StatusOr<std::string> DecodeHex(std::string_view hex) {
  if (hex.starts_with("0x") || hex.starts_with("0X")) hex.remove_prefix(2);
  if (const auto* bad = std::ranges::find_if_not(hex, absl::ascii_isxdigit); bad != hex.end()) {
    return MakeParseError("'", MakeExcerpt({bad, 1}), "' is not a hex digit");
  }
  if (hex.size() % 2 != 0) return MakeParseError("odd number of hex digits");
  return absl::HexStringToBytes({hex.data(), hex.size()});
}

}  // namespace spillway::ethereum
