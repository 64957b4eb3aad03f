// The results of the shifts, products and divisions of RV64IM. A `kind` is an opcode less the first
// of its family.
#ifndef SPILLWAY_ZKVM_EXECUTOR_ALU_H_
#define SPILLWAY_ZKVM_EXECUTOR_ALU_H_

#include <cstdint>

#include "zkvm/air/tables/products.h"
#include "zkvm/isa/instruction.h"

namespace spillway::machine {

inline uint64_t ExtendHalf(uint64_t value) { return static_cast<int32_t>(value); }
inline bool IsLess(uint64_t a, uint64_t b) {
  return static_cast<int64_t>(a) < static_cast<int64_t>(b);
}

inline uint64_t ComputeShift(uint32_t kind, uint64_t x, uint64_t amount) {
  // The half goes to the top, where its sign and its overflow are those of the word.
  const int spare = (kind & op::kHalf) != 0 ? 32 : 0;
  x <<= spare;
  amount %= 64 - spare;
  if (kind % op::kHalf == 2) x = static_cast<int64_t>(x) >> amount;
  if (kind % op::kHalf == 1) x >>= amount;
  if (kind % op::kHalf == 0) x <<= amount;
  return static_cast<int64_t>(x) >> spare;
}

inline uint64_t ComputeProduct(uint32_t kind, uint64_t a, uint64_t b) {
  if (kind == kLow) return a * b;
  if (kind == kLowHalf) return ExtendHalf(a * b);
  return ComputeHighProduct(a, kind != kHighUnsigned && IsLess(a, 0), b,
                            kind == kHighSigned && IsLess(b, 0));
}

inline uint64_t ComputeDivision(uint32_t kind, uint64_t a, uint64_t b) {
  const bool is_signed = (kind & 1) != 0;
  const bool is_half = (kind & op::kHalf) != 0;
  if (is_half) {
    a = is_signed ? ExtendHalf(a) : a & kHalfOnes;
    b = is_signed ? ExtendHalf(b) : b & kHalfOnes;
  }
  uint64_t quotient = ~uint64_t{0};
  if (is_signed && b == ~uint64_t{0}) {
    quotient = 0 - a;
  } else if (b != 0) {
    quotient = is_signed ? static_cast<int64_t>(a) / static_cast<int64_t>(b) : a / b;
  }
  const uint64_t result = (kind & 2) != 0 ? a - quotient * b : quotient;
  return is_half ? ExtendHalf(result) : result;
}

}  // namespace spillway::machine

#endif  // SPILLWAY_ZKVM_EXECUTOR_ALU_H_
