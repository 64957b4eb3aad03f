// Equations between long integers, which are arrays of range-checked 16-bit limbs.
#ifndef SPILLWAY_ZKVM_AIR_TABLES_BIG_SUM_H_
#define SPILLWAY_ZKVM_AIR_TABLES_BIG_SUM_H_

#include <array>
#include <cstddef>
#include <cstdint>

#include "spillway/field.h"
#include "zkvm/air/tables/row.h"

namespace spillway::machine {

// A sum of integers and their products, with no carries done: term i has weight 2^(16 i). Each term
// must stay below 2^45 in magnitude.
template <class Row, size_t kTerms>
class BigSum {
 public:
  using Value = RowValue<Row>;

  // Adds factor * x * 2^(16 shift).
  template <size_t kCount>
  SPILLWAY_INLINE BigSum& Add(const Value& factor, const std::array<Value, kCount>& x,
                              size_t shift = 0) {
    for (size_t i = 0; i < kCount; ++i) terms_[shift + i] += factor * x[i];
    return *this;
  }

  // Adds factor * x * y.
  template <size_t kLeft, size_t kRight>
  SPILLWAY_INLINE BigSum& AddProduct(const Value& factor, const std::array<Value, kLeft>& x,
                                     const std::array<Value, kRight>& y) {
#ifdef __CUDA_ARCH__
#pragma unroll(kLeft <= 4 ? 8 : 1)  // long numbers would take minutes to compile
#endif
    for (size_t k = 0; k < kLeft + kRight - 1; ++k) {
      Value term = {};
      for (size_t i = k < kRight ? 0 : k - kRight + 1; i <= k && i < kLeft; ++i) {
        term += x[i] * y[k - i];
      }
      terms_[k] += factor * term;
    }
    return *this;
  }

  SPILLWAY_INLINE BigSum& Subtract(const auto& x) { return Add(Value() - Value(1), x); }
  SPILLWAY_INLINE BigSum& SubtractProduct(const auto& x, const auto& y) {
    return AddProduct(Value() - Value(1), x, y);
  }

  SPILLWAY_INLINE void RequireZero(Row& row) const {
    PropagateCarries(row, /*allows_overflow=*/false);
  }
  // Modulo 2^(16 kTerms).
  SPILLWAY_INLINE void RequireZeroModulo(Row& row) const {
    PropagateCarries(row, /*allows_overflow=*/true);
  }

 private:
  static_assert(kTerms % 2 == 0);

  // Carries 32 bits at a time. A carry lies in [-2^31, 2^31), so both sides of each equation stay
  // within 2^63 + 2^62 < p of each other, and it holds over the integers.
  SPILLWAY_INLINE void PropagateCarries(Row& row, bool allows_overflow) const {
    constexpr uint64_t kBias = kHalfBase / 2;
    Value carry = {};
    for (size_t i = 0; i < kTerms; i += 2) {
      const Value sum = carry + terms_[i] + terms_[i + 1] * kLimbBase;
      carry = {};
      if (i + 2 < kTerms || allows_overflow) {
        carry = AddCheckedHalf(row, "carry", (row.GetInteger(sum) >> 32) + kBias) -
                row.active() * kBias;
      }
      row.Require("the limbs add up", sum - carry * kHalfBase);
    }
  }

  std::array<Value, kTerms> terms_ = {};
};

}  // namespace spillway::machine

#endif  // SPILLWAY_ZKVM_AIR_TABLES_BIG_SUM_H_
