// The Goldilocks field, p = 2^64 - 2^32 + 1, for host and device code.
//
// This header includes nothing under NVRTC, because generated constraint kernels are built on it.
#ifndef SPILLWAY_FIELD_H_
#define SPILLWAY_FIELD_H_

#ifdef __CUDACC_RTC__
using int64_t = long long;
using uint32_t = unsigned int;
using uint64_t = unsigned long long;
#else
#include <cstdint>
#endif

// Marks a small function that both host and device code may call.
#ifdef __CUDACC__
#define SPILLWAY_INLINE __host__ __device__ __forceinline__
#else
#define SPILLWAY_INLINE inline __attribute__((always_inline))
#endif

namespace spillway {

inline constexpr uint64_t kModulus = 0xFFFFFFFF00000001;

// A field element. The stored value is always canonical: below kModulus.
class Fp {
 public:
  constexpr Fp() = default;
  SPILLWAY_INLINE constexpr explicit Fp(uint64_t any)
      : value_(any >= kModulus ? any - kModulus : any) {}

  // `value` must be below kModulus.
  SPILLWAY_INLINE static constexpr Fp FromCanonical(uint64_t value) {
    Fp result;
    result.value_ = value;
    return result;
  }

  // low + high * 2^64, by 2^64 = 2^32 - 1 and 2^96 = -1.
  SPILLWAY_INLINE static Fp Reduce(uint64_t low, uint64_t high) {
    const uint64_t top = high >> 32;
    const uint64_t folded = (high & kEpsilon) * kEpsilon;
#ifdef __CUDA_ARCH__
    // low + folded - top is in (-p, 2p). With 2^64 - p added, it carries if it is at least p. If it
    // does not, take that away again, and add p if the result is negative.
    uint64_t sum = folded + (top ^ kEpsilon);
    uint32_t mask;
    asm("add.cc.u64 %0, %0, %2; addc.u32 %1, 0xFFFFFFFF, 0;" : "+l"(sum), "=r"(mask) : "l"(low));
    return FromCanonical(Subtract(sum, mask));
#else
    const uint64_t difference = low - top - EpsilonIf(low < top);
    const uint64_t sum = difference + folded;
    return Fp(sum + EpsilonIf(sum < folded));
#endif
  }

  SPILLWAY_INLINE constexpr uint64_t value() const { return value_; }

  SPILLWAY_INLINE friend Fp operator-(Fp a, Fp b) {
    return FromCanonical(Subtract(a.value_, b.value_));
  }
  SPILLWAY_INLINE friend Fp operator+(Fp a, Fp b) {
    return FromCanonical(Subtract(a.value_, kModulus - b.value_));
  }
  SPILLWAY_INLINE friend Fp operator-(Fp a) { return Fp() - a; }
  SPILLWAY_INLINE friend Fp operator*(Fp a, Fp b) {
    const __uint128_t product = static_cast<__uint128_t>(a.value_) * b.value_;
    return Reduce(static_cast<uint64_t>(product), static_cast<uint64_t>(product >> 64));
  }
  SPILLWAY_INLINE friend constexpr bool operator==(Fp a, Fp b) { return a.value_ == b.value_; }

 private:
  static constexpr uint64_t kEpsilon = 0xFFFFFFFF;  // 2^64 mod p

  // Branchless, because the condition is unpredictable on real data.
  SPILLWAY_INLINE static constexpr uint64_t EpsilonIf(bool condition) {
    return uint32_t{0} - static_cast<uint32_t>(condition);
  }

  // a - b, plus p if that is negative.
  SPILLWAY_INLINE static uint64_t Subtract(uint64_t a, uint64_t b) {
#ifdef __CUDA_ARCH__
    uint32_t mask;
    asm("sub.cc.u64 %0, %0, %2; subc.u32 %1, 0, 0;" : "+l"(a), "=r"(mask) : "l"(b));
    return a - mask;
#else
    return a - b - EpsilonIf(a < b);
#endif
  }

  uint64_t value_ = 0;
};

// -1 means p - 1.
SPILLWAY_INLINE Fp FromSigned(int64_t value) {
  const auto bits = static_cast<uint64_t>(value);
  return value < 0 ? -Fp(0 - bits) : Fp(bits);
}

template <class F>
SPILLWAY_INLINE F Pow(F base, uint64_t exponent) {
  F result(Fp(1));
  for (; exponent != 0; exponent >>= 1) {
    if ((exponent & 1) != 0) result = result * base;
    base = base * base;
  }
  return result;
}

// x^(p - 2), so the inverse of zero is zero. F is Fp or a vector of them.
template <class F>
SPILLWAY_INLINE F Inverse(const F& x) {
  // p - 2 is 31 ones, a zero and 32 ones. Each pass takes x^(2^k - 1) to x^(2^(2k+1) - 1).
  F ones = x;
  for (int k = 1; k < 31; k = 2 * k + 1) {
    F shifted = ones;
    for (int i = 0; i < k; ++i) shifted = shifted * shifted;
    ones = shifted * ones;
    ones = ones * ones * x;
  }
  F high = ones * ones;
  const F low = high * x;
  for (int i = 0; i < 32; ++i) high = high * high;
  return high * low;
}

}  // namespace spillway

#endif  // SPILLWAY_FIELD_H_
