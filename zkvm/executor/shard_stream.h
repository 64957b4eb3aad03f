// Feeds a run's shards to the prover. One thread executes the guest a little ahead of it, and while
// that thread cuts one shard, the other cores write the log of the one before.
//
// The prover loads every shard twice. The second time, the logs are written from the cached
// journals. If those were too large to cache, the guest runs again.
#ifndef SPILLWAY_ZKVM_EXECUTOR_SHARD_STREAM_H_
#define SPILLWAY_ZKVM_EXECUTOR_SHARD_STREAM_H_

#include <array>
#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <mutex>
#include <optional>
#include <span>
#include <stop_token>
#include <thread>

#include "absl/status/statusor.h"
#include "spillway/prover.h"
#include "zkvm/air/log.h"
#include "zkvm/air/machine_air.h"
#include "zkvm/executor/executor.h"
#include "zkvm/executor/run.h"
#include "zkvm/executor/shard_cutter.h"
#include "zkvm/isa/program.h"

namespace spillway::machine {

// The journals and logs of a stream. Reusing them across proves avoids page faults.
struct StreamMemory {
  static constexpr size_t kCutCount = 2;
  static constexpr size_t kRingSize = 2;

  std::array<Cut, kCutCount> cuts;
  std::deque<Cut> cached_cuts;
  Log deferred_records;
  std::array<PackedLog, kRingSize> ring;  // ahead of the prover
  PackedLog active_log;
};

class ShardStream : public ShardSource {
 public:
  // Borrows all but `options`. The first call of Load starts the guest.
  ShardStream(const Program& program, const TableShapes& shapes, std::span<const uint8_t> input,
              StreamMemory& memory, RunOptions options);

  absl::StatusOr<std::optional<Shard>> Load(uint64_t index) override;
  const Statement& statement() override { return statement_; }

  uint64_t host_bytes() const override { return host_bytes_; }

  // Valid once Load has returned nullopt.
  const Execution& execution() const { return execution_; }

 private:
  absl::Status StartProducer();
  absl::Status ProduceUntilStopped(const std::stop_token& stop);
  // Each of these two publishes every shard once.
  absl::Status RunGuest(const std::stop_token& stop);
  absl::Status ReplayCachedCuts(const std::stop_token& stop);
  absl::Status AwaitFreeSlot(const std::stop_token& stop);
  // `execution` comes with the last shard of a run.
  void PublishShard(const Cut& cut, const std::optional<Execution>& execution);
  // Stops caching cuts if `cut` would exceed a limit.
  void UpdateCachedBytes(const Cut& cut);
  void CacheCut(const Cut& cut, size_t index);
  PackedLog& GetRingSlot(uint64_t sequence_number) {
    return memory_.ring[sequence_number % memory_.ring.size()];
  }

  const Program& program_;
  const TableShapes& shapes_;
  std::span<const uint8_t> input_;
  StreamMemory& memory_;
  RunOptions options_;
  Statement statement_;
  std::optional<uint64_t> active_shard_index_;
  uint64_t cached_bytes_ = 0;
  bool caches_cuts_ = true;
  uint64_t available_host_bytes_ = UINT64_MAX;  // when the last cut was cached
  std::atomic<uint64_t> host_bytes_ = 0;

  // Sequence numbers count shards over all passes. The ring holds [consumed_count_,
  // produced_count_). These are std types because the producer's waits take a stop_token.
  std::mutex mutex_;
  std::condition_variable_any changed_;
  uint64_t consumed_count_ = 0;
  uint64_t produced_count_ = 0;
  uint64_t requested_count_ = 0;  // the produced_count_ that Load has waited for
  std::optional<uint64_t> shard_count_;
  Execution execution_;
  absl::Status failure_;

  std::jthread producer_;  // last, so that it stops first
};

}  // namespace spillway::machine

#endif  // SPILLWAY_ZKVM_EXECUTOR_SHARD_STREAM_H_
