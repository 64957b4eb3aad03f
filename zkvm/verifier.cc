// The part of spillway/zkvm.h that is in the verifier library.
#include <cstdint>
#include <span>

#include "absl/strings/str_cat.h"
#include "spillway/zkvm.h"
#include "util/exceptions.h"
#include "util/status_macros.h"
#include "zkvm/isa/output_bus.h"

namespace spillway::zkvm {

absl::StatusOr<Statement> MakeStatement(std::span<const uint8_t> output) {
  return CatchExceptions([&]() -> absl::StatusOr<Statement> {
    if (output.size() > kMaxOutputBytes) {
      return absl::InvalidArgumentError(absl::StrCat(
          "output has ", output.size(), " bytes; a guest writes at most ", kMaxOutputBytes));
    }
    Statement statement;
    statement.messages.reserve(output.size());
    for (uint64_t position = 0; position < output.size(); ++position) {
      statement.messages.push_back({.bus = machine::kPublicOutputBus,
                                    .tuple = {position, output[position]},
                                    .multiplicity = -1});
    }
    return statement;
  });
}

absl::Status Verify(const VerifyingKey& key, std::span<const uint8_t> output,
                    std::span<const uint8_t> proof, const VerifyOptions& options) {
  ASSIGN_OR_RETURN(const Statement statement, MakeStatement(output));
  return spillway::Verify(key, statement, proof, options);
}

}  // namespace spillway::zkvm
