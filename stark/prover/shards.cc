#include "stark/prover/shards.h"

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "absl/strings/str_format.h"
#include "stark/prover/channel.h"
#include "stark/prover/plan.h"
#include "stark/prover/proof_assembly.h"
#include "stark/prover/ranks.h"
#include "stark/prover/rounds.h"
#include "util/exceptions.h"
#include "util/status_macros.h"

namespace spillway {
namespace {

class ShardCoordinator {
 public:
  ShardCoordinator(const ProvingData& data, ShardSource& source, const Ranks& ranks,
                   TileStore& store, StepRunner& runner)
      : data_(data),
        key_(data.key()),
        source_(source),
        ranks_(ranks),
        store_(store),
        runner_(runner) {}

  absl::StatusOr<Proof> Prove(Report& report) {
    RETURN_IF_ERROR(AllGatherStatus(ranks_, CatchExceptions([&] { return ReadPublicValues(); })));
    RETURN_IF_ERROR(CompareKeys(ranks_, key_, publics_.public_values));
    ASSIGN_OR_RETURN(committed_,
                     Exchange(ranks_, CatchExceptions([&] { return CommitLocalShards(); })));
    RETURN_IF_ERROR(CompareStatements(ranks_, key_, source_.statement(), end_index_));
    Words preamble;
    const auto finish = [&]() -> absl::StatusOr<WordsByShard> {
      RETURN_IF_ERROR(ValidateAllShards(key_, source_.statement(), committed_, report));
      Channel channel = SendPreamble(key_, source_.statement(), committed_);
      preamble = std::move(channel.sent);
      const BusChallenges bus = channel.transcript.DrawBusChallenges(key_.max_bus_width);
      return ProveLocalShards(bus, channel.transcript);
    };
    ASSIGN_OR_RETURN(WordsByShard finished, Exchange(ranks_, CatchExceptions(finish)));
    return ConcatenateProof(preamble, std::move(finished));
  }

 private:
  absl::Status ReadPublicValues() {
    publics_.public_values = source_.statement().public_values;
    return CheckStatement(key_, publics_);
  }

  // For each of this rank's shards, its encoded instances and then its main roots.
  absl::StatusOr<WordsByShard> CommitLocalShards() {
    WordsByShard local_shards;
    for (uint32_t index = ranks_.rank;; index += ranks_.count) {
      ASSIGN_OR_RETURN(std::optional<ShardPlan> shard, LoadShard(data_, source_, index));
      if (!shard) {
        end_index_ = index;
        return local_shards;
      }
      last_.reset();
      if (shard->tables.empty()) continue;
      Words& words = local_shards[index] = EncodeInstances(shard->Instances());
      ASSIGN_OR_RETURN(last_,
                       ShardProver::Make(data_, publics_, *std::move(shard), store_, runner_));
      last_index_ = index;
      ASSIGN_OR_RETURN(const Commitment roots, last_->CommitMain());
      words.append_range(roots);
    }
  }

  absl::StatusOr<WordsByShard> ProveLocalShards(const BusChallenges& bus,
                                                const Transcript& transcript) {
    WordsByShard local_shards;
    if (const std::unique_ptr<ShardProver> last = std::move(last_)) {
      const uint64_t shard_position =
          std::distance(committed_.begin(), committed_.find(last_index_));
      ASSIGN_OR_RETURN(local_shards[last_index_],
                       last->Finish(bus, transcript.Fork(shard_position)));
    }
    uint64_t next_position = 0;
    for (const auto& [index, words] : committed_) {
      const uint64_t shard_position = next_position++;
      if (index % ranks_.count != ranks_.rank || local_shards.contains(index)) continue;
      ASSIGN_OR_RETURN(std::optional<ShardPlan> shard, LoadShard(data_, source_, index));
      if (!shard ||
          !std::ranges::equal(EncodeInstances(shard->Instances()), GetEncodedInstances(words))) {
        return absl::InvalidArgumentError(
            absl::StrFormat("shard %d had other heights when it was loaded again; "
                            "ShardSource::Load must return the same traces each time",
                            index));
      }
      ASSIGN_OR_RETURN(const std::unique_ptr<ShardProver> prover,
                       ShardProver::Make(data_, publics_, *std::move(shard), store_, runner_));
      ASSIGN_OR_RETURN(local_shards[index], prover->Finish(bus, transcript.Fork(shard_position)));
    }
    return local_shards;
  }

  const ProvingData& data_;
  const KeyData& key_;
  ShardSource& source_;
  const Ranks& ranks_;
  TileStore& store_;
  StepRunner& runner_;
  Statement publics_;
  WordsByShard committed_;             // the commitments of all ranks
  std::unique_ptr<ShardProver> last_;  // null if the shard loaded last was empty
  uint32_t last_index_ = 0;
  uint32_t end_index_ = 0;  // the first of this rank's indices that has no shard
};

}  // namespace

absl::StatusOr<Proof> ProveInShards(const ProvingData& data, ShardSource& source,
                                    const Ranks& ranks, TileStore& store, StepRunner& runner,
                                    Report& report) {
  RETURN_IF_ERROR(Validate(ranks));
  return ShardCoordinator(data, source, ranks, store, runner).Prove(report);
}

}  // namespace spillway
