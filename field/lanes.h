// Formulas are templates over a lane type: one element on the GPU and in the verifier, a SIMD
// vector on the host. This trait is how such a formula reaches memory.
#ifndef SPILLWAY_FIELD_LANES_H_
#define SPILLWAY_FIELD_LANES_H_

#include "spillway/field.h"

namespace spillway {

// A specialization has kCount, and Load and Store for kCount adjacent words at any alignment.
template <class T>
struct Lanes;

template <>
struct Lanes<Fp> {
  static constexpr int kCount = 1;
  SPILLWAY_INLINE static Fp Load(const uint64_t* from) { return Fp::FromCanonical(*from); }
  SPILLWAY_INLINE static void Store(Fp value, uint64_t* to) { *to = value.value(); }
};

template <>
struct Lanes<uint64_t> {
  static constexpr int kCount = 1;
  SPILLWAY_INLINE static uint64_t Load(const uint64_t* from) { return *from; }
  SPILLWAY_INLINE static void Store(uint64_t value, uint64_t* to) { *to = value; }
};

// first * ratio^(index + lane) in each lane.
template <class F>
SPILLWAY_INLINE F Geometric(Fp first, Fp ratio, uint64_t index) {
  uint64_t terms[Lanes<F>::kCount];
  Fp term = first * Pow(ratio, index);
  for (uint64_t& lane : terms) {
    lane = term.value();
    term = term * ratio;
  }
  return Lanes<F>::Load(terms);
}

}  // namespace spillway

#endif  // SPILLWAY_FIELD_LANES_H_
