#include "gpu/runtime/memory_pool.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <limits>
#include <utility>

#include "absl/strings/str_cat.h"
#include "util/byte_size.h"
#include "util/parallel.h"
#include "util/status_macros.h"

namespace spillway::gpu {
namespace {

using Clock = std::chrono::steady_clock;

// During eviction an allocation fails once per tile, and querying the driver each time is slow.
constexpr auto kCapacityCacheTime = std::chrono::milliseconds(20);
constexpr uint64_t kRemappedShare = 24;
constexpr uint64_t kHeadroom = uint64_t{96} << 20;
constexpr uint64_t kPoolGrain = uint64_t{32} << 20;  // the driver grows a pool by this much
constexpr uint64_t kUnlimited = std::numeric_limits<uint64_t>::max();

// A tile's size is slightly above a power of two. With only the driver's alignment, the memory
// freed by evicting an LDE would be slightly too small for two trace tiles.
uint64_t RoundedSize(uint64_t bytes) {
  constexpr int kSignificantBits = 9;
  return RoundUpTo(bytes, std::max<uint64_t>(std::bit_floor(bytes) >> (kSignificantBits - 1), 1));
}

// For devices without memory pools, such as some virtual GPUs. Freeing waits for the stream.
DeviceAllocator MakeSynchronousAllocator() {
  const auto allocate = [](uint64_t bytes, void* /*stream*/) -> void* {
    void* data = nullptr;
    if (bytes > UsableBytes().value_or(0)) return nullptr;
    return Check(cudaMalloc(&data, bytes), "allocating").ok() ? data : nullptr;
  };
  const auto free = [](void* data, uint64_t /*bytes*/, void* stream) {
    // See Releaser.
    Check(cudaStreamSynchronize(static_cast<cudaStream_t>(stream)), "freeing").IgnoreError();
    Check(cudaFree(data), "freeing").IgnoreError();
  };
  return {allocate, free};
}

}  // namespace

void ReturnToPool::operator()(void* data) const {
  pool->used_ -= bytes;
  if (pool->allocator_) {
    pool->allocator_->free(data, bytes, pool->stream_);
    pool->reserved_ = pool->used_;
  } else {
    Check(cudaFreeAsync(data, pool->stream_), "freeing").IgnoreError();  // see Releaser
  }
}

absl::StatusOr<uint64_t> UsableBytes() {
  size_t free = 0;
  size_t total = 0;
  RETURN_IF_ERROR(Check(cudaMemGetInfo(&free, &total), "measuring free memory"));
  return free - std::min(free, kHeadroom);
}

absl::Status MemoryPool::Open(int device, cudaStream_t stream, const DeviceOptions& options) {
  device_ = device;
  stream_ = stream;
  limit_ = options.memory_limit.value_or(kUnlimited);
  allocator_ = options.allocator;
  if (allocator_) return absl::OkStatus();

  int supports_pools = 0;
  RETURN_IF_ERROR(
      Check(cudaDeviceGetAttribute(&supports_pools, cudaDevAttrMemoryPoolsSupported, device),
            "querying memory pool support"));
  if (supports_pools == 0 || !options.uses_memory_pool) {
    allocator_ = MakeSynchronousAllocator();
    return absl::OkStatus();
  }

  cudaMemPoolProps properties = {};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location = {cudaMemLocationTypeDevice, device};
  size_t free = 0;
  size_t total = 0;
  RETURN_IF_ERROR(Check(cudaMemGetInfo(&free, &total), "measuring free memory"));
  if (limit_ < total) {
    limit_ -= limit_ % kPoolGrain;
    properties.maxSize = std::max(limit_, kPoolGrain);  // zero would mean unlimited
  }
  cudaMemPool_t pool = nullptr;
  RETURN_IF_ERROR(Check(cudaMemPoolCreate(&pool, &properties), "creating a memory pool"));
  pool_.reset(pool);
  uint64_t keep = kUnlimited;  // remapping released memory would cost more than most steps
  return Check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep),
               "configuring a memory pool");
}

absl::StatusOr<DeviceMemory> MemoryPool::Allocate(uint64_t bytes) {
  bytes = std::max<uint64_t>(bytes, 1);
  if (!allocator_ && bytes < limit_ / 2) bytes = RoundedSize(bytes);
  if (bytes > limit_ - used_) return MakeOutOfMemoryError(bytes);
  ASSIGN_OR_RETURN(void* const data,
                   allocator_ ? allocator_->allocate(bytes, stream_) : FromOwnPool(bytes));
  if (data == nullptr) return MakeOutOfMemoryError(bytes);
  used_ += bytes;
  peak_ = std::max<uint64_t>(peak_, used_);
  DeviceMemory memory(data, {this, bytes});
  RETURN_IF_ERROR(MeasureReserved());
  return memory;
}

// Null if out of memory.
absl::StatusOr<void*> MemoryPool::FromOwnPool(uint64_t bytes) {
  if (used_ + bytes > reserved_) {  // the pool must grow, and must leave the headroom
    const bool known_full =
        used_ + bytes > capacity_ && Clock::now() - measured_ < kCapacityCacheTime;
    if (!known_full) RETURN_IF_ERROR(Capacity().status());
    if (used_ + bytes > capacity_) return nullptr;
  }
  void* data = nullptr;
  const auto allocate = [&] {
    return Check(cudaMallocFromPoolAsync(&data, bytes, pool_.get(), stream_), "allocating");
  };
  absl::Status status = allocate();
  // Once pending frees complete, the driver can remap scattered idle pages into one block. That
  // stalls the stream, so for a tile-sized block it is faster to evict another tile.
  if (absl::IsResourceExhausted(status) && bytes > capacity_ / kRemappedShare) {
    RETURN_IF_ERROR(Check(cudaStreamSynchronize(stream_), "waiting for memory"));
    status = allocate();
  }
  if (absl::IsResourceExhausted(status)) return nullptr;
  RETURN_IF_ERROR(status);
  return data;
}

absl::Status MemoryPool::MeasureReserved() {
  uint64_t reserved = used_;
  if (!allocator_) {
    RETURN_IF_ERROR(
        Check(cudaMemPoolGetAttribute(pool_.get(), cudaMemPoolAttrReservedMemCurrent, &reserved),
              "measuring a memory pool"));
  }
  reserved_ = std::max(reserved, used_);
  return absl::OkStatus();
}

absl::StatusOr<uint64_t> MemoryPool::Capacity() {
  RETURN_IF_ERROR(MeasureReserved());
  ASSIGN_OR_RETURN(const uint64_t usable, UsableBytes());
  measured_ = Clock::now();
  return capacity_ = std::min(limit_, usable + reserved_);
}

absl::Status MemoryPool::Trim() {
  if (allocator_) return absl::OkStatus();
  // The driver releases only memory whose free is known, by a synchronization, to have completed.
  RETURN_IF_ERROR(Check(cudaStreamSynchronize(stream_), "waiting for memory"));
  RETURN_IF_ERROR(Check(cudaMemPoolTrimTo(pool_.get(), 0), "giving back memory"));
  return MeasureReserved();
}

absl::Status MemoryPool::MakeOutOfMemoryError(uint64_t bytes) const {
  return absl::ResourceExhaustedError(
      absl::StrCat("needed ", FormatByteSize(bytes), " on GPU ", device_, ", ",
                   FormatByteSize(capacity_ - std::min(capacity_, used_)), " free"));
}

}  // namespace spillway::gpu
