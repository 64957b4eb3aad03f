// The arithmetic of an LDE, shared by the host and the GPU, which only schedule it.
//
// A transform of n = R_1 R_2 ... R_m points is m stages, all in place. Stage s works on groups of
// R_s points that lie `stride` = R_(s+1) ... R_m apart, and a group's `offset` is its first index
// modulo the stride. Interpolation runs stages 1 to m, and leaves n times the coefficients in
// digit-reversed order. Evaluation runs stages m to 1, and leaves the values in natural order. So
// no permutation is needed, and the two innermost stages are fused in registers.
//
// A group's own transform multiplies by powers of two only, and leaves its sums unreduced. The
// lane type `Wide` holds such sums. It has +, -, and:
//   Wide::Word                   64 bits a lane, congruent to the element but perhaps not below p
//   Wide::From(word), Wide::Product(word, word)
//   Shifted<k>()                 times 2^k, for k in [0, 96)
//   Biased()                     plus a multiple of p that makes any sum of 64 terms positive
//   Narrow()                     the word of a value that includes one Biased() term
#ifndef SPILLWAY_LDE_STAGE_H_
#define SPILLWAY_LDE_STAGE_H_

#include <cstdint>
#include <utility>

#include "lde/domain.h"
#include "spillway/field.h"

namespace spillway {

inline constexpr int kOrderOfTwo = 192;

struct Stage {
  PowerOfTwo points;  // of the whole transform
  PowerOfTwo radix;
  PowerOfTwo stride;
};

// The interpolation twiddle factor for output k of a group.
SPILLWAY_INLINE Fp InterpolationTwiddle(const Stage& stage, uint64_t k, uint64_t offset) {
  const PowerOfTwo span = stage.radix * stage.stride;
  return Pow(RootOfUnity(span), (0 - k * offset) % span.value());
}

// The twiddle factor for input k of a group, for evaluation on the coset `shift` H. The innermost
// stage, whose stride is one, also divides by n.
SPILLWAY_INLINE Fp EvaluationTwiddle(const Stage& stage, Fp shift, uint64_t k, uint64_t offset) {
  const PowerOfTwo span = stage.radix * stage.stride;
  const Fp point = Pow(shift, (stage.points / span).value()) * Pow(RootOfUnity(span), offset);
  const Fp scale = stage.stride.log() == 0 ? Pow(Fp(2), kOrderOfTwo - stage.points.log()) : Fp(1);
  return Pow(point, k) * scale;
}

template <int kSize>
SPILLWAY_INLINE constexpr int ReverseBits(int index) {
  int reversed = 0;
  for (int bit = 1; bit < kSize; bit *= 2) reversed = 2 * reversed + ((index & bit) != 0 ? 1 : 0);
  return reversed;
}

template <int kExponent, class Wide>
SPILLWAY_INLINE void Butterfly(Wide& a, Wide& b) {
  constexpr int kHalf = kOrderOfTwo / 2;  // 2^96 = -1
  const Wide sum = a + b;
  b = (kExponent < kHalf ? a - b : b - a).template Shifted<kExponent % kHalf>();
  a = sum;
}

// The transform with root 2^kExponent: natural order in, bit-reversed order out.
template <int kExponent, class Wide, int... kPair>
SPILLWAY_INLINE void ShiftTransform(Wide* x, std::integer_sequence<int, kPair...> /*pairs*/) {
  constexpr int kPairs = sizeof...(kPair);
  if constexpr (kPairs > 0) {
    (Butterfly<kPair * kExponent % kOrderOfTwo>(x[kPair], x[kPair + kPairs]), ...);
    constexpr auto kHalf = std::make_integer_sequence<int, kPairs / 2>();
    ShiftTransform<2 * kExponent % kOrderOfTwo>(x, kHalf);
    ShiftTransform<2 * kExponent % kOrderOfTwo>(x + kPairs, kHalf);
  }
}

// Transforms one group, and calls store(k, word) for each output. Every output contains x[0] once
// and unshifted, so biasing that input biases them all.
template <bool kInverse, class Wide, class Store, int... kIndex>
SPILLWAY_INLINE void TransformGroup(Wide (&x)[sizeof...(kIndex)], const Store& store,
                                    std::integer_sequence<int, kIndex...> /*indices*/) {
  constexpr int kRadix = sizeof...(kIndex);
  constexpr int kExponent = kOrderOfTwo / kRadix;
  x[0] = x[0].Biased();
  ShiftTransform<kInverse ? kOrderOfTwo - kExponent : kExponent>(
      x, std::make_integer_sequence<int, kRadix / 2>());
  (store(kIndex, x[std::integral_constant<int, ReverseBits<kRadix>(kIndex)>::value].Narrow()), ...);
}

}  // namespace spillway

#endif  // SPILLWAY_LDE_STAGE_H_
