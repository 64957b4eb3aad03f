// Provable round-by-round security in the unique-decoding regime, as soundcalc counts it.
#ifndef SPILLWAY_STARK_PROTOCOL_SECURITY_H_
#define SPILLWAY_STARK_PROTOCOL_SECURITY_H_

#include <cstdint>
#include <span>

#include "absl/status/status.h"
#include "lde/domain.h"
#include "spillway/verifier.h"
#include "stark/protocol/key.h"
#include "stark/protocol/shape.h"

namespace spillway {

inline constexpr int kHashBits = 128;  // collision resistance of a 256-bit digest

absl::Status Validate(const Parameters& parameters);

int GetGrindingBits(const Parameters& parameters);
int GetQueryCount(const Parameters& parameters);

// Security bits of combining `term_count` words of height `rows` by powers of one challenge. The
// error: the result is close to the code but a word is not. Bounds DEEP batching and each fold.
double ComputeCombinationBits(PowerOfTwo rows, PowerOfTwo blowup, uint64_t term_count);

// The minimum over every error term and shard.
double ComputeSecurityBits(const KeyData& key, const Statement& statement,
                           std::span<const ShardShape> shards);

}  // namespace spillway

#endif  // SPILLWAY_STARK_PROTOCOL_SECURITY_H_
