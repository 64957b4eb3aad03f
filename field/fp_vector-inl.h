// A SIMD vector of field elements: the host's lane type for the shared formulas.
#if defined(SPILLWAY_FIELD_FP_VECTOR_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef SPILLWAY_FIELD_FP_VECTOR_INL_H_
#undef SPILLWAY_FIELD_FP_VECTOR_INL_H_
#else
#define SPILLWAY_FIELD_FP_VECTOR_INL_H_
#endif

#include <cstdint>

#include "field/extension.h"
#include "field/lanes.h"
#include "field/product_sum.h"
#include "field/words-inl.h"
#include "hwy/highway.h"
#include "spillway/field.h"

HWY_BEFORE_NAMESPACE();
namespace spillway {
namespace HWY_NAMESPACE {

inline constexpr uint64_t kEpsilon = 0 - kModulus;  // 2^64 mod p

// A word congruent to a + b, where b is at most p.
inline Words AddWords(const Words& a, const Words& b) {
  const Words sum = a + b;
  return AddIfLess(sum, Words(kEpsilon), sum, b);
}

// A word congruent to a - b, where b is at most p. It is canonical if a is.
inline Words SubtractWords(const Words& a, const Words& b) {
  return AddIfLess(a - b, Words(kModulus), a, b);
}

// a b = low + middle 2^32 + high 2^64, where only the low 32 bits of `low` are used.
struct PartialProducts {
  PartialProducts(const Words& a, const Words& b) : low(MultiplyLow(a, b)) {
    const Words a_high = ShiftRight<32>(a);
    const Words b_high = ShiftRight<32>(b);
    const Words cross = MultiplyLow(a_high, b) + ShiftRight<32>(low);
    middle = MultiplyLow(a, b_high) + LowBits<32>(cross);
    high = MultiplyLow(a_high, b_high) + ShiftRight<32>(cross);
  }

  Words low;
  Words middle;
  Words high;
};

// A word congruent to a b, by 2^64 = 2^32 - 1 and 2^96 = -1.
inline Words MultiplyWords(const Words& a, const Words& b) {
  const PartialProducts product(a, b);
  const Words low = JoinHalves(product.low, product.middle);
  const Words high = product.high + ShiftRight<32>(product.middle);
  return AddWords(SubtractWords(low, ShiftRight<32>(high)), MultiplyLow(high, Words(kEpsilon)));
}

// Every lane is canonical.
class FpVector {
 public:
  FpVector() = default;
  explicit FpVector(Fp each) : words_(each.value()) {}
  explicit FpVector(const Words& any) {
    if constexpr (HWY_TARGET == HWY_AVX3) {  // the only target with an unsigned minimum
      words_ = Words(hn::Min(any.raw, (any + Words(kEpsilon)).raw));
    } else {
      words_ = AddIfLess(any, Words(kEpsilon), Words(kModulus - 1), any);
    }
  }

  static FpVector FromCanonical(const Words& words) {
    FpVector result;
    result.words_ = words;
    return result;
  }

  static FpVector Load(const uint64_t* from) { return FromCanonical(Words::Load(from)); }
  void Store(uint64_t* to) const { words_.Store(to); }

  const Words& words() const { return words_; }

 private:
  Words words_;
};

inline FpVector operator-(const FpVector& a, const FpVector& b) {
  return FpVector::FromCanonical(SubtractWords(a.words(), b.words()));
}

inline FpVector operator+(const FpVector& a, const FpVector& b) {
  return FpVector::FromCanonical(SubtractWords(a.words(), Words(kModulus) - b.words()));
}

inline FpVector operator*(const FpVector& a, const FpVector& b) {
  return FpVector(MultiplyWords(a.words(), b.words()));
}

// low + high 2^32, where both are below 2^63.
inline FpVector FromHalves(const Words& low, const Words& high) {
  const Words folded = low + MultiplyLow(ShiftRight<32>(high), Words(kEpsilon));
  return FpVector(AddWords(folded, ShiftLeft<32>(high)));
}

// Multiplies by `small`, which must be below 2^31, in half the work of a full product.
inline FpVector MultiplySmall(const FpVector& a, const FpVector& small) {
  return FromHalves(MultiplyLow(a.words(), small.words()),
                    MultiplyLow(ShiftRight<32>(a.words()), small.words()));
}

// An inversion is a long dependency chain, and a scalar product has a quarter of the vector
// latency. So the lanes share one scalar inversion, in which zero lanes are replaced by one.
inline FpVector Inverse(const FpVector& a) {
  uint64_t lanes[kLanes];
  a.Store(lanes);
  Fp inverses[kLanes];
  Fp scratch[kLanes];
  for (uint64_t i = 0; i < kLanes; ++i) inverses[i] = Fp(lanes[i] == 0 ? 1 : lanes[i]);
  InvertAll(inverses, scratch, kLanes);
  for (uint64_t i = 0; i < kLanes; ++i) lanes[i] = lanes[i] == 0 ? 0 : inverses[i].value();
  return FpVector::Load(lanes);
}

}  // namespace HWY_NAMESPACE

template <>
struct Lanes<HWY_NAMESPACE::FpVector> {
  using FpVector = HWY_NAMESPACE::FpVector;
  static constexpr int kCount = HWY_NAMESPACE::kLanes;
  static FpVector Load(const uint64_t* from) { return FpVector::Load(from); }
  static void Store(const FpVector& value, uint64_t* to) { value.Store(to); }
};

// Sums the 32 x 32-bit partial products separately for each weight, which avoids carries.
template <>
class ProductSum<HWY_NAMESPACE::FpVector> {
 public:
  using FpVector = HWY_NAMESPACE::FpVector;

  // NOLINTNEXTLINE(modernize-use-equals-default): an implicit constructor would have no target
  ProductSum() {}

  void Add(const FpVector& a, const FpVector& b) {
    const Words a_high = ShiftRight<32>(a.words());
    const Words b_high = ShiftRight<32>(b.words());
    low_.Add(MultiplyLow(a.words(), b.words()));
    middle_.Add(MultiplyLow(a_high, b.words()));
    middle_.Add(MultiplyLow(a.words(), b_high));
    high_.Add(MultiplyLow(a_high, b_high));
  }

  // With w = 2^32, w^2 = w - 1 and w^3 = -1. Each sum of halves is below 2^61.
  FpVector Reduce() const {
    const Words squared = middle_.uppers + high_.Lowers();
    return FromHalves(low_.Lowers(), low_.uppers + middle_.Lowers() + squared) -
           FpVector::FromCanonical(squared + high_.uppers);
  }

 private:
  using Words = HWY_NAMESPACE::Words;

  // A sum of words, as the sums of their lower and upper halves.
  struct Total {
    Total() : wrapped(uint64_t{0}), uppers(uint64_t{0}) {}

    void Add(const Words& term) {
      wrapped = wrapped + term;
      uppers = uppers + ShiftRight<32>(term);
    }
    Words Lowers() const { return wrapped - ShiftLeft<32>(uppers); }

    Words wrapped;
    Words uppers;
  };

  Total low_;
  Total middle_;
  Total high_;
};

}  // namespace spillway
HWY_AFTER_NAMESPACE();

#endif  // SPILLWAY_FIELD_FP_VECTOR_INL_H_
