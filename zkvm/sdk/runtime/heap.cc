// The C library's allocator, in a few instructions a call: picolibc's own searches a list on every
// call. Blocks never split or merge. That spends addresses, which cost nothing until they are used.
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

// NOLINTBEGIN(readability-identifier-naming, performance-no-int-to-ptr)

extern "C" char __heap_start[];
extern "C" char __heap_end[];

namespace {

// A block's size includes a header, just below its address, that holds its class. Sizes go up in
// units to kSmallClasses of them, and then in powers of two.
constexpr size_t kUnit = 16;
constexpr size_t kHeader = sizeof(size_t);
constexpr size_t kSmallClasses = 64;
constexpr size_t kMaxAllocationBytes = size_t{1} << 31;

size_t GetSizeClass(size_t size) {
  const size_t units = (size + kHeader + kUnit - 1) / kUnit;
  return units <= kSmallClasses ? units : kSmallClasses + std::bit_width(units - 1);
}

size_t GetClassSize(size_t size_class) {
  return size_class <= kSmallClasses ? kUnit * size_class : kUnit << (size_class - kSmallClasses);
}

size_t& GetBlockHeader(void* block) { return static_cast<size_t*>(block)[-1]; }

std::array<void*, kSmallClasses + 32> free_lists = {};  // each block opens with the next
char* unused = __heap_start;

void* AllocateNewBlock(size_t size_class, size_t alignment) {
  const uintptr_t block =
      (reinterpret_cast<uintptr_t>(unused) + kHeader + alignment - 1) & -alignment;
  const uintptr_t end = block - kHeader + GetClassSize(size_class);
  if (end > reinterpret_cast<uintptr_t>(__heap_end)) return nullptr;
  unused = reinterpret_cast<char*>(end);
  GetBlockHeader(reinterpret_cast<void*>(block)) = size_class;
  return reinterpret_cast<void*>(block);
}

}  // namespace

extern "C" {

void* malloc(size_t size) {
  if (size > kMaxAllocationBytes) return nullptr;
  void*& list = free_lists[GetSizeClass(size)];
  if (list == nullptr) return AllocateNewBlock(GetSizeClass(size), kUnit);
  return std::exchange(list, *static_cast<void**>(list));
}

void free(void* block) {
  if (block == nullptr) return;
  *static_cast<void**>(block) = std::exchange(free_lists[GetBlockHeader(block)], block);
}

void* aligned_alloc(size_t alignment, size_t size) {
  if (size > kMaxAllocationBytes || alignment > kMaxAllocationBytes ||
      !std::has_single_bit(alignment))
    return nullptr;
  const auto reusable = reinterpret_cast<uintptr_t>(free_lists[GetSizeClass(size)]);
  if (alignment <= kUnit || (reusable != 0 && reusable % alignment == 0)) return malloc(size);
  return AllocateNewBlock(GetSizeClass(size), alignment);
}

void* calloc(size_t count, size_t size) {
  void* const block = __builtin_mul_overflow(count, size, &size) ? nullptr : malloc(size);
  return block == nullptr ? nullptr : std::memset(block, 0, size);
}

void* realloc(void* block, size_t size) {
  if (block == nullptr) return malloc(size);
  const size_t capacity = GetClassSize(GetBlockHeader(block)) - kHeader;
  if (size <= capacity) return block;
  void* const larger = malloc(size);
  if (larger == nullptr) return nullptr;
  std::memcpy(larger, block, capacity);
  free(block);
  return larger;
}

}  // extern "C"

// NOLINTEND(readability-identifier-naming, performance-no-int-to-ptr)
