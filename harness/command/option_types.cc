#include "harness/command/option_types.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <system_error>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"

namespace spillway::harness {
namespace {

std::optional<uint64_t> ParseInteger(const std::string& text) {
  absl::string_view digits = absl::StripPrefix(absl::StripAsciiWhitespace(text), "+");
  const bool is_hex = absl::ConsumePrefix(&digits, "0x") || absl::ConsumePrefix(&digits, "0X");
  uint64_t value = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value, is_hex ? 16 : 10);
  if (error != std::errc() || end != digits.end()) return std::nullopt;
  return value;
}

uint64_t ParseSize(const std::string& option_name, const std::string& text) {
  const std::map<std::string, double> units = {
      {"", 1},      {"b", 1},        {"kb", 1e3},     {"mb", 1e6},     {"gb", 1e9},
      {"tb", 1e12}, {"kib", 0x1p10}, {"mib", 0x1p20}, {"gib", 0x1p30}, {"tib", 0x1p40}};
  double number = -1;
  const char* suffix = std::from_chars(text.data(), text.data() + text.size(), number).ptr;
  const auto unit = units.find(absl::AsciiStrToLower(absl::StripAsciiWhitespace(suffix)));
  if (unit != units.end() && number >= 0 && number * unit->second < 0x1p63) {
    return static_cast<uint64_t>(std::llround(number * unit->second));
  }
  throw CLI::ValidationError(option_name, text + " is not a size like 0, 512MiB or 7.6GB");
}

Digest ParseDigest(const std::string& option_name, const std::string& text) {
  const std::string lowercase = absl::AsciiStrToLower(absl::StripAsciiWhitespace(text));
  const absl::string_view digits = absl::StripPrefix(lowercase, "0x");
  Digest digest;
  if (digits.size() != 2 * digest.size() || !std::ranges::all_of(digits, absl::ascii_isxdigit)) {
    throw CLI::ValidationError(option_name, "expected 64 hex digits, got \"" + text + '"');
  }
  std::ranges::copy(absl::HexStringToBytes(digits), digest.begin());
  return digest;
}

}  // namespace

CLI::Validator MakeIntegerTransform(uint64_t min_value, uint64_t max_value) {
  const auto rewrite_as_decimal = [=](std::string& text) {
    const std::optional<uint64_t> value = ParseInteger(text);
    if (!value || *value < min_value || *value > max_value) {
      return absl::StrCat("expected an integer from ", min_value, " to ", max_value, ", got \"",
                          text, "\"");
    }
    text = absl::StrCat(*value);
    return std::string();
  };
  return {rewrite_as_decimal, absl::StrCat("[", min_value, " - ", max_value, "]")};
}

CLI::Option* AddSize(CLI::App& command, const std::string& name, std::optional<uint64_t>& size,
                     const std::string& help) {
  const auto set_size = [&size, name](const std::string& text) { size = ParseSize(name, text); };
  return command.add_option_function<std::string>(name, set_size, help)->type_name("SIZE");
}

CLI::Option* AddDigest(CLI::App& command, const std::string& name, std::optional<Digest>& digest,
                       const std::string& help) {
  const auto set_digest = [&digest, name](const std::string& text) {
    digest = ParseDigest(name, text);
  };
  return command.add_option_function<std::string>(name, set_digest, help)->type_name("HEX");
}

CLI::Option* AddPath(CLI::App& command, const std::string& name, std::optional<std::string>& path,
                     const std::string& help) {
  const auto set_path = [&path](const std::string& text) { path = text; };
  return command.add_option_function<std::string>(name, set_path, help)->type_name("PATH");
}

}  // namespace spillway::harness
