// The C library's memory functions, a word at a time. A load that straddles two words costs twice
// as much to prove as an aligned one, and a loop over bytes eight times as much.
#include <cstddef>
#include <cstdint>

namespace {

struct [[gnu::packed, gnu::may_alias]] Unaligned {
  uint64_t word;
};

uint64_t Load(const uint8_t* from) { return reinterpret_cast<const Unaligned*>(from)->word; }
void Store(uint8_t* to, uint64_t word) { reinterpret_cast<Unaligned*>(to)->word = word; }

// Fills `size` bytes, at least 8, with word_at(offset): both ends as they lie, the rest aligned.
template <class WordAt>
[[gnu::always_inline]] inline void Fill(uint8_t* to, size_t size, const WordAt& word_at) {
  const uint64_t first = word_at(0);
  const uint64_t last = word_at(size - 8);
  size_t at = 8 - reinterpret_cast<uintptr_t>(to) % 8;
  for (; at + 32 < size; at += 32) {
    for (size_t i = 0; i < 32; i += 8) Store(to + at + i, word_at(at + i));
  }
  for (; at + 8 < size; at += 8) Store(to + at, word_at(at));
  Store(to, first);
  Store(to + size - 8, last);
}

// Correct unless `to` starts inside the source.
[[gnu::always_inline]] inline void CopyForward(uint8_t* to, const uint8_t* from, size_t size) {
  if (size >= 8) return Fill(to, size, [from](size_t at) { return Load(from + at); });
  for (const uint8_t* const end = from + size; from != end;) *to++ = *from++;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

void* memcpy(void* to, const void* from, size_t size) {
  CopyForward(static_cast<uint8_t*>(to), static_cast<const uint8_t*>(from), size);
  return to;
}

void* memmove(void* to, const void* from, size_t size) {
  auto* const target = static_cast<uint8_t*>(to);
  const auto* const source = static_cast<const uint8_t*>(from);
  if (reinterpret_cast<uintptr_t>(to) - reinterpret_cast<uintptr_t>(from) >= size) {
    CopyForward(target, source, size);
    return to;
  }
  for (; size >= 8; size -= 8) Store(target + size - 8, Load(source + size - 8));
  while (size-- > 0) target[size] = source[size];
  return to;
}

void* memset(void* to, int value, size_t size) {
  auto* const target = static_cast<uint8_t*>(to);
  const auto byte = static_cast<uint8_t>(value);
  if (size >= 8) {
    Fill(target, size, [word = uint64_t{byte} * 0x0101010101010101](size_t) { return word; });
  } else {
    while (size-- > 0) target[size] = byte;
  }
  return to;
}

int memcmp(const void* left, const void* right, size_t size) {
  const auto* a = static_cast<const uint8_t*>(left);
  const auto* b = static_cast<const uint8_t*>(right);
  const uint8_t* const end = a + size;
  for (; end - a >= 8 && Load(a) == Load(b); a += 8) b += 8;
  for (; a != end; ++a, ++b) {
    if (*a != *b) return *a - *b;
  }
  return 0;
}

}  // extern "C"
// NOLINTEND(readability-identifier-naming)
