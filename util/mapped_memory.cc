#include "util/mapped_memory.h"

#include <linux/mman.h>
#include <sys/mman.h>

#include <cstdint>
#include <new>

namespace spillway {

Mapping::~Mapping() {
  if (data_ != nullptr) munmap(data_, size_);
}

void Mapping::Grow(size_t size) {
  void* const grown = data_ != nullptr ? mremap(data_, size_, size, MREMAP_MAYMOVE)
                                       : mmap(nullptr, size, PROT_READ | PROT_WRITE,
                                              MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (grown == MAP_FAILED) throw std::bad_alloc();
  madvise(grown, size, MADV_HUGEPAGE);
  data_ = static_cast<std::byte*>(grown);
  size_ = size;
}

SparseMapping::SparseMapping(size_t size)
    : mapping_(size + 2 * kHugePageBytes),
      data_(mapping_.data() + -reinterpret_cast<uintptr_t>(mapping_.data()) % kHugePageBytes) {
  madvise(mapping_.data(), mapping_.size(), MADV_NOHUGEPAGE);
}

// Both calls are hints. MADV_COLLAPSE merges the small pages that are already resident.
void SparseMapping::UseHugePages(size_t offset, size_t size) {
  madvise(data_ + offset, size, MADV_HUGEPAGE);
  madvise(data_ + offset, size, MADV_COLLAPSE);
}

}  // namespace spillway
