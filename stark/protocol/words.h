// Proofs and keys are sequences of little-endian 64-bit words.
#ifndef SPILLWAY_STARK_PROTOCOL_WORDS_H_
#define SPILLWAY_STARK_PROTOCOL_WORDS_H_

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "spillway/verifier.h"

namespace spillway {

using Words = std::vector<uint64_t>;
using WordSpan = std::span<const uint64_t>;

// The maximum size of a key or statement. Keeps every hashed message within HashWords' limit.
inline constexpr uint64_t kMaxWords = 1 << 30;

void AppendBytes(WordSpan words, std::vector<uint8_t>& bytes);
std::vector<uint8_t> ToBytes(WordSpan words);
absl::StatusOr<Words> FromBytes(std::span<const uint8_t> bytes);
// A view of `bytes` as words, or of `copy` if `bytes` is not aligned.
absl::StatusOr<WordSpan> AsWords(std::span<const uint8_t> bytes, Words& copy);

// Every error is kFailedPrecondition and gives a byte offset from the start of `words`.
class WordReader {
 public:
  explicit WordReader(WordSpan words) : begin_(words.data()), rest_(words) {}

  absl::StatusOr<WordSpan> Take(uint64_t count);
  absl::StatusOr<WordSpan> TakeElements(uint64_t count);  // each below p
  absl::StatusOr<uint64_t> TakeNumber(uint64_t min_value, uint64_t max_value,
                                      const char* field_name);
  absl::Status ExpectEnd() const;

  uint64_t offset() const { return (rest_.data() - begin_) * sizeof(uint64_t); }  // bytes read
  WordSpan rest() const { return rest_; }

 private:
  const uint64_t* begin_;
  WordSpan rest_;
};

// Every format starts with a magic word and a version. In keys and proofs the parameters follow.
struct Format {
  const char* name;
  uint64_t magic;
  uint64_t version;
};
inline constexpr Format kProofFormat = {"proof", 0x666F6F7270'777073, 1};  // "spwproof"
inline constexpr Format kKeyFormat = {"key", 0x79656B762D'777073, 1};      // "spw-vkey"
inline constexpr Format kAirFormat = {"AIR", 0x7269612D2D'777073, 1};      // "spw--air"
inline constexpr uint64_t kHeaderWords = 5;

// The words' bytes in lowercase hexadecimal.
std::string FormatHex(WordSpan words);

// "hash=blake3 blowup=2 security_bits=128"
std::string FormatParameters(const Parameters& parameters);

absl::Status ExpectFormat(const Format& format, WordReader& reader);
std::array<uint64_t, kHeaderWords> Header(const Format& format, const Parameters& parameters);
absl::StatusOr<Parameters> ReadHeader(const Format& format, WordReader& reader);

}  // namespace spillway

#endif  // SPILLWAY_STARK_PROTOCOL_WORDS_H_
