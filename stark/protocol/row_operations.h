// Operations whose rows are independent, and their formulas. A strategy runs each of them by
// calling Run<F>(i), which processes Lanes<F>::kCount items starting at i, until it has processed
// the whole range [0, items).
#ifndef SPILLWAY_STARK_PROTOCOL_ROW_OPERATIONS_H_
#define SPILLWAY_STARK_PROTOCOL_ROW_OPERATIONS_H_

#include <cstdint>

#include "field/extension.h"
#include "field/lanes.h"
#include "lde/column.h"
#include "lde/domain.h"
#include "spillway/field.h"

namespace spillway {

template <class Operation>
concept RowOperation =
    requires(const Operation& operation) { operation.template Run<Fp>(operation.items); };

// out[i] = first * ratio^i.
struct Powers {
  uint64_t items;
  Fp first;
  Fp ratio;
  uint64_t* out;

  template <class F>
  SPILLWAY_INLINE void Run(uint64_t i) const {
    Lanes<F>::Store(Geometric<F>(first, ratio, i), out + i);
  }
};

// out[r] = x / (x - z) for x = first * ratio^r and r < kRowsPerItem * items. Up to a common factor
// these are the barycentric weights at z.
struct Weights {
  static constexpr int kRowsPerItem = 4;  // an item's rows share one inversion

  uint64_t items;
  Fp first;
  Fp ratio;
  Fp ratio_to_items;  // ratio^items
  Fp3 z;
  WordColumns out;

  template <class F>
  SPILLWAY_INLINE void Run(uint64_t i) const {
    Cubic<F> numerators[kRowsPerItem];
    F norms[kRowsPerItem];
    F scratch[kRowsPerItem];
    F x = Geometric<F>(first, ratio, i);
    for (int k = 0; k < kRowsPerItem; ++k, x = x * F(ratio_to_items)) {
      const Cubic<F> difference = x - Cubic<F>::Broadcast(z);
      const Cubic<F> adjugate = Adjugate(difference);
      numerators[k] = adjugate * x;
      norms[k] = ConstantTerm(difference, adjugate);
    }
    InvertAll(norms, scratch, kRowsPerItem);
    for (int k = 0; k < kRowsPerItem; ++k) StoreCubic(numerators[k] * norms[k], out, i + k * items);
  }
};

// The constants of one height's DEEP polynomial. In the columns' random linear combination, `both`
// is the part that is also opened on the next row, and `rest` is the remainder.
struct DeepOpening {
  Fp3 all_at_z;
  Fp3 both_at_next;  // at z g
  Fp3 next_scale;

  // The value at x, given 1 / (x - z) and 1 / (x - z g).
  template <class F>
  SPILLWAY_INLINE Cubic<F> At(const Cubic<F>& both, const Cubic<F>& rest, const Cubic<F>& over_z,
                              const Cubic<F>& over_next) const {
    CubicSum<F> sum;
    sum.Add(over_z, both + rest - Cubic<F>::Broadcast(all_at_z));
    sum.Add(over_next * Cubic<F>::Broadcast(next_scale), both - Cubic<F>::Broadcast(both_at_next));
    return sum.Reduce();
  }
};

// The DEEP polynomial on H, by 1 / (x - z) = (x / (x - z) - 1) / z.
struct DeepQuotient {
  uint64_t items;
  DeepOpening opening;
  Fp3 z_inverse;
  Fp g_inverse;
  WordColumns both;
  WordColumns rest;
  WordColumns weights;       // x / (x - z)
  WordColumns next_weights;  // x / (x - z g)
  WordColumns out;

  template <class F>
  SPILLWAY_INLINE void Run(uint64_t i) const {
    const F one(Fp(1));
    const Cubic<F> times_z =
        opening.At(LoadCubic<F>(both, i), LoadCubic<F>(rest, i), LoadCubic<F>(weights, i) - one,
                   (LoadCubic<F>(next_weights, i) - one) * F(g_inverse));
    StoreCubic(times_z * Cubic<F>::Broadcast(z_inverse), out, i);
  }
};

inline constexpr int kMaxFoldLog = 4;

// One fold of FRI. With f(X) = sum of X^j f_j(X^k), it takes f to the sum of beta^j f_j.
struct Folding {
  Folding(PowerOfTwo fold_arity, const Fp3& challenge)
      : arity(fold_arity),
        beta(challenge),
        roll_in(Pow(challenge, arity.value())),
        root_inverse(Inverse(RootOfUnity(arity))),
        scale(Inverse(Fp(arity.value()))) {}

  PowerOfTwo arity;
  Fp3 beta;
  Fp3 roll_in;  // beta^k: the coefficient of a shorter table's DEEP polynomial
  Fp root_inverse;
  Fp scale;

  // The folded value at x^k. Row `row + t * step` of `from` is f at x times the t-th power of the
  // k-th root of unity.
  template <class F>
  SPILLWAY_INLINE Cubic<F> At(WordColumns from, uint64_t row, uint64_t step,
                              const F& x_inverse) const {
    // Each halving step combines f(y) and f(-y) with the challenge beta / y.
    Cubic<F> values[1 << (kMaxFoldLog - 1)];
    Cubic<F> challenge = Cubic<F>::Broadcast(beta) * x_inverse;
    Fp root = root_inverse;
    for (uint64_t half = arity.value() / 2; half > 0; half /= 2) {
      const bool first = 2 * half == arity.value();
      Cubic<F> twiddled_challenge = challenge;
      for (uint64_t t = 0; t < half; ++t, twiddled_challenge = twiddled_challenge * F(root)) {
        const Cubic<F> a = first ? LoadCubic<F>(from, row + t * step) : values[t];
        const Cubic<F> b = first ? LoadCubic<F>(from, row + (t + half) * step) : values[t + half];
        values[t] = a + b + (a - b) * twiddled_challenge;
      }
      challenge = challenge * challenge;
      root = root * root;
    }
    return values[0] * F(scale);
  }
};

// Folds one coset of items * arity rows, whose points are the inverses of first * ratio^row.
struct Fold {
  uint64_t items;
  Folding folding;
  Fp first;
  Fp ratio;
  WordColumns from;
  WordColumns joining;  // null if no table has the folded height
  WordColumns out;

  template <class F>
  SPILLWAY_INLINE void Run(uint64_t i) const {
    Cubic<F> folded = folding.At(from, i, items, Geometric<F>(first, ratio, i));
    if (joining.data != nullptr) {
      folded = folded + LoadCubic<F>(joining, i) * Cubic<F>::Broadcast(folding.roll_in);
    }
    StoreCubic(folded, out, i);
  }
};

}  // namespace spillway

#endif  // SPILLWAY_STARK_PROTOCOL_ROW_OPERATIONS_H_
