#include "stark/protocol/security.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "absl/strings/str_format.h"

namespace spillway {
namespace {

// Security bits when `bad_challenges` elements of the extension field would let a false proof pass.
double ComputeChallengeBits(double bad_challenges) {
  return kExtensionDegree * std::log2(static_cast<double>(kModulus)) -
         std::log2(std::max(bad_challenges, 1.0));
}

// The relative distance within which a word has one nearest codeword: (1 - rate) / 2.
double GetDecodingRadius(uint64_t blowup) { return (1 - 1 / static_cast<double>(blowup)) / 2; }

double ComputeBitsPerQuery(const Parameters& parameters) {
  return -std::log2(1 - GetDecodingRadius(parameters.blowup));
}

double ComputeShardBits(const KeyData& key, const ShardShape& shard) {
  double bits = kHashBits;
  for (const Instance& instance : shard.instances) {
    const TableLayout& layout = key.layouts[instance.table];
    // Two error terms: constraint batching, and the identity at z (columns may have degree n).
    const auto identity_degree =
        static_cast<double>((layout.parts() + 2) * (instance.rows.value() + 1));
    bits = std::min({bits, ComputeChallengeBits(layout.constraint_count),
                     ComputeChallengeBits(identity_degree)});
  }
  for (const PowerOfTwo rows : shard.heights) {
    bits = std::min(bits, ComputeCombinationBits(rows, key.blowup(),
                                                 2 * shard.ListColumnsAtHeight(rows).size()));
  }
  for (const FriLayer& layer : shard.fri_layers) {  // arity + 1 terms: one for a shorter table
    bits = std::min(
        bits, ComputeCombinationBits(layer.folded_rows(), key.blowup(), layer.arity.value() + 1));
  }
  return bits;
}

}  // namespace

absl::Status Validate(const Parameters& parameters) {
  if (parameters.hash != Hash::kBlake3 && parameters.hash != Hash::kKeccak256) {
    return absl::InvalidArgumentError("the hash must be BLAKE3 or Keccak-256");
  }
  if (parameters.blowup != 2 && parameters.blowup != 4 && parameters.blowup != 8) {
    return absl::InvalidArgumentError(
        absl::StrFormat("the blowup must be 2, 4 or 8, not %d", parameters.blowup));
  }
  if (parameters.security_bits < 1 || parameters.security_bits > kHashBits) {
    return absl::InvalidArgumentError(
        absl::StrFormat("security must be 1 to %d bits, which is all that the hash gives, not %d",
                        kHashBits, parameters.security_bits));
  }
  return absl::OkStatus();
}

int GetGrindingBits(const Parameters& parameters) {
  return std::min(20, parameters.security_bits / 5);
}

int GetQueryCount(const Parameters& parameters) {
  return static_cast<int>(std::ceil((parameters.security_bits - GetGrindingBits(parameters)) /
                                    ComputeBitsPerQuery(parameters)));
}

double ComputeCombinationBits(PowerOfTwo rows, PowerOfTwo blowup, uint64_t term_count) {
  const auto points = static_cast<double>((rows * blowup).value());
  return ComputeChallengeBits((GetDecodingRadius(blowup.value()) * points + 1) *
                              static_cast<double>(term_count - 1));
}

double ComputeSecurityBits(const KeyData& key, const Statement& statement,
                           std::span<const ShardShape> shards) {
  double bits = GetQueryCount(key.parameters) * ComputeBitsPerQuery(key.parameters) +
                GetGrindingBits(key.parameters);
  auto fraction_count = static_cast<double>(statement.messages.size());
  for (const ShardShape& shard : shards) {
    bits = std::min(bits, ComputeShardBits(key, shard));
    for (const Instance& instance : shard.instances) {
      fraction_count += static_cast<double>(instance.rows.value() *
                                            key.air.tables[instance.table].interactions.size());
    }
  }
  // With denominators cleared, the LogUp sum has degree fraction_count * max_bus_width in its
  // challenges. The factor 2 also counts the challenges that make a denominator zero.
  return std::min(
      {bits, ComputeChallengeBits(2 * fraction_count * key.max_bus_width), double{kHashBits}});
}

}  // namespace spillway
