// Zeroed memory that lasts as long as one validation.
#ifndef SPILLWAY_ETHEREUM_PRIMITIVES_ARENA_H_
#define SPILLWAY_ETHEREUM_PRIMITIVES_ARENA_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>
#include <vector>

#include "ethereum/primitives/platform.h"
#include "ethereum/primitives/reject.h"

namespace spillway::validator {

// Fresh memory is zero in the machine, so a guest pays only for what it touches.
class Arena {
 public:
  Arena() = default;
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena() {
    for (void* chunk : chunks_) Release(chunk);
  }

  // All bytes are zero, and no constructor runs.
  template <class T>
  T* New(size_t count = 1) {
    static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= 8);
    const size_t size = (count * sizeof(T[1]) + 7) / 8 * 8;
    if (size > static_cast<size_t>(end_ - next_)) Grow(size);
    next_ += size;
    return reinterpret_cast<T*>(next_ - size);
  }

 private:
  static constexpr size_t kChunkBytes = size_t{1} << 20;

  [[gnu::noinline]] void Grow(size_t size) {
    size = std::max(size, kChunkBytes);
    next_ = static_cast<uint8_t*>(chunks_.emplace_back(AllocateZeros(size)));
    Require(next_ != nullptr, "the validator ran out of memory");
    end_ = next_ + size;
  }

  uint8_t* next_ = nullptr;
  uint8_t* end_ = nullptr;
  std::vector<void*> chunks_;
};

// A buffer for one use at a time.
class Scratch {
 public:
  explicit Scratch(Arena& arena) : arena_(arena) {}

  // The contents are arbitrary, and the span lasts until the next call.
  std::span<uint8_t> Get(size_t size) {
    if (size >= buffer_.size()) buffer_ = {arena_.New<uint8_t>(2 * size + 8), 2 * size + 8};
    return buffer_.first(size);
  }

 private:
  Arena& arena_;
  std::span<uint8_t> buffer_;
};

}  // namespace spillway::validator

#endif  // SPILLWAY_ETHEREUM_PRIMITIVES_ARENA_H_
