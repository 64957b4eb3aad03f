// The preprocessed lookup table for sparse bytes. Each method looks up one tuple, on the rows of
// `table` where the selector `when` is 1.
//
// A sum of digits is looked up as one number. That loses nothing as long as each digit is within 7
// of every digit in the fixed table, since no other such combination of powers of 8 is zero.
#ifndef SPILLWAY_ZKVM_AIR_KECCAK_LOOKUPS_H_
#define SPILLWAY_ZKVM_AIR_KECCAK_LOOKUPS_H_

#include <array>
#include <cstdint>

#include "spillway/air.h"
#include "spillway/field.h"
#include "spillway/keccak.h"

namespace spillway::keccak_air {

// A sparse byte as two sparse pieces: the bits below some cut, and the rest.
struct CutByte {
  Expr low;
  Expr high;
};

// Round constants are zero outside bytes 0, 1, 3 and 7.
inline constexpr int kIotaBytes = 4;
SPILLWAY_INLINE constexpr int GetIotaByteIndex(int index) { return (1 << index) - 1; }

// The constant of the round that ends at `step`, or zero if none does.
SPILLWAY_INLINE uint64_t GetPreviousRoundConstant(uint32_t step) {
  return step >= 1 && step <= keccak::kRounds ? keccak::kRoundConstants[step - 1] : 0;
}

class SparseLookups {
 public:
  explicit SparseLookups(Air& air);

  // Both are sparse bytes.
  void RequireBytes(Table& table, const Expr& when, const Expr& a, const Expr& b) const;

  // Both are sparse bytes cut after `cut` bits, from 0 to 7. With no cut, `low` is not read.
  void RequirePieces(Table& table, const Expr& when, int cut, const CutByte& a,
                     const CutByte& b) const;

  // All are sparse bytes, `a` is cut after 7 bits, and out = a ^ b.
  void RequireXor(Table& table, const Expr& when, const CutByte& a, const Expr& b,
                  const Expr& out) const;

  // Both are sparse bytes, and out = in ^ byte GetIotaByteIndex(index) of
  // GetPreviousRoundConstant(step).
  void RequireIota(Table& table, const Expr& when, const Expr& step, int index, const Expr& in,
                   const Expr& out) const;

  // The eight digits of `sum`, which must be known to lie in [-1, 7], are even.
  void RequireEven(Table& table, const Expr& when, const Expr& sum) const;
  // The bus on which RequireEven sends `sum`.
  Bus even() const { return even_; }

  // out = b[0] ^ (~b[1] & b[2]) ^ mask. All five must be known to be sparse bytes.
  void RequireChi(Table& table, const Expr& when, const std::array<Expr, 3>& b, const Expr& mask,
                  const Expr& out) const;

 private:
  Bus bytes_;
  std::array<Bus, 4> pieces_;  // by the length of the shorter piece, from 1
  Bus xor_;
  Bus iota_;
  Bus even_;
  Bus chi_;
};

}  // namespace spillway::keccak_air

#endif  // SPILLWAY_ZKVM_AIR_KECCAK_LOOKUPS_H_
