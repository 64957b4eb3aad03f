// A sum of products that is reduced once, at the end.
#ifndef SPILLWAY_FIELD_PRODUCT_SUM_H_
#define SPILLWAY_FIELD_PRODUCT_SUM_H_

#include "spillway/field.h"

namespace spillway {

// A specialization starts at zero, and has Add(a, b) and Reduce(). It holds at least
// kMaxProductSumTerms products.
template <class F>
class ProductSum;

inline constexpr uint64_t kMaxProductSumTerms = uint64_t{1} << 28;

#ifdef __CUDA_ARCH__
// The products of 32-bit halves go to two sums, by whether their weight is an even or an odd power
// of 2^32. Then each is one multiply-add into an aligned pair of registers.
template <>
class ProductSum<Fp> {
 public:
  SPILLWAY_INLINE void Add(Fp a, Fp b) {
    asm("{ .reg .u32 a0, a1, b0, b1; mov.b64 {a0, a1}, %8; mov.b64 {b0, b1}, %9;"
        "mad.lo.cc.u32 %0, a0, b0, %0; madc.hi.cc.u32 %1, a0, b0, %1;"
        "madc.lo.cc.u32 %2, a1, b1, %2; madc.hi.cc.u32 %3, a1, b1, %3; addc.u32 %4, %4, 0;"
        "mad.lo.cc.u32 %5, a0, b1, %5; madc.hi.cc.u32 %6, a0, b1, %6; addc.u32 %7, %7, 0;"
        "mad.lo.cc.u32 %5, a1, b0, %5; madc.hi.cc.u32 %6, a1, b0, %6; addc.u32 %7, %7, 0; }"
        : "+r"(even_[0]), "+r"(even_[1]), "+r"(even_[2]), "+r"(even_[3]), "+r"(even_[4]),
          "+r"(odd_[0]), "+r"(odd_[1]), "+r"(odd_[2])
        : "l"(a.value()), "l"(b.value()));
  }

  SPILLWAY_INLINE Fp Reduce() const {  // 2^128 = -2^32
    uint32_t limbs[] = {even_[0], even_[1], even_[2], even_[3], even_[4]};
    asm("add.cc.u32 %0, %0, %4; addc.cc.u32 %1, %1, %5;"
        "addc.cc.u32 %2, %2, %6; addc.u32 %3, %3, 0;"
        : "+r"(limbs[1]), "+r"(limbs[2]), "+r"(limbs[3]), "+r"(limbs[4])
        : "r"(odd_[0]), "r"(odd_[1]), "r"(odd_[2]));
    return Fp::Reduce(Join(limbs[0], limbs[1]), Join(limbs[2], limbs[3])) -
           Fp::FromCanonical(Join(0, limbs[4]));
  }

 private:
  SPILLWAY_INLINE static uint64_t Join(uint32_t low, uint32_t high) {
    return uint64_t{high} << 32 | low;
  }

  uint32_t even_[5] = {};
  uint32_t odd_[3] = {};
};
#else
template <>
class ProductSum<Fp> {
 public:
  SPILLWAY_INLINE void Add(Fp a, Fp b) {
    const __uint128_t product = static_cast<__uint128_t>(a.value()) * b.value();
    const auto low = static_cast<uint64_t>(product);
    low_ += low;
    // Adding a carry to a product's high half cannot overflow.
    const uint64_t high = static_cast<uint64_t>(product >> 64) + (low_ < low ? 1 : 0);
    high_ += high;
    carries_ += high_ < high ? 1 : 0;
  }

  SPILLWAY_INLINE Fp Reduce() const {  // 2^128 = -2^32
    return Fp::Reduce(low_, high_) - Fp::FromCanonical(carries_ << 32);
  }

 private:
  // GCC 16 would branch on the carry out of a __uint128_t, which is unpredictable.
  uint64_t low_ = 0;
  uint64_t high_ = 0;
  uint64_t carries_ = 0;
};
#endif

}  // namespace spillway

#endif  // SPILLWAY_FIELD_PRODUCT_SUM_H_
