// The EVM's memory, calldata and return data, all stored in reverse byte order.
//
// The EVM is big-endian and the machine has no byte swap. In reverse order, any 32 bytes are a
// little-endian U256, so MLOAD, MSTORE, CALLDATALOAD and transfers between frames are plain copies.
// Bytes are reversed only for code, hashes, logs and precompiles.
#ifndef SPILLWAY_ETHEREUM_EVM_MEMORY_H_
#define SPILLWAY_ETHEREUM_EVM_MEMORY_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "ethereum/primitives/arena.h"
#include "ethereum/primitives/types.h"

namespace spillway::validator {

// Byte i is at end[-1 - i].
struct Mirrored {
  // Mirrors `bytes` into `buffer`, which is as long.
  static Mirrored FromBytes(Bytes bytes, std::span<uint8_t> buffer) {
    crypto::CopyReversed(buffer.data(), bytes.data(), bytes.size());
    return {buffer.data() + bytes.size(), bytes.size()};
  }

  // The intersection of these bytes with [offset, offset + count).
  Mirrored Clamp(uint64_t offset, uint64_t count) const {
    if (offset >= size) return {};
    return {end - offset, std::min(count, size - offset)};
  }

  // Copies the bytes in forward order to `buffer`, which has the same size.
  Bytes CopyTo(std::span<uint8_t> buffer) const {
    crypto::CopyReversed(buffer.data(), end - size, size);
    return buffer;
  }

  const uint8_t* end;
  size_t size;
};

// Zero bytes are an empty memory. Ranges must lie within size().
class Memory {
 public:
  size_t size() const { return size_; }
  uint8_t* end() const { return end_; }

  // Keeps the buffer for the next frame.
  void Clear() { size_ = 0; }

  // `size` is a larger multiple of 32.
  SPILLWAY_ALWAYS_INLINE void Grow(size_t size, Arena& arena) {
    if (size > capacity_) Reallocate(size, arena);
    for (uint8_t* word = end_ - size; word != end_ - size_; word = crypto::Opaque(word + 32)) {
      Store(word, U256{});
    }
    size_ = size;
  }

  Mirrored Read(uint64_t offset, uint64_t count) const {
    return count == 0 ? Mirrored{} : Mirrored{end_ - offset, count};
  }
  std::span<uint8_t> Span(uint64_t offset, uint64_t count) const {
    return {end_ - offset - count, count};
  }

  // The source may be a part of this memory.
  void Write(uint64_t offset, Mirrored source) const {
    if (source.size == 0) return;
    std::memmove(Span(offset, source.size).data(), source.end - source.size, source.size);
  }
  void Zero(uint64_t offset, uint64_t count) const {
    if (count != 0) std::memset(Span(offset, count).data(), 0, count);
  }

 private:
  [[gnu::noinline]] void Reallocate(size_t size, Arena& arena) {
    const Mirrored old = Read(0, size_);
    capacity_ = std::max<size_t>(2 * size, 1 << 14);
    end_ = arena.New<uint8_t>(capacity_) + capacity_;
    Write(0, old);
  }

  uint8_t* end_;
  size_t size_;
  size_t capacity_;
};

}  // namespace spillway::validator

#endif  // SPILLWAY_ETHEREUM_EVM_MEMORY_H_
