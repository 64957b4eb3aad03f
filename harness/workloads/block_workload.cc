#include "harness/workloads/block_workload.h"

#include <filesystem>
#include <memory>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "harness/digest.h"
#include "harness/files.h"
#include "harness/workloads/guest_workload.h"
#include "util/status_macros.h"

namespace spillway::harness {
namespace {

class BlockWorkload : public Workload {
 public:
  BlockWorkload(BlockRequest request, std::optional<ethereum::Block> block,
                zkvm::ExecuteOptions options)
      : request_(std::move(request)),
        block_(std::move(block)),
        options_(std::move(options)),
        validation_{.hash = request_.hash.value_or(ethereum::BlockHash())} {}

  absl::StatusOr<VerifyingKey> Setup(const Prover& prover, const Parameters& parameters) override {
    ASSIGN_OR_RETURN(key_, ethereum::Setup(prover, parameters));
    return key_->verifying_key();
  }
  absl::StatusOr<std::vector<VerifyingKey>> DeriveReleasedKeys(
      const Prover& /*prover*/, const Parameters& parameters) const override {
    return ethereum::DeriveReleasedKeys(parameters);
  }
  Statement statement() const override { return zkvm::MakeStatement(validation_.hash).value(); }
  std::map<std::string, std::string> FingerprintInputs() const override {
    return {{"the digest of the block and witness", ComputeFingerprint(block_->guest_input())}};
  }

  absl::Status Prepare() override { return request_.dry_run ? Run(nullptr) : absl::OkStatus(); }

  absl::Status Run(std::ostream* profile) override {
    zkvm::Profile costs;
    zkvm::ExecuteOptions options = options_;
    if (profile != nullptr) options.profile = &costs;
    const absl::StatusOr<ethereum::Validation> validation = ethereum::Validate(*block_, options);
    if (!validation.ok()) {
      return {validation.status().code(),
              absl::StrCat(*request_.input_directory, ": ", validation.status().message())};
    }
    validation_ = *validation;
    if (profile != nullptr) *profile << costs.Format(kProfiledFunctionCount) << '\n';
    return absl::OkStatus();
  }

  absl::StatusOr<Proof> Prove(const Prover& prover, const ProveOptions& options) override {
    ASSIGN_OR_RETURN(ethereum::BlockProof result,
                     ethereum::Prove(prover, *key_, *block_, options, options_.guest));
    validation_ = result.validation;
    return std::move(result.proof);
  }

  std::string result() const override { return ToHex(validation_.hash); }
  std::map<std::string, uint64_t> work() const override { return {{"cycles", validation_.cycles}}; }

 private:
  BlockRequest request_;
  std::optional<ethereum::Block> block_;
  zkvm::ExecuteOptions options_;
  std::optional<zkvm::GuestKey> key_;
  ethereum::Validation validation_;  // of the last Run or Prove, or else the requested hash
};

absl::StatusOr<ethereum::Block> ReadBlockDirectory(const std::filesystem::path& directory) {
  ASSIGN_OR_RETURN(const std::vector<uint8_t> raw_block,
                   ReadFile(directory / "block.rlp", ethereum::kMaxRawBlockBytes >> 20));
  ASSIGN_OR_RETURN(const std::vector<uint8_t> witness,
                   ReadFile(directory / "witness.json", ethereum::kMaxWitnessBytes >> 20));
  absl::StatusOr<ethereum::Block> block =
      ethereum::Block::Parse(AsStringView(raw_block), AsStringView(witness));
  if (!absl::IsInvalidArgument(block.status())) return block;
  // The message begins with the name of the file.
  return absl::InvalidArgumentError(
      absl::StrCat((directory / "").string(), block.status().message()));
}

}  // namespace

WorkloadOrError LoadBlockWorkload(const BlockRequest& request,
                                  const zkvm::ExecuteOptions& options) {
  std::optional<ethereum::Block> block;
  if (request.input_directory) {
    ASSIGN_OR_RETURN(block, ReadBlockDirectory(*request.input_directory));
  }
  return std::make_unique<BlockWorkload>(request, std::move(block), options);
}

}  // namespace spillway::harness
