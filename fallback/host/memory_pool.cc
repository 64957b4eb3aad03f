#include "fallback/host/memory_pool.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <mutex>
#include <string>

#include "absl/base/config.h"
#include "absl/status/status.h"
#include "absl/strings/str_format.h"
#include "util/byte_size.h"
#include "util/parallel.h"

namespace spillway {
namespace {

constexpr uint64_t kHugePage = uint64_t{2} << 20;

// Smaller blocks come from malloc, which has its own free lists. Under AddressSanitizer all blocks
// do, so that it detects buffer overflows and use after free.
#ifdef ABSL_HAVE_ADDRESS_SANITIZER
constexpr uint64_t kMinMappedBytes = UINT64_MAX;
#else
constexpr uint64_t kMinMappedBytes = uint64_t{64} << 10;
#endif

// Idle blocks, which may be too small for later requests, are freed when the reserved bytes would
// exceed this multiple of the peak usage.
constexpr uint64_t kMaxReservedPerPeak = 2;

// Exceeds any machine's memory. Smaller sizes can be rounded up without overflow.
constexpr uint64_t kMaxBytes = uint64_t{1} << 56;

// Querying available memory costs as much as touching a few hundred pages, so it is queried once
// per this many bytes of growth.
constexpr uint64_t kBytesPerReading = uint64_t{16} << 20;
// The pool leaves 1/kMarginDivisor of the usable memory, plus kBytesPerReading, for other uses.
constexpr uint64_t kMarginDivisor = 16;

bool IsMapped(uint64_t bytes) { return bytes >= kMinMappedBytes; }

// Returns null if the allocation fails.
void* SystemAllocate(uint64_t bytes) {
  if (!IsMapped(bytes)) {
    void* data = nullptr;
    return posix_memalign(&data, kBufferAlignment, bytes) == 0 ? data : nullptr;
  }
  // Huge pages must be aligned, so map more than is needed and trim both ends.
  const uint64_t length = RoundUpTo(bytes, sysconf(_SC_PAGESIZE));
  const uint64_t slack = bytes >= kHugePage ? kHugePage : 0;
  void* mapping =
      mmap(nullptr, length + slack, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) return nullptr;
  if (slack == 0) return mapping;
  const uint64_t before = (0 - reinterpret_cast<uintptr_t>(mapping)) % kHugePage;
  std::byte* data = static_cast<std::byte*>(mapping) + before;
  if (before > 0) munmap(mapping, before);
  munmap(data + length, slack - before);
  madvise(data, length, MADV_HUGEPAGE);  // best effort: regular pages work too
  return data;
}

void SystemFree(void* data, uint64_t bytes) {
  if (IsMapped(bytes)) {
    munmap(data, bytes);
  } else {
    std::free(data);
  }
}

// `data` is page-aligned. Pages that mincore cannot report on count as not resident.
uint64_t CountNonResidentBytes(std::byte* data, uint64_t bytes) {
  const uint64_t page_bytes = sysconf(_SC_PAGESIZE);
  const uint64_t page_count = CeilDiv(bytes, page_bytes);
  std::array<unsigned char, 16384> flags;
  uint64_t resident_count = 0;
  for (uint64_t first = 0; first < page_count; first += flags.size()) {
    const uint64_t count = std::min<uint64_t>(flags.size(), page_count - first);
    if (mincore(data + first * page_bytes, count * page_bytes, flags.data()) != 0) continue;
    for (uint64_t i = 0; i < count; ++i) resident_count += flags[i] & 1;
  }
  return (page_count - resident_count) * page_bytes;
}

}  // namespace

MemoryPool::~MemoryPool() { ShrinkIdleTo(0); }

absl::StatusOr<Buffer> MemoryPool::Allocate(uint64_t bytes) {
  bytes = std::max<uint64_t>(bytes, 1);
  const std::lock_guard lock(mutex_);
  if (bytes > std::min(GetUnusedBytes(), kMaxBytes)) {
    ShrinkIdleTo(0);
    std::string message =
        absl::StrFormat("needed %s of host memory, with %s of the limit of %s in use",
                        FormatByteSize(bytes), FormatByteSize(used_bytes_), FormatByteSize(limit_));
    if (external_bytes_ > 0) {
      absl::StrAppendFormat(&message, " by the prover and %s by shard sources",
                            FormatByteSize(external_bytes_));
    }
    return absl::ResourceExhaustedError(message);
  }

  auto block = FindIdle(bytes);
  if (block != idle_.end()) {
    CutIdleTo(block, RoundUpTo(bytes, sysconf(_SC_PAGESIZE)));
    idle_bytes_ -= block->bytes;
    used_.splice(used_.end(), idle_, block);
  } else {
    const uint64_t used = used_bytes_ + bytes;
    ShrinkIdleTo(std::min(GetEffectiveLimit(), kMaxReservedPerPeak * std::max(peak_bytes_, used)) -
                 used);
    block = used_.insert(used_.end(), {nullptr, bytes});
    const auto grow = [&] {
      return static_cast<std::byte*>(MayGrowBy(bytes) ? SystemAllocate(bytes) : nullptr);
    };
    block->data = grow();
    if (block->data == nullptr) {
      ShrinkIdleTo(0);
      block->data = grow();
    }
    if (block->data == nullptr) {
      used_.erase(block);
      return absl::ResourceExhaustedError(
          absl::StrFormat("the system cannot spare %s of host memory, with %s in use",
                          FormatByteSize(bytes), FormatByteSize(used_bytes_)));
    }
  }
  used_bytes_ += block->bytes;
  peak_bytes_ = std::max(peak_bytes_, used_bytes_);
  return Buffer(block->data, [this, block](void* /*data*/) { Release(block); });
}

absl::Status MemoryPool::UpdateExternalBytes(uint64_t old_bytes, uint64_t new_bytes) {
  const std::lock_guard lock(mutex_);
  const uint64_t other_bytes = external_bytes_ - old_bytes;
  if (new_bytes > limit_ - other_bytes) {
    std::string message =
        absl::StrFormat("the shard source holds %s of host memory, but host_memory_limit is %s",
                        FormatByteSize(new_bytes), FormatByteSize(limit_));
    if (other_bytes > 0) {
      absl::StrAppendFormat(&message, " and the sources of concurrent proves hold %s",
                            FormatByteSize(other_bytes));
    }
    return absl::ResourceExhaustedError(message);
  }
  external_bytes_ = other_bytes + new_bytes;
  ShrinkIdleTo(GetUnusedBytes());
  return absl::OkStatus();
}

bool MemoryPool::IsOverLimit() const {
  const std::lock_guard lock(mutex_);
  return used_bytes_ > GetEffectiveLimit();
}

uint64_t MemoryPool::GetUnusedBytes() const {
  return GetEffectiveLimit() - std::min(GetEffectiveLimit(), used_bytes_);
}

uint64_t MemoryPool::CountUntouchedBytes() {
  uint64_t total_bytes = 0;
  for (Blocks* const blocks : {&used_, &idle_}) {
    for (Block& block : *blocks) {
      if (block.is_resident || block.data == nullptr || !IsMapped(block.bytes)) continue;
      const uint64_t bytes = CountNonResidentBytes(block.data, block.bytes);
      block.is_resident = bytes == 0;
      total_bytes += bytes;
    }
  }
  return total_bytes;
}

uint64_t MemoryPool::GetAvailableBytes() {
  if (!get_available_bytes_) return kMaxBytes;
  // The kernel commits a page only on its first touch, so get_available_bytes_ still counts the
  // pool's untouched pages as available.
  const uint64_t untouched_bytes = CountUntouchedBytes();
  const uint64_t reading = std::min(get_available_bytes_(), kMaxBytes);
  const uint64_t available = reading - std::min(reading, untouched_bytes);
  const uint64_t margin =
      (available + used_bytes_ + idle_bytes_) / kMarginDivisor + kBytesPerReading;
  return available - std::min(available, margin);
}

bool MemoryPool::MayGrowBy(uint64_t bytes) {
  if (grown_bytes_ + bytes < kBytesPerReading) {
    grown_bytes_ += bytes;
    return true;
  }
  if (bytes > GetAvailableBytes()) return false;
  grown_bytes_ = 0;
  return true;
}

uint64_t MemoryPool::Capacity() {
  const std::lock_guard lock(mutex_);
  return std::min(GetEffectiveLimit(), used_bytes_ + idle_bytes_ + GetAvailableBytes());
}

void MemoryPool::Trim() {
  const std::lock_guard lock(mutex_);
  ShrinkIdleTo(0);
}

uint64_t MemoryPool::peak_bytes() const {
  const std::lock_guard lock(mutex_);
  return peak_bytes_;
}

uint64_t MemoryPool::reserved_bytes() const {
  const std::lock_guard lock(mutex_);
  return used_bytes_ + idle_bytes_;
}

// Best fit. Ties go to the most recently released block, which is the likeliest to be in cache.
MemoryPool::Blocks::iterator MemoryPool::FindIdle(uint64_t bytes) {
  auto best = idle_.end();
  if (!IsMapped(bytes)) return best;
  uint64_t best_bytes = kMaxBytes;
  for (auto block = idle_.begin(); block != idle_.end(); ++block) {
    if (block->bytes < bytes || block->bytes > best_bytes) continue;
    best = block;
    best_bytes = block->bytes;
  }
  return best;
}

// Shrinks `block` to `bytes` if the remainder is large enough to be a separate idle block.
void MemoryPool::CutIdleTo(Blocks::iterator block, uint64_t bytes) {
  if (block->bytes <= bytes || !IsMapped(block->bytes - bytes)) return;
  idle_.insert(block, {block->data + bytes, block->bytes - bytes, block->is_resident});
  block->bytes = bytes;
}

void MemoryPool::CoalesceIdleBlocks(Block& block) {
  idle_.remove_if([&block](const Block& other) {
    if (other.data + other.bytes != block.data && block.data + block.bytes != other.data) {
      return false;
    }
    block = {std::min(block.data, other.data), block.bytes + other.bytes,
             block.is_resident && other.is_resident};
    return true;
  });
}

void MemoryPool::ShrinkIdleTo(uint64_t bytes) {
  for (; idle_bytes_ > bytes; idle_.pop_front()) {
    SystemFree(idle_.front().data, idle_.front().bytes);
    idle_bytes_ -= idle_.front().bytes;
  }
}

void MemoryPool::Release(Blocks::iterator block) {
  const std::lock_guard lock(mutex_);
  used_bytes_ -= block->bytes;
  if (IsMapped(block->bytes)) {
    idle_bytes_ += block->bytes;
    CoalesceIdleBlocks(*block);
    idle_.splice(idle_.end(), used_, block);
    ShrinkIdleTo(GetUnusedBytes());  // the external bytes may have grown since the allocation
  } else {
    SystemFree(block->data, block->bytes);
    used_.erase(block);
  }
}

}  // namespace spillway
