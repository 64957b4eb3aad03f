// Proves an AIR from its traces. Steps run on a GPU if there is one and fall back to the host, and
// the proof's bytes are the same in both cases. Besides the status codes in verifier.h, a prove may
// return:
//   kCancelled, kDeadlineExceeded   ProveOptions::stop was requested, or the deadline passed
//   kDataLoss                       a lost or hung device held the only copy of a trace
// An error from the caller's ShardSource, Trace::Rebuild or all_gather is returned to the caller
// unchanged.
#ifndef SPILLWAY_PROVER_H_
#define SPILLWAY_PROVER_H_

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "spillway/air.h"
#include "spillway/options.h"
#include "spillway/report.h"
#include "spillway/status.h"
#include "spillway/trace.h"
#include "spillway/verifier.h"

namespace spillway {

// Supplies a large statement's shards one at a time, so that they need not all be in memory.
class ShardSource {
 public:
  virtual ~ShardSource() = default;

  // Returns shard `index`, or nullopt past the last shard. The memory that it borrows must stay
  // valid until Load next returns a shard. A prove loads its rank's shards in increasing order
  // twice, to commit to them and to finish them. It loads other shards only to diagnose or redo a
  // failed proof. A shard must be identical every time that it is loaded.
  virtual absl::StatusOr<std::optional<Shard>> Load(uint64_t index) = 0;

  // The public values are read before the first shard is loaded, and the messages only after Load
  // has returned nullopt.
  virtual const Statement& statement() = 0;

  // The bytes of host memory that the source holds. They are read after each Load, and count toward
  // the prover's host_memory_limit until the prove ends.
  virtual uint64_t host_bytes() const { return 0; }
};

enum class HealthState : uint8_t {
  kHealthy,
  kNeedsReset,    // a device hung, and is out of service until Prover::Reset
  kNeedsRestart,  // a device cannot be opened again by this process
  // A device could not be opened, for example because it is full or another process has exclusive
  // use of it. Later proves retry with exponential backoff. Less severe than the two states above.
  kQuarantined,
};

struct Health {
  HealthState state = HealthState::kHealthy;  // the most severe state of any device
  int devices_in_service = 0;
  std::string detail;  // the cause, for each device that is out of service
};

// Totals over the prover's lifetime, followed by its current usage.
struct Counters {
  uint64_t proves_finished = 0;
  uint64_t proves_failed = 0;
  uint64_t proves_cancelled = 0;  // includes exceeded deadlines
  uint64_t device_steps = 0;
  uint64_t host_steps = 0;
  std::array<uint64_t, kActions.size()> recoveries = {};  // by Action
  uint64_t faults_fired = 0;
  uint64_t proves_running = 0;
  uint64_t device_bytes = 0;  // in use, or cached for the next prove
  uint64_t host_bytes = 0;    // in use, or cached for the next prove
  uint64_t pinned_bytes = 0;
};

struct ProvingData;
struct Resources;

// A verifying key, the preprocessed columns and the constraints' programs. Immutable, cheap to
// copy, and usable with any Prover.
class ProvingKey {
 public:
  explicit ProvingKey(std::shared_ptr<const ProvingData> data) : data_(std::move(data)) {}

  const VerifyingKey& verifying_key() const;
  const ProvingData& data() const { return *data_; }  // for the library's use

 private:
  std::shared_ptr<const ProvingData> data_;
};

// Keep one for the life of the process: it holds the devices and reuses its buffers. Any number of
// threads may call it at once. In a forked child, an inherited Prover returns kInvalidArgument and
// can be destroyed safely.
class Prover {
 public:
  explicit Prover(ProverOptions options = {});
  explicit Prover(std::unique_ptr<Resources> resources);  // for the library's use
  Prover(Prover&&) noexcept;
  Prover& operator=(Prover&&) noexcept;
  ~Prover();

  // Validates the AIR, and commits to its preprocessed columns. It spends at most a few seconds
  // compiling constraints for the GPU; see FinishCompiling.
  absl::StatusOr<ProvingKey> Setup(const Air& air, const Parameters& parameters = {}) const;

  // Every proof is verified before it is returned. If the traces do not satisfy the AIR, the error
  // names the table, the constraint or bus, and the row.
  absl::StatusOr<Proof> Prove(const ProvingKey& key, const Shard& traces,
                              const Statement& statement, const ProveOptions& options = {}) const;

  // Proves a long statement in shards, with memory for one at a time. Buses balance over all of
  // them together. A table that does not allow splitting may have rows in one shard only.
  absl::StatusOr<Proof> ProveShards(const ProvingKey& key, std::span<const Shard> shards,
                                    const Statement& statement,
                                    const ProveOptions& options = {}) const;

  absl::StatusOr<Proof> ProveShards(const ProvingKey& key, ShardSource& source,
                                    const ProveOptions& options = {}) const;

  // A GPU interprets constraints until their kernels have been compiled in the background. This
  // waits for the kernels of all proves so far, so that the next prove runs at full speed. Kernels
  // are cached on disk, and later processes reuse them.
  absl::Status FinishCompiling() const;

  // Copies a host trace to this prover's first device. The result owns that copy, and keeps
  // borrowing the original as its host copy.
  absl::StatusOr<Trace> CopyToDevice(const Trace& trace) const;

  // Frees the device and host memory that no prove is using.
  void ReleaseIdleMemory() const;

  // Reopens each device that is out of service. If one still fails, health() also reports it.
  absl::Status Reset() const;

  const ProverOptions& options() const;  // with the defaults filled in
  Health health() const;
  Counters counters() const;

 private:
  std::unique_ptr<Resources> resources_;
};

// The bytes that this process can still allocate without swapping or exceeding its container's
// limit.
uint64_t AvailableHostBytes();

struct DeviceInfo {
  int index = 0;
  std::string name;
  uint64_t total_bytes = 0;
  uint64_t usable_bytes = 0;  // free memory minus the headroom for CUDA
  absl::Status status;        // why the GPU is unusable, or OK
};

// The number of GPUs visible to CUDA (at least 1), or why there is none. Creates no CUDA context.
absl::StatusOr<int> CountDevices();

// Lists the GPUs visible to CUDA, or returns why there is none. It creates a temporary CUDA context
// on each GPU where this process has none, so it is much slower than CountDevices.
absl::StatusOr<std::vector<DeviceInfo>> ListDevices();

}  // namespace spillway

#endif  // SPILLWAY_PROVER_H_
