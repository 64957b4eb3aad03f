#include "zkvm/executor/shard_stream.h"

#include <oneapi/tbb/task_group.h>

#include <algorithm>
#include <numeric>
#include <system_error>
#include <utility>

#include "absl/strings/str_cat.h"
#include "util/exceptions.h"
#include "util/status_macros.h"
#include "util/thread_pool.h"

namespace spillway::machine {
namespace {

// Estimates the size of a StreamMemory without its cached cuts. Buffers never shrink.
class BufferEstimate {
 public:
  // Returns the bytes, once the log of `cut` has been written.
  uint64_t Add(const Cut& cut) {
    for (size_t table = 0; table < kTableCount; ++table) {
      deferred_bytes_[table] += cut.journal.GetLogSize(table) - cut.taken_bytes[table];
      max_deferred_bytes_[table] = std::max(max_deferred_bytes_[table], deferred_bytes_[table]);
    }
    max_journal_bytes_ = std::max(max_journal_bytes_, cut.journal.GetSizeInBytes());
    max_log_bytes_ = std::max(max_log_bytes_, Sum(cut.GetLogCapacities()));
    ++cut_count_;
    return std::min(cut_count_, StreamMemory::kCutCount) * max_journal_bytes_ +
           std::min(cut_count_, StreamMemory::kRingSize + 1) * max_log_bytes_ +
           Sum(max_deferred_bytes_);
  }

 private:
  static size_t Sum(const ByTable<size_t>& bytes) {
    return std::reduce(bytes.begin(), bytes.end());
  }

