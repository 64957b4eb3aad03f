// Stream-ordered allocation of all of a strategy's device memory, within a limit, from a private
// CUDA pool or the caller's allocator.
#ifndef SPILLWAY_GPU_RUNTIME_MEMORY_POOL_H_
#define SPILLWAY_GPU_RUNTIME_MEMORY_POOL_H_

#include <atomic>
#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "gpu/runtime/cuda_handles.h"
#include "stark/strategy/device_options.h"

namespace spillway::gpu {

class MemoryPool;

struct ReturnToPool {
  void operator()(void* data) const;

  MemoryPool* pool = nullptr;
  uint64_t bytes = 0;
};

// It may be released as soon as the last work that uses it is on the stream.
using DeviceMemory = std::unique_ptr<void, ReturnToPool>;

// The current device's free memory, less headroom for the modules and stacks of later launches.
absl::StatusOr<uint64_t> UsableBytes();

// Only the const methods may be called off the device thread.
class MemoryPool {
 public:
  absl::Status Open(int device, cudaStream_t stream, const DeviceOptions& options);

  absl::StatusOr<DeviceMemory> Allocate(uint64_t bytes);

  // The bytes in use plus those that could be allocated. Unlike the driver's free-memory count,
  // this includes the pool's idle bytes.
  absl::StatusOr<uint64_t> Capacity();

  absl::Status Trim();

  uint64_t reserved_bytes() const { return reserved_; }
  uint64_t peak_bytes() const { return peak_; }

 private:
  friend ReturnToPool;

  absl::StatusOr<void*> FromOwnPool(uint64_t bytes);
  absl::Status MeasureReserved();
  absl::Status MakeOutOfMemoryError(uint64_t bytes) const;

  Handle<cudaMemPool_t, cudaMemPoolDestroy> pool_;
  std::optional<DeviceAllocator> allocator_;  // if set, used instead of pool_
  int device_ = 0;
  cudaStream_t stream_ = nullptr;
  uint64_t limit_ = 0;
  uint64_t used_ = 0;
  uint64_t capacity_ = 0;
  std::chrono::steady_clock::time_point measured_;  // when capacity_ was last measured
  std::atomic<uint64_t> reserved_ = 0;
  std::atomic<uint64_t> peak_ = 0;
};

}  // namespace spillway::gpu

#endif  // SPILLWAY_GPU_RUNTIME_MEMORY_POOL_H_
