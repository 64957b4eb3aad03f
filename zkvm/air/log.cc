#include "zkvm/air/log.h"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <functional>
#include <ranges>

#include "util/parallel.h"

namespace spillway::machine {

Records& Records::operator=(const Records& other) {
  if (this == &other) return *this;
  Clear();
  Append(other.bytes());
  return *this;
}

void Records::Grow(size_t size) {
  const bool is_borrowed = buffer_.data() != mapping_.data();
  mapping_.Grow(size);
  if (is_borrowed) std::ranges::copy(bytes(), mapping_.data());
  buffer_ = {mapping_.data(), size};
}

void Records::Append(std::span<const std::byte> more) {
  constexpr size_t kTaskBytes = 4 << 20;
  Reserve(more.size());
  std::byte* const to = Extend(more.size());
  tbb::parallel_for(size_t{0}, more.size(), kTaskBytes, [&](size_t at) {
    std::copy_n(&more[at], std::min(kTaskBytes, more.size() - at), to + at);
  });
}

void Records::MoveTail(size_t count, Records& other) {
  other.Append(bytes().last(count));
  size_ -= count;
}

Log& PackedLog::Reset(const ByTable<size_t>& bytes) {
  constexpr size_t kCacheLine = 64;
  const auto padded = [](size_t size) { return RoundUpTo(size, kCacheLine); };
  const size_t total =
      std::ranges::fold_left(bytes | std::views::transform(padded), size_t{0}, std::plus());
  if (total > mapping_.size()) mapping_.Grow(total);
  std::byte* next = mapping_.data();
  for (size_t table = 0; table < kTableCount; next += padded(bytes[table++])) {
    log_[table] = Records({next, bytes[table]});
  }
  return log_;
}

}  // namespace spillway::machine
