#include "harness/workloads/guest_workload.h"

#include <memory>
#include <utility>
#include <vector>

#include "harness/digest.h"
#include "harness/files.h"
#include "util/status_macros.h"

namespace spillway::harness {
namespace {

constexpr uint64_t kMaxElfBytes = uint64_t{256} << 20;

absl::StatusOr<std::vector<uint8_t>> ReadOptionalFile(const std::optional<std::string>& path,
                                                      uint64_t max_bytes) {
  return path ? ReadFile(*path, max_bytes >> 20) : std::vector<uint8_t>();
}

class GuestWorkload : public Workload {
 public:
  GuestWorkload(zkvm::Guest guest, std::vector<uint8_t> input, Statement statement,
                zkvm::ExecuteOptions options)
      : guest_(std::move(guest)),
        input_(std::move(input)),
        statement_(std::move(statement)),
        options_(std::move(options)) {}

  absl::StatusOr<VerifyingKey> Setup(const Prover& prover, const Parameters& parameters) override {
    ASSIGN_OR_RETURN(key_, zkvm::Setup(prover, guest_, parameters));
    return key_->verifying_key();
  }
  absl::StatusOr<std::vector<VerifyingKey>> DeriveReleasedKeys(
      const Prover& prover, const Parameters& parameters) const override {
    return zkvm::DeriveReleasedKeys(prover, guest_, parameters);
  }
  Statement statement() const override { return statement_; }
  std::map<std::string, std::string> FingerprintInputs() const override {
    return {{"the input's digest", ComputeFingerprint(input_)}};
  }

  absl::Status Run(std::ostream* profile) override {
    zkvm::Profile costs;
    zkvm::ExecuteOptions options = options_;
    if (profile != nullptr) options.profile = &costs;
    ASSIGN_OR_RETURN(execution_, zkvm::Execute(guest_, input_, options));
    if (profile != nullptr) *profile << costs.Format(kProfiledFunctionCount) << '\n';
    return absl::OkStatus();
  }

  absl::StatusOr<Proof> Prove(const Prover& prover, const ProveOptions& options) override {
    zkvm::GuestOptions guest_options = options_.guest;
    if (options.ranks.rank != 0) guest_options.log = nullptr;
    ASSIGN_OR_RETURN(zkvm::GuestProof result,
                     zkvm::Prove(prover, *key_, input_, options, guest_options));
    execution_ = std::move(result.execution);
    return std::move(result.proof);
  }

  std::span<const uint8_t> output() const override { return execution_.output; }
  std::string result() const override {
    return execution_.cycles == 0 ? "" : std::to_string(execution_.cycles);
  }
  std::map<std::string, uint64_t> work() const override { return {{"cycles", execution_.cycles}}; }

 private:
  zkvm::Guest guest_;
  std::vector<uint8_t> input_;
  Statement statement_;
  zkvm::ExecuteOptions options_;
  std::optional<zkvm::GuestKey> key_;
  zkvm::Execution execution_;  // of the last Run or Prove
};

}  // namespace

WorkloadOrError LoadElfWorkload(const ElfFiles& files, const zkvm::ExecuteOptions& options) {
  ASSIGN_OR_RETURN(const std::vector<uint8_t> elf, ReadOptionalFile(files.program, kMaxElfBytes));
  absl::StatusOr<zkvm::Guest> guest = zkvm::Guest::Load(elf);
  if (absl::IsInvalidArgument(guest.status())) {
    return FileError(files.program, guest.status().message());
  }
  RETURN_IF_ERROR(guest.status());
  ASSIGN_OR_RETURN(std::vector<uint8_t> input, ReadOptionalFile(files.input, zkvm::kMaxInputBytes));
  ASSIGN_OR_RETURN(Statement statement, LoadElfStatement(files.expected_output));
  return std::make_unique<GuestWorkload>(*std::move(guest), std::move(input), std::move(statement),
                                         options);
}

absl::StatusOr<Statement> LoadElfStatement(const std::optional<std::string>& expected_output_path) {
  ASSIGN_OR_RETURN(const std::vector<uint8_t> output,
                   ReadOptionalFile(expected_output_path, zkvm::kMaxOutputBytes));
  return zkvm::MakeStatement(output);
}

}  // namespace spillway::harness
