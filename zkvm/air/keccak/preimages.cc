#include "zkvm/air/keccak/preimages.h"

#include <algorithm>
#include <cstdint>

#include "util/parallel.h"
#include "zkvm/air/keccak/lookups.h"

namespace spillway::keccak_air {
namespace {

uint32_t GetStringTag(size_t string_index) { return string_index + 1; }

// Up to `count` records from `first`, which may be past the end.
template <class Record>
std::span<const Record> Slice(std::span<Record> log, size_t first, size_t count) {
  log = log.subspan(std::min(first, log.size()));
  return log.first(std::min(count, log.size()));
}

}  // namespace

PreimageAir::PreimageAir() {
  const SparseLookups lookups(air_);
  const PermutationBuses keccak_f = AddPermutationTable(air_, lookups);
  digests_ = AddSpongeTables(air_, lookups, keccak_f);
}

Statement PreimageAir::Claim(std::span<const Digest> digests) const {
  Statement statement;
  statement.messages.reserve(digests.size());
  for (size_t i = 0; i < digests.size(); ++i) {
    statement.messages.push_back(MakeDigestClaim(digests_, GetStringTag(i), digests[i]));
  }
  return statement;
}

PreimageLog::PreimageLog(std::span<const std::string> strings) : string_count_(strings.size()) {
  std::vector<size_t> first_block;
  first_block.reserve(string_count_);
  for (const std::string& string : strings) {
    first_block.push_back(block_count_);
    block_count_ += CountBlocks(string);
  }
  blocks_ = std::make_unique_for_overwrite<Absorption[]>(block_count_);
  inputs_ = std::make_unique_for_overwrite<TaggedState[]>(block_count_);
  final_states_ = std::make_unique_for_overwrite<TaggedState[]>(string_count_);

  ParallelTasks(string_count_, [&](uint64_t /*worker*/, uint64_t i) {
    const auto record = [&](size_t k, const keccak::State<uint64_t>& before, const Block& block) {
      const uint32_t tag = block.message_bytes < kRateBytes ? GetStringTag(i) : 0;
      blocks_[first_block[i] + k] = {
          .before = before, .block = block, .tag = tag, .chained = k > 0};
      inputs_[first_block[i] + k] = {.state = block.XorInto(before), .tag = tag};
    };
    final_states_[i] = {.state = Absorb(strings[i], record), .tag = GetStringTag(i)};
  });
}

std::vector<Digest> PreimageLog::Digests() const {
  std::vector<Digest> digests;
  digests.reserve(string_count_);
  for (const TaggedState& last : final_states()) digests.push_back(Squeeze(last.state));
  return digests;
}

std::vector<Shard> PreimageLog::Shards(size_t permutations_per_shard) const {
  // Rows interact only through buses, which span shards, so a shard may end inside a string.
  std::vector<Shard> shards;
  for (size_t at = 0; at == 0 || at < block_count_; at += permutations_per_shard) {
    shards.push_back({MakePermutationTrace(Slice(inputs(), at, permutations_per_shard)),
                      MakeAbsorbTrace(Slice(blocks(), at, permutations_per_shard)),
                      MakeSqueezeTrace(Slice(final_states(), at, permutations_per_shard))});
  }
  return shards;
}

}  // namespace spillway::keccak_air