  ByTable<size_t> deferred_bytes_ = {};
  ByTable<size_t> max_deferred_bytes_ = {};
  size_t max_journal_bytes_ = 0;
  size_t max_log_bytes_ = 0;
  size_t cut_count_ = 0;
};

}  // namespace

ShardStream::ShardStream(const Program& program, const TableShapes& shapes,
                         std::span<const uint8_t> input, StreamMemory& memory, RunOptions options)
    : program_(program),
      shapes_(shapes),
      input_(input),
      memory_(memory),
      options_(std::move(options)) {}

absl::StatusOr<std::optional<Shard>> ShardStream::Load(uint64_t index) {
  if (!producer_.joinable()) RETURN_IF_ERROR(StartProducer());
  std::unique_lock lock(mutex_);
  while (active_shard_index_ != index) {
    const auto is_past_end = [&] { return shard_count_.has_value() && index >= *shard_count_; };
    if (!is_past_end()) requested_count_ = consumed_count_ + 1;
    changed_.notify_all();
    changed_.wait(
        lock, [&] { return !failure_.ok() || is_past_end() || consumed_count_ < produced_count_; });
    if (!failure_.ok()) return failure_;
    if (is_past_end()) {
      statement_ = zkvm::MakeStatement(execution_.output).value();
      return std::nullopt;
    }
    if (consumed_count_ % shard_count_.value_or(produced_count_) == index) {
      std::swap(memory_.active_log, GetRingSlot(consumed_count_));
      active_shard_index_ = index;
    }
    ++consumed_count_;
    changed_.notify_all();
  }
  return MakeTraces(memory_.active_log.log(), shapes_);
}

absl::Status ShardStream::StartProducer() {
  try {
    producer_ = std::jthread([this, thread_limit = GetThreadLimit()](const std::stop_token& stop) {
      const ScopedThreadLimit limit(thread_limit);
      const absl::Status status = CatchExceptions([&] {
        absl::Status result;
        RunOnThreadPool([&] { result = ProduceUntilStopped(stop); });
        return result;
      });
      const std::lock_guard lock(mutex_);
      failure_ = status;
      changed_.notify_all();
    });
  } catch (const std::system_error& error) {
    return absl::ResourceExhaustedError(
        absl::StrCat("cannot start the thread that executes the guest: ", error.what()));
  }
  return absl::OkStatus();
}

absl::Status ShardStream::ProduceUntilStopped(const std::stop_token& stop) {
  RETURN_IF_ERROR(RunGuest(stop));
  while (true) {
    // The prover caches its last shard, and needs a third pass only to retry a proof.
    std::unique_lock lock(mutex_);
    const bool needs_second_pass = produced_count_ == shard_count_ && produced_count_ > 1;
    changed_.wait(lock, stop,
                  [&] { return needs_second_pass || requested_count_ > produced_count_; });
    lock.unlock();
    if (stop.stop_requested()) return absl::OkStatus();
    RETURN_IF_ERROR(caches_cuts_ ? ReplayCachedCuts(stop) : RunGuest(stop));
  }
}

absl::Status ShardStream::RunGuest(const std::stop_token& stop) {
  Executor executor(program_, input_, options_);
  options_.guest_log = nullptr;  // a second run must not repeat the log
  ShardCutter cutter(executor, shapes_, options_.epoch_log);
  memory_.deferred_records.Clear();
  BufferEstimate buffers;
  tbb::task_group publishing;
  for (size_t index = 0; !cutter.done(); ++index) {
    Cut& cut = memory_.cuts[index % memory_.cuts.size()];
    absl::Status status = cutter.Next(cut, stop);
    publishing.wait();
    if (status.ok()) status = AwaitFreeSlot(stop);
    if (!status.ok()) return status;
    const uint64_t working_bytes = executor.resident_bytes() + buffers.Add(cut);
    UpdateCachedBytes(cut);
    host_bytes_ = working_bytes + cached_bytes_;
    RETURN_IF_ERROR(CheckMemoryLimit(host_bytes_, options_.memory_limit));
    std::optional<Execution> execution;
    if (cutter.done()) execution = {executor.cycles(), executor.output()};
    publishing.run([this, &cut, index, execution] {
      PublishShard(cut, execution);
      if (caches_cuts_) CacheCut(cut, index);
    });
  }
  publishing.wait();
  return absl::OkStatus();
}

// A complete run leaves `deferred_records` empty, so this pass starts in the same state.
absl::Status ShardStream::ReplayCachedCuts(const std::stop_token& stop) {
  for (size_t index = 0; index < shard_count_; ++index) {
    RETURN_IF_ERROR(AwaitFreeSlot(stop));
    PublishShard(memory_.cached_cuts[index], std::nullopt);
  }
  return absl::OkStatus();
}

absl::Status ShardStream::AwaitFreeSlot(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, stop,
                [&] { return produced_count_ - consumed_count_ < memory_.ring.size(); });
  return stop.stop_requested() ? absl::CancelledError("guest execution was cancelled")
                               : absl::OkStatus();
}

void ShardStream::PublishShard(const Cut& cut, const std::optional<Execution>& execution) {
  cut.WriteLog(program_, memory_.deferred_records, GetRingSlot(produced_count_));
  // An exception on the executor's thread cancels this task, and with it the rest of the log.
  if (tbb::is_current_task_group_canceling()) return;
  const std::lock_guard lock(mutex_);
  ++produced_count_;
  if (execution.has_value() && !shard_count_.has_value()) {
    shard_count_ = produced_count_;
    execution_ = *execution;
  }
  changed_.notify_all();
}

void ShardStream::UpdateCachedBytes(const Cut& cut) {
  if (!caches_cuts_) return;
  cached_bytes_ += cut.journal.GetSizeInBytes();
  caches_cuts_ = cached_bytes_ <= std::min({options_.max_cached_journal_bytes,
                                            options_.memory_limit / 8, available_host_bytes_ / 2});
  if (caches_cuts_) return;
  memory_.cached_cuts.clear();
  cached_bytes_ = 0;
}

// Copies `cut`, so that the page faults of new memory occur off the executor's thread.
void ShardStream::CacheCut(const Cut& cut, size_t index) {
  available_host_bytes_ = AvailableHostBytes();
  if (index == memory_.cached_cuts.size()) memory_.cached_cuts.emplace_back();
  memory_.cached_cuts[index] = cut;
}

}  // namespace spillway::machine
