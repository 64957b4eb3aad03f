// A SIMD vector of 64-bit words, which the other host lane types are built on.
//
// Like every *-inl.h, this is compiled once for each Highway target. The shared formulas have no
// target attribute and are always_inline, and a compiler refuses to force-inline target-specific
// code into them. A lane type therefore follows three rules.
//   Its functions are inline, but never always_inline.
//   The kernel that uses it is a SPILLWAY_KERNEL, which inlines formula and lanes alike.
//   It has a user-provided copy constructor. Where a call survives, as in a debug build, both sides
//   then pass it in memory, whichever registers their targets have.
#if defined(SPILLWAY_FIELD_WORDS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef SPILLWAY_FIELD_WORDS_INL_H_
#undef SPILLWAY_FIELD_WORDS_INL_H_
#else
#define SPILLWAY_FIELD_WORDS_INL_H_
#endif

#include <cstdint>

#include "field/lanes.h"
#include "hwy/highway.h"

// With sanitizer instrumentation, a flattened kernel would take minutes to compile.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define SPILLWAY_KERNEL __attribute__((noinline))
#else
#define SPILLWAY_KERNEL __attribute__((flatten, noinline))
#endif

HWY_BEFORE_NAMESPACE();
namespace spillway {
namespace HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using WordTag = hn::ScalableTag<uint64_t>;
using HalfTag = hn::Repartition<uint32_t, WordTag>;

inline constexpr uint64_t kLanes = hn::MaxLanes(WordTag());

// Arithmetic wraps modulo 2^64.
struct Words {
  Words() = default;
  explicit Words(hn::Vec<WordTag> vector) : raw(vector) {}
  explicit Words(uint64_t each) : raw(hn::Set(WordTag(), each)) {}
  Words(const Words& other) : raw(other.raw) {}  // NOLINT(modernize-use-equals-default)
  Words& operator=(const Words&) = default;

  // kLanes adjacent cells, widened.
  template <class Cell>
  static Words Load(const Cell* from) {
    const auto cells = hn::LoadU(hn::Rebind<Cell, WordTag>(), from);
    if constexpr (sizeof(Cell) == sizeof(uint64_t)) {
      return Words(cells);
    } else if constexpr (sizeof(Cell) == sizeof(uint32_t)) {
      return Words(hn::PromoteTo(WordTag(), cells));
    } else {
      return Words(hn::PromoteTo(WordTag(), hn::PromoteTo(hn::Rebind<uint32_t, WordTag>(), cells)));
    }
  }
  void Store(uint64_t* to) const { hn::StoreU(raw, WordTag(), to); }

  hn::Vec<WordTag> raw;
};

inline Words operator+(const Words& a, const Words& b) { return Words(hn::Add(a.raw, b.raw)); }
inline Words operator-(const Words& a, const Words& b) { return Words(hn::Sub(a.raw, b.raw)); }
inline Words operator^(const Words& a, const Words& b) { return Words(hn::Xor(a.raw, b.raw)); }
inline Words operator&(const Words& a, const Words& b) { return Words(hn::And(a.raw, b.raw)); }
inline Words operator~(const Words& a) { return a ^ Words(~uint64_t{0}); }

template <int kBits>
inline Words ShiftLeft(const Words& a) {
  return Words(hn::ShiftLeft<kBits>(a.raw));
}

template <int kBits>
inline Words ShiftRight(const Words& a) {
  return Words(hn::ShiftRight<kBits>(a.raw));
}

template <int kBits>
inline Words ShiftRightSigned(const Words& a) {
  const auto as_signed = hn::BitCast(hn::RebindToSigned<WordTag>(), a.raw);
  return Words(hn::BitCast(WordTag(), hn::ShiftRight<kBits>(as_signed)));
}

template <int kBits>
inline Words RotateLeft(const Words& a) {
  return Words(hn::RotateRight<(64 - kBits) % 64>(a.raw));
}

template <int kBits>
inline Words LowBits(const Words& a) {
  return a & Words((uint64_t{1} << kBits) - 1);
}

// The full 64-bit product of the low 32 bits of `a` and `b`.
inline Words MultiplyLow(const Words& a, const Words& b) {
  return Words(hn::MulEven(hn::BitCast(HalfTag(), a.raw), hn::BitCast(HalfTag(), b.raw)));
}

// The low 32 bits of `low` as the lower half, and the low 32 bits of `high` as the upper half.
inline Words JoinHalves(const Words& low, const Words& high) {
  return Words(hn::BitCast(WordTag(), hn::OddEven(hn::BitCast(HalfTag(), ShiftLeft<32>(high).raw),
                                                  hn::BitCast(HalfTag(), low.raw))));
}

// `value`, plus `extra` in the lanes where a < b.
inline Words AddIfLess(const Words& value, const Words& extra, const Words& a, const Words& b) {
  const auto less = hn::Lt(a.raw, b.raw);
  if constexpr (HWY_TARGET == HWY_AVX3) {  // one masked addition
    return Words(hn::IfThenElse(less, (value + extra).raw, value.raw));
  } else {
    return value + Words(hn::IfThenElseZero(less, extra.raw));
  }
}

// Transposes the square of kLanes vectors at `rows`. Each pass rotates the bits of a
// word's index by one.
inline void Transpose(Words* rows) {
#pragma GCC unroll 4
  for (uint64_t pass = 1; pass < kLanes; pass *= 2) {
    Words shuffled[kLanes];
#pragma GCC unroll 8
    for (uint64_t i = 0; i < kLanes / 2; ++i) {
      const Words& first = rows[2 * i];
      const Words& second = rows[2 * i + 1];
      shuffled[i] = Words(hn::ConcatEven(WordTag(), second.raw, first.raw));
      shuffled[i + kLanes / 2] = Words(hn::ConcatOdd(WordTag(), second.raw, first.raw));
    }
#pragma GCC unroll 8
    for (uint64_t i = 0; i < kLanes; ++i) rows[i] = shuffled[i];
  }
}

}  // namespace HWY_NAMESPACE

template <>
struct Lanes<HWY_NAMESPACE::Words> {
  using Words = HWY_NAMESPACE::Words;
  static constexpr int kCount = HWY_NAMESPACE::kLanes;
  static Words Load(const uint64_t* from) { return Words::Load(from); }
  static void Store(const Words& value, uint64_t* to) { value.Store(to); }
};

}  // namespace spillway
HWY_AFTER_NAMESPACE();

#endif  // SPILLWAY_FIELD_WORDS_INL_H_
