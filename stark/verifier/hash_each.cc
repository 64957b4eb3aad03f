#include "stark/verifier/hash_each.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

#include "stark/hash/dispatch.h"
#include "stark/verifier/vector.h"

namespace spillway {
namespace {

// Hashes up to Word::kCount messages, one in each lane. Each part of the messages is transposed
// first, so that one vector load reads the same word of every message.
template <class Hasher>
SPILLWAY_INLINE void HashTogether(std::span<const Pieces> messages, std::span<uint64_t> digests) {
  using Word = Lanes<typename Hasher::Word>;
  constexpr uint32_t kPartWords = 8 * Hasher::kBlockWords;
  alignas(64) uint64_t part[kPartWords][Word::kCount];
  alignas(64) uint64_t state[Hasher::GetStateWordCount(UINT32_MAX) * Word::kCount];
  alignas(64) uint64_t digest[kDigestWords * Word::kCount];

  // Always inlined: a caller and callee with different targets would disagree on the vector ABI.
  const auto word = [&](uint32_t i) __attribute__((always_inline)) { return Word::Load(part[i]); };

  uint32_t total = 0;
  for (const std::span<const uint64_t> piece : messages[0]) total += piece.size();
  uint32_t filled = 0;  // message words copied so far
  size_t piece = 0;
  size_t taken = 0;  // words copied from the current piece
  do {
    const MessagePart range = {filled, std::min(total, filled + kPartWords), total};
    while (filled < range.end) {
      const uint32_t count =
          std::min<size_t>(range.end - filled, messages[0][piece].size() - taken);
      const uint64_t* from[Word::kCount];
      for (size_t lane = 0; lane < Word::kCount; ++lane) {  // spare lanes repeat the last message
        from[lane] = messages[std::min(lane, messages.size() - 1)][piece].data() + taken;
      }
      for (uint32_t i = 0; i < count; ++i) {
        for (size_t lane = 0; lane < Word::kCount; ++lane)
          part[filled - range.begin + i][lane] = from[lane][i];
      }
      filled += count;
      taken += count;
      if (taken == messages[0][piece].size()) {
        ++piece;
        taken = 0;
      }
    }
    Hasher::Absorb(word, range, {state, Word::kCount}, {digest, Word::kCount});
  } while (filled < total);

  for (size_t lane = 0; lane < messages.size(); ++lane) {
    for (size_t i = 0; i < kDigestWords; ++i)
      digests[kDigestWords * lane + i] = digest[i * Word::kCount + lane];
  }
}

template <class Hasher>
SPILLWAY_INLINE void HashWith(std::span<const Pieces> messages, std::span<uint64_t> digests) {
  constexpr size_t kCount = Lanes<typename Hasher::Word>::kCount;
  for (size_t i = 0; i < messages.size(); i += kCount) {
    HashTogether<Hasher>(messages.subspan(i, std::min(kCount, messages.size() - i)),
                         digests.subspan(kDigestWords * i));
  }
}

template <int kBytes>
SPILLWAY_INLINE void HashIn(Hash hash, std::span<const Pieces> messages,
                            std::span<uint64_t> digests) {
  VisitHasher<Vector<uint32_t, kBytes>, Vector<uint64_t, kBytes>>(
      hash,
      [&]<class Hasher>() __attribute__((always_inline)) { HashWith<Hasher>(messages, digests); });
}

#ifdef __x86_64__
[[gnu::target("avx512f")]] void HashInAvx512(Hash hash, std::span<const Pieces> messages,
                                             std::span<uint64_t> digests) {
  HashIn<64>(hash, messages, digests);
}

[[gnu::target("avx2")]] void HashInAvx2(Hash hash, std::span<const Pieces> messages,
                                        std::span<uint64_t> digests) {
  HashIn<32>(hash, messages, digests);
}
#endif

}  // namespace

int GetMaxVectorBytes() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512f")) return 64;
  if (__builtin_cpu_supports("avx2")) return 32;
#endif
  return 16;
}

void HashEach(Hash hash, std::span<const Pieces> messages, std::span<uint64_t> digests,
              [[maybe_unused]] int vector_bytes) {
#ifdef __x86_64__
  if (vector_bytes == 64) return HashInAvx512(hash, messages, digests);
  if (vector_bytes == 32) return HashInAvx2(hash, messages, digests);
#endif
  HashIn<16>(hash, messages, digests);
}

}  // namespace spillway
