// The statement "I know byte strings with these Keccak-256 digests": its AIR and its traces.
#ifndef SPILLWAY_ZKVM_AIR_KECCAK_PREIMAGES_H_
#define SPILLWAY_ZKVM_AIR_KECCAK_PREIMAGES_H_

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "spillway/air.h"
#include "spillway/trace.h"
#include "spillway/verifier.h"
#include "zkvm/air/keccak/keccak256.h"
#include "zkvm/air/keccak/permutation.h"
#include "zkvm/air/keccak/sponge.h"

namespace spillway::keccak_air {

class PreimageAir {
 public:
  PreimageAir();

  const Air& air() const { return air_; }
  Statement Claim(std::span<const Digest> digests) const;

 private:
  Air air_;
  Bus digests_;
};

// The log of hashing some strings, which the row generators expand.
class PreimageLog {
 public:
  // Fixed, since shard boundaries are part of the proof.
  static constexpr size_t kPermutationsPerShard = (1 << 20) / kRowsPerPermutation;

  explicit PreimageLog(std::span<const std::string> strings);

  std::vector<Digest> Digests() const;
  // At least one. They borrow this log.
  std::vector<Shard> Shards(size_t permutations_per_shard = kPermutationsPerShard) const;

  // One of each for every block, in order.
  std::span<Absorption> blocks() const { return {blocks_.get(), block_count_}; }
  std::span<TaggedState> inputs() const { return {inputs_.get(), block_count_}; }
  // One for every string.
  std::span<TaggedState> final_states() const { return {final_states_.get(), string_count_}; }

 private:
  // Not vectors, which would zero tens of megabytes on one thread first.
  size_t block_count_ = 0;
  size_t string_count_;
  std::unique_ptr<Absorption[]> blocks_;
  std::unique_ptr<TaggedState[]> inputs_;
  std::unique_ptr<TaggedState[]> final_states_;
};

}  // namespace spillway::keccak_air

#endif  // SPILLWAY_ZKVM_AIR_KECCAK_PREIMAGES_H_
