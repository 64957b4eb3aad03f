// Collective communication between the processes of a multi-rank prove.

#ifndef SPILLWAY_STARK_PROVER_RANKS_H_
#define SPILLWAY_STARK_PROVER_RANKS_H_

#include <cstdint>
#include <map>
#include <vector>

#include "absl/status/statusor.h"
#include "spillway/options.h"
#include "stark/protocol/key.h"
#include "stark/protocol/words.h"

namespace spillway {

using WordsByShard = std::map<uint32_t, Words>;

absl::Status Validate(const Ranks& ranks);

// Every rank's shards together. If any rank has an error instead, all return an error: a rank's
// own if it has kCallerErrorTag, and otherwise that of the lowest rank that failed. The result has
// kSuspectTag, on every rank, only if all of the errors have it.
absl::StatusOr<WordsByShard> Exchange(const Ranks& ranks,
                                      absl::StatusOr<WordsByShard> local_result);

// Exchange for a status without data.
absl::Status AllGatherStatus(const Ranks& ranks, const absl::Status& local_result);

// Fails on every rank, naming the difference, unless all have the same parameters, key and public
// values, and no two have the same rank.
absl::Status CompareKeys(const Ranks& ranks, const KeyData& key,
                         const std::vector<uint64_t>& public_values);

// Like CompareKeys, for the statement's messages and the shard count, which are known only after
// the shards are loaded. `end_index` is the first of this rank's indices that has no shard.
absl::Status CompareStatements(const Ranks& ranks, const KeyData& key, const Statement& statement,
                               uint64_t end_index);

}  // namespace spillway

#endif  // SPILLWAY_STARK_PROVER_RANKS_H_
