// Allocation, on the C library's heap. These are weak, so a guest may bring a faster allocator.
#include <cstddef>
#include <cstdlib>
#include <new>

namespace {

void* AbortIfNull(void* block) {
  if (block == nullptr) std::abort();
  return block;
}

}  // namespace

[[gnu::weak]] void* operator new(size_t size) {
  return AbortIfNull(std::malloc(size + (size == 0)));
}
[[gnu::weak]] void* operator new[](size_t size) { return operator new(size); }
[[gnu::weak]] void operator delete(void* block) noexcept { std::free(block); }
[[gnu::weak]] void operator delete[](void* block) noexcept { operator delete(block); }
[[gnu::weak]] void operator delete(void* block, size_t) noexcept { operator delete(block); }
[[gnu::weak]] void operator delete[](void* block, size_t) noexcept { operator delete(block); }

#ifdef __riscv
[[gnu::weak]] extern const std::nothrow_t std::nothrow{};
#endif
// A guest that has no memory left traps here too, since it may have replaced the operator above.
[[gnu::weak]] void* operator new(size_t size, const std::nothrow_t&) noexcept {
  return operator new(size);
}

[[gnu::weak]] void* operator new(size_t size, std::align_val_t alignment) {
  const auto unit = static_cast<size_t>(alignment);
  return AbortIfNull(std::aligned_alloc(unit, (size / unit + 1) * unit));
}
[[gnu::weak]] void operator delete(void* block, std::align_val_t) noexcept { std::free(block); }
[[gnu::weak]] void operator delete(void* block, size_t, std::align_val_t alignment) noexcept {
  operator delete(block, alignment);
}
[[gnu::weak]] void* operator new[](size_t size, std::align_val_t alignment) {
  return operator new(size, alignment);
}
[[gnu::weak]] void operator delete[](void* block, std::align_val_t alignment) noexcept {
  operator delete(block, alignment);
}
[[gnu::weak]] void operator delete[](void* block, size_t, std::align_val_t alignment) noexcept {
  operator delete(block, alignment);
}
