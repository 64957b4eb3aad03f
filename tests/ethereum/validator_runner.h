// Runs the validator natively or as a guest. A result is the output in hex, or the rejection's
// cause.
#ifndef SPILLWAY_TESTS_ETHEREUM_VALIDATOR_RUNNER_H_
#define SPILLWAY_TESTS_ETHEREUM_VALIDATOR_RUNNER_H_

#include <string>
#include <string_view>

#include "absl/strings/ascii.h"
#include "ethereum/block/native.h"
#include "harness/files.h"
#include "tests/zkvm/crypto/hex.h"
#include "zkvm/executor/run.h"
#include "zkvm/isa/program.h"

namespace spillway::validator {

inline std::string RunNativeValidator(const Chain& chain, Bytes input) {
  const absl::StatusOr<Hash> hash = ValidateNatively(chain, input);
  return hash.ok() ? Hex(hash->bytes()) : std::string(hash.status().message());
}

class Guest {
 public:
  explicit Guest(const std::string& name)
      : program_(machine::Program::FromElf(
                     harness::ReadFile(SPILLWAY_GUESTS "/" + name + ".elf", 16).value())
                     .value()) {}

  std::string GetValidationResult(Bytes input, uint64_t max_cycles = machine::kMaxCycles) const {
    std::string log;
    const absl::StatusOr<machine::Execution> outcome = machine::Run(
        program_, input,
        {.max_cycles = max_cycles, .guest_log = [&](std::string_view text) { log += text; }});
    if (outcome.ok()) return Hex(outcome->output);
    return std::string(log.empty() ? outcome.status().message() : absl::StripAsciiWhitespace(log));
  }

  // Of a run that must succeed within `max_cycles`.
  absl::StatusOr<uint64_t> CountCycles(Bytes input, uint64_t max_cycles) const {
    const absl::StatusOr<machine::Execution> outcome =
        machine::Run(program_, input, {.max_cycles = max_cycles});
    if (!outcome.ok()) return outcome.status();
    return outcome->cycles;
  }

 private:
  machine::Program program_;
};

}  // namespace spillway::validator

#endif  // SPILLWAY_TESTS_ETHEREUM_VALIDATOR_RUNNER_H_
