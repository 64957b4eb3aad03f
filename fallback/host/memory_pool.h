// The host strategy's bounded memory pool. Blocks are reused across proves, because the page fault
// on the first touch of a page costs more than most kernels do.
#ifndef SPILLWAY_FALLBACK_HOST_MEMORY_POOL_H_
#define SPILLWAY_FALLBACK_HOST_MEMORY_POOL_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <list>
#include <mutex>
#include <utility>

#include "absl/status/statusor.h"
#include "stark/strategy/strategy.h"

namespace spillway {

// Thread-safe. It must outlive its buffers.
class MemoryPool {
 public:
  // Returns the system's available memory in bytes. With overcommit, an allocation beyond that
  // would succeed, and the OOM killer would terminate the process later.
  using AvailableBytesFunction = std::function<uint64_t()>;

  explicit MemoryPool(uint64_t limit, AvailableBytesFunction get_available_bytes = nullptr)
      : limit_(limit), get_available_bytes_(std::move(get_available_bytes)) {}
  MemoryPool(const MemoryPool&) = delete;
  MemoryPool& operator=(const MemoryPool&) = delete;
  ~MemoryPool();

  // Frees idle blocks before it fails with kResourceExhausted.
  absl::StatusOr<Buffer> Allocate(uint64_t bytes);

  // Replaces `old_bytes` by `new_bytes` in the total that shard sources hold outside the pool,
  // which counts toward the limit. Releases the idle memory that no longer fits. If the total alone
  // would exceed the limit, returns kResourceExhausted and changes nothing.
  absl::Status UpdateExternalBytes(uint64_t old_bytes, uint64_t new_bytes);
  // Whether the buffers in use and the external bytes together exceed the limit.
  bool IsOverLimit() const;

  // See Strategy.
  uint64_t Capacity();
  void Trim();

  // The maximum number of bytes that have been in use at once.
  uint64_t peak_bytes() const;

  // The bytes currently in use or idle. Never exceeds the limit.
  uint64_t reserved_bytes() const;

 private:
  struct Block {
    std::byte* data;
    uint64_t bytes;
    bool is_resident = false;  // every page is known to have been touched
  };
  // Blocks move between lists by splicing, so that releasing one allocates nothing.
  using Blocks = std::list<Block>;

  uint64_t GetEffectiveLimit() const { return limit_ - external_bytes_; }
  uint64_t GetUnusedBytes() const;  // below the effective limit
  uint64_t CountUntouchedBytes();
  uint64_t GetAvailableBytes();
  bool MayGrowBy(uint64_t bytes);
  Blocks::iterator FindIdle(uint64_t bytes);
  void CutIdleTo(Blocks::iterator block, uint64_t bytes);
  void CoalesceIdleBlocks(Block& block);
  void ShrinkIdleTo(uint64_t bytes);
  void Release(Blocks::iterator block);

  const uint64_t limit_;
  const AvailableBytesFunction get_available_bytes_;
  mutable std::mutex mutex_;
  Blocks used_;
  Blocks idle_;  // least recently released first
  uint64_t used_bytes_ = 0;
  uint64_t idle_bytes_ = 0;
  uint64_t external_bytes_ = 0;  // at most limit_
  uint64_t peak_bytes_ = 0;
  uint64_t grown_bytes_ = 0;  // since the last available-memory check in MayGrowBy
};

}  // namespace spillway

#endif  // SPILLWAY_FALLBACK_HOST_MEMORY_POOL_H_
