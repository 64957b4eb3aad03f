#include "harness/workloads/keccak_workload.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "harness/digest.h"
#include "harness/workloads/witness_files.h"
#include "zkvm/air/keccak/preimages.h"

namespace spillway::harness {
namespace {

class KeccakWorkload : public AirWorkload {
 public:
  explicit KeccakWorkload(std::vector<std::string> strings) : strings_(std::move(strings)) {
    for (const std::string& string : strings_) {
      digests_.push_back(keccak_air::Keccak256(string));
      permutation_count_ += keccak_air::CountBlocks(string);
    }
  }

  const Air& air() const override { return air_.air(); }
  Statement statement() const override { return air_.Claim(digests_); }

  absl::StatusOr<Proof> ProveWithKey(const Prover& prover, const ProvingKey& key,
                                     const ProveOptions& options) override {
    const keccak_air::PreimageLog log(strings_);
    return prover.ProveShards(key, log.Shards(), air_.Claim(log.Digests()), options);
  }

  std::string result() const override { return ToHex(keccak_air::Keccak256(digests_)); }
  std::map<std::string, uint64_t> work() const override {
    return {{"permutations", permutation_count_}};
  }
  std::map<std::string, std::string> FingerprintInputs() const override {
    return {{"the witness's digest", result()}};
  }

 private:
  std::vector<std::string> strings_;
  std::vector<Digest> digests_;
  uint64_t permutation_count_ = 0;
  keccak_air::PreimageAir air_;
};

}  // namespace

std::unique_ptr<AirWorkload> MakeKeccakWorkload(std::vector<std::string> strings) {
  return std::make_unique<KeccakWorkload>(std::move(strings));
}

AirWorkloadOrError LoadKeccakWorkload(const std::filesystem::path& input_directory) {
  absl::StatusOr<ethereum::Witness> witness = ReadWitness(input_directory / "witness.json");
  if (!witness.ok()) return witness.status();
  std::vector<std::string> strings = std::move(witness->state);
  std::ranges::move(witness->codes, std::back_inserter(strings));
  std::ranges::move(witness->headers, std::back_inserter(strings));
  return MakeKeccakWorkload(std::move(strings));
}

}  // namespace spillway::harness
