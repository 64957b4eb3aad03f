#include "stark/protocol/words.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "absl/strings/str_format.h"
#include "spillway/field.h"
#include "stark/protocol/security.h"
#include "util/status_macros.h"

namespace spillway {

static_assert(std::endian::native == std::endian::little);

void AppendBytes(WordSpan words, std::vector<uint8_t>& bytes) {
  const auto* first = reinterpret_cast<const uint8_t*>(words.data());
  bytes.insert(bytes.end(), first, first + words.size_bytes());
}

std::vector<uint8_t> ToBytes(WordSpan words) {
  std::vector<uint8_t> bytes;
  AppendBytes(words, bytes);
  return bytes;
}

absl::StatusOr<Words> FromBytes(std::span<const uint8_t> bytes) {
  if (bytes.size() % sizeof(uint64_t) != 0) {
    return absl::FailedPreconditionError(
        absl::StrFormat("size is %d bytes, expected a multiple of 8", bytes.size()));
  }
  Words words(bytes.size() / sizeof(uint64_t));
  std::ranges::copy(bytes, reinterpret_cast<uint8_t*>(words.data()));
  return words;
}

absl::StatusOr<WordSpan> AsWords(std::span<const uint8_t> bytes, Words& copy) {
  if ((reinterpret_cast<uintptr_t>(bytes.data()) | bytes.size()) % sizeof(uint64_t) == 0) {
    return WordSpan(reinterpret_cast<const uint64_t*>(bytes.data()),
                    bytes.size() / sizeof(uint64_t));
  }
  ASSIGN_OR_RETURN(copy, FromBytes(bytes));
  return copy;
}

absl::StatusOr<WordSpan> WordReader::Take(uint64_t count) {
  if (count > rest_.size()) {
    return absl::FailedPreconditionError(absl::StrFormat(
        "truncated at offset %d: expected %d words, got %d", offset(), count, rest_.size()));
  }
  const WordSpan taken = rest_.first(count);
  rest_ = rest_.subspan(count);
  return taken;
}

absl::StatusOr<WordSpan> WordReader::TakeElements(uint64_t count) {
  ASSIGN_OR_RETURN(const WordSpan elements, Take(count));
  const auto invalid =
      std::ranges::find_if(elements, [](uint64_t word) { return word >= kModulus; });
  if (invalid != elements.end()) {
    return absl::FailedPreconditionError(
        absl::StrFormat("field element at offset %d is %d, which is not below p",
                        offset() - (elements.end() - invalid) * sizeof(uint64_t), *invalid));
  }
  return elements;
}

absl::StatusOr<uint64_t> WordReader::TakeNumber(uint64_t min_value, uint64_t max_value,
                                                const char* field_name) {
  ASSIGN_OR_RETURN(const WordSpan word, Take(1));
  if (word[0] < min_value || word[0] > max_value) {
    return absl::FailedPreconditionError(absl::StrFormat("%s at offset %d is %d, expected %d to %d",
                                                         field_name, offset() - sizeof(uint64_t),
                                                         word[0], min_value, max_value));
  }
  return word[0];
}

absl::Status WordReader::ExpectEnd() const {
  if (rest_.empty()) return absl::OkStatus();
  return absl::FailedPreconditionError(
      absl::StrFormat("%d trailing bytes at offset %d", rest_.size_bytes(), offset()));
}

std::array<uint64_t, kHeaderWords> Header(const Format& format, const Parameters& parameters) {
  return {format.magic, format.version, static_cast<uint64_t>(parameters.hash),
          static_cast<uint64_t>(parameters.blowup),
          static_cast<uint64_t>(parameters.security_bits)};
}

std::string FormatHex(WordSpan words) {
  std::string text;
  for (const uint8_t byte : ToBytes(words)) absl::StrAppendFormat(&text, "%02x", byte);
  return text;
}

std::string FormatParameters(const Parameters& parameters) {
  return absl::StrFormat("hash=%s blowup=%d security_bits=%d",
                         parameters.hash == Hash::kBlake3 ? "blake3" : "keccak256",
                         parameters.blowup, parameters.security_bits);
}

absl::Status ExpectFormat(const Format& format, WordReader& reader) {
  const absl::StatusOr<WordSpan> start = reader.Take(2);
  if (!start.ok() || (*start)[0] != format.magic) {
    return absl::FailedPreconditionError(
        absl::StrFormat("not a spillway %s: wrong magic number at offset 0", format.name));
  }
  if ((*start)[1] != format.version) {
    return absl::FailedPreconditionError(absl::StrFormat(
        "unsupported format version %d: this build reads version %d", (*start)[1], format.version));
  }
  return absl::OkStatus();
}

absl::StatusOr<Parameters> ReadHeader(const Format& format, WordReader& reader) {
  RETURN_IF_ERROR(ExpectFormat(format, reader));
  ASSIGN_OR_RETURN(const uint64_t hash, reader.TakeNumber(0, UINT8_MAX, "hash"));
  ASSIGN_OR_RETURN(const uint64_t blowup, reader.TakeNumber(0, INT32_MAX, "blowup"));
  ASSIGN_OR_RETURN(const uint64_t bits, reader.TakeNumber(0, INT32_MAX, "security_bits"));
  const Parameters parameters = {static_cast<Hash>(hash), static_cast<int>(blowup),
                                 static_cast<int>(bits)};
  if (const absl::Status status = Validate(parameters); !status.ok()) {
    return absl::FailedPreconditionError(status.message());
  }
  return parameters;
}

}  // namespace spillway
