// The part of spillway/ethereum.h that parses, validates and proves.
#include "spillway/ethereum.h"

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "ethereum/prover/pack.h"
#include "ethereum/prover/validator_elf.h"
#include "ethereum/rpc/replies.h"
#include "spillway/zkvm.h"
#include "util/exceptions.h"
#include "util/status_macros.h"
#include "zkvm/released/released_keys.h"

namespace spillway::ethereum {
namespace {

// Calls parse(reply), and starts each error with `name`.
template <class ParseFunction>
auto ParseReply(const char* name, std::string_view reply, uint64_t max_bytes,
                const ParseFunction& parse) -> decltype(parse(reply)) {
  if (reply.size() > max_bytes) {
    return absl::InvalidArgumentError(
        absl::StrCat(name, ": has ", reply.size(), " bytes; the limit is ", max_bytes));
  }
  auto parsed = parse(reply);
  if (parsed.ok()) return parsed;
  return absl::Status(parsed.status().code(), absl::StrCat(name, ": ", parsed.status().message()));
}

// Loads the validator on first use. A failure is an exception, so the next call tries again.
const zkvm::Guest& GetValidatorGuest() {
  static const auto* const guest = new zkvm::Guest(zkvm::Guest::Load(GetValidatorElf()).value());
  return *guest;
}

// The validator logs only the rule that a block breaks, which says more than its exit status.
class RejectionLog {
 public:
  zkvm::GuestOptions Attach(zkvm::GuestOptions options) {
    options.log = [this](std::string_view text) { text_ += text; };
    return options;
  }

  absl::Status Annotate(const absl::Status& status) const {
    if (!absl::IsFailedPrecondition(status) || text_.empty()) return status;
    return absl::FailedPreconditionError(
        absl::StrCat("rejected: ", absl::StripAsciiWhitespace(text_)));
  }

 private:
  std::string text_;
};

Validation MakeValidation(const zkvm::Execution& execution) {
  Validation validation = {.cycles = execution.cycles};
  std::ranges::copy_n(execution.output.begin(), validation.hash.size(), validation.hash.begin());
  return validation;
}

}  // namespace

absl::StatusOr<Block> Block::Parse(std::string_view raw_block, std::string_view witness) {
  return CatchExceptions([&]() -> absl::StatusOr<Block> {
    ASSIGN_OR_RETURN(const std::string rlp,
                     ParseReply("block.rlp", raw_block, kMaxRawBlockBytes, ParseBlock));
    ASSIGN_OR_RETURN(std::vector<uint8_t> input,
                     ParseReply("witness.json", witness, kMaxWitnessBytes,
                                [&](std::string_view text) -> absl::StatusOr<std::vector<uint8_t>> {
                                  ASSIGN_OR_RETURN(const Witness parsed, ParseWitness(text));
                                  return validator::PackInput(rlp, parsed);
                                }));
    return Block(std::move(input));
  });
}

absl::StatusOr<Validation> Validate(const Block& block, const zkvm::ExecuteOptions& options) {
  return CatchExceptions([&]() -> absl::StatusOr<Validation> {
    RejectionLog log;
    zkvm::ExecuteOptions logging_options = options;
    logging_options.guest = log.Attach(options.guest);
    const absl::StatusOr<zkvm::Execution> execution =
        zkvm::Execute(GetValidatorGuest(), block.guest_input(), logging_options);
    if (!execution.ok()) return log.Annotate(execution.status());
    return MakeValidation(*execution);
  });
}

absl::StatusOr<zkvm::GuestKey> Setup(const Prover& prover, const Parameters& parameters) {
  return CatchExceptions([&] { return zkvm::Setup(prover, GetValidatorGuest(), parameters); });
}

absl::StatusOr<BlockProof> Prove(const Prover& prover, const zkvm::GuestKey& key,
                                 const Block& block, const ProveOptions& options,
                                 const zkvm::GuestOptions& guest_options) {
  return CatchExceptions([&]() -> absl::StatusOr<BlockProof> {
    if (&key.guest().data() != &GetValidatorGuest().data()) {
      return absl::InvalidArgumentError("key is another guest's; make it with ethereum::Setup");
    }
    RejectionLog log;
    absl::StatusOr<zkvm::GuestProof> result =
        zkvm::Prove(prover, key, block.guest_input(), options, log.Attach(guest_options));
    if (!result.ok()) return log.Annotate(result.status());
    return BlockProof{std::move(result->proof), MakeValidation(result->execution)};
  });
}

absl::StatusOr<std::vector<VerifyingKey>> DeriveReleasedKeys(const Parameters& parameters) {
  return CatchExceptions([&] { return machine::DeriveReleasedBlockKeys(parameters); });
}

}  // namespace spillway::ethereum
