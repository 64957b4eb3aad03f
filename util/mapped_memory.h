#ifndef SPILLWAY_UTIL_MAPPED_MEMORY_H_
#define SPILLWAY_UTIL_MAPPED_MEMORY_H_

#include <cstddef>
#include <utility>

namespace spillway {

// Zeroed memory in huge pages, which becomes resident on first access and grows without copying.
// Throws std::bad_alloc, like a container.
class Mapping {
 public:
  Mapping() = default;
  explicit Mapping(size_t size) { Grow(size); }
  Mapping(Mapping&& other) noexcept { *this = std::move(other); }
  Mapping& operator=(Mapping&& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    return *this;
  }
  ~Mapping();

  // Preserves the contents, but may change data().
  void Grow(size_t size);

  std::byte* data() const { return data_; }
  size_t size() const { return size_; }

 private:
  std::byte* data_ = nullptr;
  size_t size_ = 0;
};

// Zeroed memory of a fixed size, in small pages except where huge ones are requested. One store
// makes a whole page resident, so huge pages suit only the ranges that are densely used.
class SparseMapping {
 public:
  static constexpr size_t kHugePageBytes = 2 << 20;

  explicit SparseMapping(size_t size);

  // `offset` and `size` are multiples of kHugePageBytes.
  void UseHugePages(size_t offset, size_t size);

  std::byte* data() const { return data_; }

 private:
  Mapping mapping_;
  std::byte* data_;  // aligned to a huge page
};

}  // namespace spillway

#endif  // SPILLWAY_UTIL_MAPPED_MEMORY_H_
