// The machine's modular arithmetic, on UInt. Natively, native.cc stands in for the machine.
#ifndef SPILLWAY_ZKVM_CRYPTO_ACCELERATORS_H_
#define SPILLWAY_ZKVM_CRYPTO_ACCELERATORS_H_

#include "zkvm/crypto/uint.h"
#include "zkvm/sdk/include/spillway_guest.h"

namespace spillway::crypto {

template <int N>
inline constexpr UInt<N> kZero = {};

// (a * b + c) mod modulus, where a or b is below the modulus. A modulus of zero means 2^(64 N).
template <int N>
SPILLWAY_ALWAYS_INLINE void MultiplyAdd(UInt<N>& out, const UInt<N>& a, const UInt<N>& b,
                                        const UInt<N>& c, const UInt<N>& modulus) {
  guest::MultiplyAdd<N>(out.limb, a.limb, b.limb, c.limb, modulus.limb);
}

template <int N>
SPILLWAY_ALWAYS_INLINE UInt<N> MultiplyAdd(const UInt<N>& a, const UInt<N>& b, const UInt<N>& c,
                                           const UInt<N>& modulus) {
  UInt<N> out;
  MultiplyAdd(out, a, b, c, modulus);
  return out;
}

// These two take a divisor that is not zero.
template <int N>
UInt<N> Remainder(const UInt<N>& x, const UInt<N>& divisor) {
  return MultiplyAdd(kZero<N>, kZero<N>, x, divisor);
}

template <int N>
UInt<N> Quotient(const UInt<N>& x, const UInt<N>& divisor) {
  return {guest::Divide<N>(x.limb, divisor.limb)};
}

}  // namespace spillway::crypto

#endif  // SPILLWAY_ZKVM_CRYPTO_ACCELERATORS_H_
