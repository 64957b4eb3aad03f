#ifndef SPILLWAY_GPU_RUNTIME_CONTEXT_H_
#define SPILLWAY_GPU_RUNTIME_CONTEXT_H_

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "gpu/runtime/cuda_handles.h"
#include "gpu/runtime/memory_pool.h"
#include "lde/domain.h"

namespace spillway::gpu {

// The state that operations on one device share. Only the device thread modifies it.
struct Context {
  // Device memory holding a copy of `bytes`, which need not outlive the call.
  absl::StatusOr<DeviceMemory> Send(std::span<const std::byte> bytes);

  // Returns the device flag that kernels set when they read a cell that is not below p.
  absl::StatusOr<uint32_t*> BadCellFlag();

  // Must be called after each operation. Periodically records an event on the stream, so that a
  // later wait can report the device's progress to the watchdog.
  absl::Status RecordProgressEvent();
  absl::Status Await(const Event& event);
  // Waits for the stream.
  absl::Status SynchronizeStream();
  // SynchronizeStream, then kInvalidArgument if BadCellFlag was set since the last Drain.
  absl::Status Drain();

  std::shared_ptr<CUstream_st> stream;  // may be the caller's stream
  MemoryPool pool;
  uint32_t multiprocessors = 0;
  int capability = 0;  // compute capability, such as 90
  // Keyed by row count and coset shift; see ntt::WriteTwiddle. Cleared when memory runs out.
  std::map<std::pair<PowerOfTwo, uint64_t>, std::shared_ptr<void>> twiddles;
  DeviceMemory bad_cell;
  uint64_t operations = 0;
  std::deque<Event> progress_events;  // not yet known to have completed, oldest first
  std::vector<Event> spare_events;
};

}  // namespace spillway::gpu

#endif  // SPILLWAY_GPU_RUNTIME_CONTEXT_H_
