#include "stark/hash/hash.h"

#include <array>
#include <bit>
#include <cstdint>
#include <span>

#include "field/lanes.h"
#include "stark/hash/dispatch.h"

namespace spillway {
namespace {

template <class Hasher>
Digest HashWith(std::span<const uint64_t> words) {
  std::array<uint64_t, Hasher::GetStateWordCount(UINT32_MAX)> state;
  const auto size = static_cast<uint32_t>(words.size());
  const auto message = [words](uint32_t i) {
    return Lanes<typename Hasher::Word>::Load(&words[i]);
  };
  Digest digest = {};
  Hasher::Absorb(message, {0, size, size}, {state.data(), 1}, {digest.data(), 1});
  return digest;
}

}  // namespace

Digest HashWords(Hash hash, std::span<const uint64_t> words) {
  return VisitHasher(hash, [&]<class Hasher>() { return HashWith<Hasher>(words); });
}

uint32_t GetBlockWordCount(Hash hash) {
  return VisitHasher(hash, []<class Hasher>() { return Hasher::kBlockWords; });
}

uint32_t GetStateWordCount(Hash hash, uint32_t total_words) {
  return VisitHasher(hash, [&]<class Hasher>() { return Hasher::GetStateWordCount(total_words); });
}

bool IsProofOfWork(Hash hash, const Digest& seed, uint64_t nonce, int bits) {
  const std::array words = {seed[0], seed[1], seed[2], seed[3], nonce};
  return std::countr_zero(HashWords(hash, words)[0]) >= bits;
}

}  // namespace spillway
