// Options that trade time, memory and fault tolerance. None of them changes a key or a proof.
#ifndef SPILLWAY_OPTIONS_H_
#define SPILLWAY_OPTIONS_H_

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <stop_token>
#include <string_view>
#include <vector>

#include "spillway/fault.h"
#include "spillway/report.h"
#include "spillway/status.h"

namespace spillway {

enum class StrategyChoice : uint8_t {
  kAuto,       // a GPU if there is one, and the host for any step that it declines
  kGpu,        // a GPU only; fails instead of falling back to the host
  kHost,       // the host only; makes no CUDA calls
  kSimulated,  // kAuto on a simulated device, to test recovery with no GPU
};

// The slowest recovery level that a prove may use when the device declines a step. Each level
// includes those before it.
enum class Rung : uint8_t {
  kResident,  // no recovery: any declined step fails the prove
  kEvict,     // retry, and evict columns to recompute them later
  kSpill,     // also keep columns in host memory, and stream them through the device
  kHost,      // also run steps on the host
};

// A caller-supplied device allocator. Both functions are called on the prover's thread for that
// GPU, and are ordered on `stream`, a cudaStream_t.
struct DeviceAllocator {
  // Returns memory aligned to 256 bytes, or null if allocation fails.
  std::function<void*(uint64_t bytes, void* stream)> allocate;
  std::function<void(void* data, uint64_t bytes, void* stream)> free;
};

struct ProverOptions {
  // Where steps run. With kGpu, a prove fails if no GPU is usable.
  StrategyChoice strategy = StrategyChoice::kAuto;
  // CUDA device indices of the GPUs to use, without duplicates. Empty, the default, selects all.
  // With kSimulated, one simulated device is created for each entry.
  std::vector<int> gpus;
  // The limit in bytes on the prover's memory on each device. By default it uses the free memory,
  // less headroom for CUDA. A prove that needs more evicts, spills or runs steps on the host, as
  // `lowest_rung` allows: it is slower, and gives the same proof.
  std::optional<uint64_t> vram_limit;
  // The limit in bytes on the prover's own host buffers, including ShardSource::host_bytes. With or
  // without it, they never exceed the memory that the machine or its container has free. A prove
  // that cannot fit returns kResourceExhausted.
  std::optional<uint64_t> host_memory_limit;
  // The limit in bytes on page-locked staging memory, over all GPUs. The default is 32 MiB per GPU.
  // With 0, transfers use pageable memory and are slower.
  std::optional<uint64_t> pinned_limit;
  // The default allows every recovery. A higher rung returns an error instead of running slowly.
  Rung lowest_rung = Rung::kHost;
  // A device that makes no progress for this long is abandoned until Prover::Reset, and its step
  // runs elsewhere if `lowest_rung` allows. Raise it on a GPU that other processes time-slice
  // heavily.
  std::chrono::duration<double> watchdog = std::chrono::seconds(10);
  // The maximum number of host threads for one prove. 0, the default, uses every core that is
  // available to the process.
  int threads = 0;
  // The approximate size in cells of a tile, the unit in which columns are extended, transferred
  // and evicted. Smaller tiles lower peak memory and add launches. 0, the default, derives it from
  // the available memory.
  uint64_t tile_cells = 0;
  // A cudaStream_t of the first GPU, which is then the only one used. The prover's kernels follow
  // the caller's work on it. It must outlive the prover. If null, the prover has its own.
  void* cuda_stream = nullptr;
  std::optional<DeviceAllocator> device_allocator;  // if empty, the prover has its own pool
  // Faults to inject, for testing recovery; see spillway/fault.h. None by default.
  std::vector<Fault> faults;
  bool refuse_pinning = false;  // for testing: makes every request to pin memory fail
  // Called with one line for each recovery, and for each GPU that is present but unusable, from any
  // thread that is inside a Prover call. The default writes to standard error, with control
  // characters escaped.
  std::function<void(std::string_view line)> log;
};

// Processes that make one proof together. Each proves the shards whose index is its rank modulo
// `count`, and each returns the whole proof. Ranks whose keys, statements or shard counts differ
// all return kInvalidArgument.
struct Ranks {
  using Bytes = std::vector<uint8_t>;

  uint32_t rank = 0;   // this process's index, below `count`
  uint32_t count = 1;  // the number of processes; above 1, `all_gather` is required
  // Sends `local_bytes` to every rank, and returns what each one sent, by rank. All ranks call it
  // equally often, even if a prove fails.
  std::function<absl::StatusOr<std::vector<Bytes>>(std::span<const uint8_t> local_bytes)>
      all_gather;
};

struct ProveOptions {
  Report* report = nullptr;  // filled in whether or not the prove succeeds
  // Called on the proving thread after each step and each recovery. `steps_in_all` counts the steps
  // of the shards loaded so far, so it can grow.
  std::function<void(const Step& step, int steps_done, int steps_in_all)> on_step;
  std::function<void(const Recovery& recovery)> on_recovery;
  // A stop request (kCancelled) or a passed deadline (kDeadlineExceeded) ends the prove within one
  // step and frees its memory. By default there is neither.
  std::stop_token stop;
  std::optional<std::chrono::steady_clock::time_point> deadline;
  Ranks ranks;
};

}  // namespace spillway

#endif  // SPILLWAY_OPTIONS_H_
