// All that the verifier takes, as one sequence of words: the key's length, the key, the statement
// as docs/formats.md has it, and the proof.
#ifndef SPILLWAY_TESTS_FUZZ_CASE_H_
#define SPILLWAY_TESTS_FUZZ_CASE_H_

#include <cstdint>
#include <span>

#include "absl/status/statusor.h"
#include "spillway/verifier.h"
#include "stark/protocol/key.h"
#include "stark/protocol/words.h"
#include "util/status_macros.h"

namespace spillway::test {

struct Case {
  static absl::StatusOr<Case> Parse(std::span<const uint8_t> bytes) {
    ASSIGN_OR_RETURN(const Words words, FromBytes(bytes.first(bytes.size() / 8 * 8)));
    WordReader reader(words);
    ASSIGN_OR_RETURN(const uint64_t size, reader.TakeNumber(0, UINT32_MAX, "key's length"));
    ASSIGN_OR_RETURN(const WordSpan key_words, reader.Take(size));
    ASSIGN_OR_RETURN(const VerifyingKey parsed, VerifyingKey::Parse(ToBytes(key_words)));
    const AirSpec& air = parsed.data().air;

    Case result = {parsed};
    ASSIGN_OR_RETURN(const WordSpan values, reader.Take(air.publics.size()));
    result.statement.public_values.assign_range(values);
    ASSIGN_OR_RETURN(const uint64_t count, reader.TakeNumber(0, UINT32_MAX, "message count"));
    for (uint64_t i = 0; i < count; ++i) {
      ASSIGN_OR_RETURN(const WordSpan head, reader.Take(2));
      const Bus bus = {static_cast<uint32_t>(head[0])};
      ASSIGN_OR_RETURN(const WordSpan tuple,
                       reader.Take(bus.id < air.buses.size() ? air.buses[bus.id].width : 0));
      result.statement.messages.push_back(
          {bus, {tuple.begin(), tuple.end()}, static_cast<int32_t>(head[1])});
    }
    result.proof = ToBytes(reader.rest());
    return result;
  }

  absl::Status Check(std::span<const uint8_t> bytes) const {
    return Verify(key, statement, bytes, {.min_security_bits = 1});
  }

  VerifyingKey key;
  Statement statement;
  Proof proof;
};

}  // namespace spillway::test

#endif  // SPILLWAY_TESTS_FUZZ_CASE_H_
