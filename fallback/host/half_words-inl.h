// The host's lane type for BLAKE3.
#if defined(SPILLWAY_FALLBACK_HOST_HALF_WORDS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef SPILLWAY_FALLBACK_HOST_HALF_WORDS_INL_H_
#undef SPILLWAY_FALLBACK_HOST_HALF_WORDS_INL_H_
#else
#define SPILLWAY_FALLBACK_HOST_HALF_WORDS_INL_H_
#endif

#include <array>
#include <cstdint>

#include "field/lanes.h"
#include "field/words-inl.h"
#include "hwy/highway.h"
#include "stark/hash/blake3.h"

HWY_BEFORE_NAMESPACE();
namespace spillway {
namespace HWY_NAMESPACE {

// A vector of 32-bit words, with twice as many lanes as Words and the same usage rules.
struct HalfWords {
  HalfWords() = default;
  explicit HalfWords(hn::Vec<HalfTag> vector) : raw(vector) {}
  explicit HalfWords(uint32_t each) : raw(hn::Set(HalfTag(), each)) {}
  HalfWords(const HalfWords& other) : raw(other.raw) {}  // NOLINT(modernize-use-equals-default)
  HalfWords& operator=(const HalfWords&) = default;

  hn::Vec<HalfTag> raw;
};

inline HalfWords operator+(const HalfWords& a, const HalfWords& b) {
  return HalfWords(hn::Add(a.raw, b.raw));
}

inline HalfWords operator^(const HalfWords& a, const HalfWords& b) {
  return HalfWords(hn::Xor(a.raw, b.raw));
}

template <int kBits>
inline HalfWords RotateRight(const HalfWords& a) {
  if constexpr (HWY_TARGET == HWY_AVX2 && kBits % 8 == 0) {  // one shuffle, not three operations
    alignas(16) static constexpr std::array<uint8_t, 16> kOrder = [] {
      std::array<uint8_t, 16> order = {};
      for (int i = 0; i < 16; ++i) order[i] = i / 4 * 4 + (i + kBits / 8) % 4;
      return order;
    }();
    const auto order = hn::LoadDup128(hn::Repartition<uint8_t, HalfTag>(), kOrder.data());
    return HalfWords(hn::TableLookupBytes(a.raw, hn::BitCast(HalfTag(), order)));
  } else {
    return HalfWords(hn::RotateRight<kBits>(a.raw));
  }
}

}  // namespace HWY_NAMESPACE

// Splits two vectors of 64-bit words into their low and high halves. The lane order is arbitrary as
// long as Store inverts Load, and this order needs no shuffle.
template <>
struct Lanes<Halves<HWY_NAMESPACE::HalfWords>> {
  using Words = HWY_NAMESPACE::Words;
  using HalfWords = HWY_NAMESPACE::HalfWords;
  static constexpr int kCount = 2 * Lanes<Words>::kCount;

  static Halves<HalfWords> Load(const uint64_t* from) {
    return Exchange(Words::Load(from), Words::Load(from + kCount / 2));
  }

  static void Store(const Halves<HalfWords>& value, uint64_t* to) {
    const Halves<HalfWords> words = Exchange(AsWords(value.low), AsWords(value.high));
    AsWords(words.low).Store(to);
    AsWords(words.high).Store(to + kCount / 2);
  }

 private:
  static Words AsWords(const HalfWords& halves) {
    return Words(BitCast(HWY_NAMESPACE::WordTag(), halves.raw));
  }

  // Swaps the high halves of `a` with the low halves of `b`.
  static Halves<HalfWords> Exchange(const Words& a, const Words& b) {
    const HWY_NAMESPACE::HalfTag tag;
    return {HalfWords(BitCast(tag, JoinHalves(a, b).raw)),
            HalfWords(OddEven(BitCast(tag, b.raw), BitCast(tag, ShiftRight<32>(a).raw)))};
  }
};

}  // namespace spillway
HWY_AFTER_NAMESPACE();

#endif  // SPILLWAY_FALLBACK_HOST_HALF_WORDS_INL_H_
