// What the optimal ate pairings of BN254 and BLS12-381 share.
//
// A Family is a Tower with curves G1 and G2, kPsi for the endomorphism of G2, and kDividesByXi if
// G2's b is G1's divided by xi rather than multiplied.
#ifndef SPILLWAY_ZKVM_CRYPTO_PAIRING_H_
#define SPILLWAY_ZKVM_CRYPTO_PAIRING_H_

#include <vector>

#include "zkvm/crypto/curve.h"
#include "zkvm/crypto/fp12.h"

namespace spillway::crypto {

// The Frobenius map of the curve, carried over to its twist. On G2 it multiplies by p.
template <class Family, class G2 = Point<typename Family::G2>>
G2 Psi(const G2& q) {
  return {q.x.Conjugate() * Family::kPsi[0], q.y.Conjugate() * Family::kPsi[1]};
}

// Miller's loop for a product of pairings, which share its squarings.
template <class Family>
class MillerLoop {
 public:
  using G1 = Point<typename Family::G1>;
  using G2 = Point<typename Family::G2>;

  // Both points must be in their groups of prime order.
  void AddPair(const G1& p, const G2& q) {
    if (p.IsInfinity() || q.IsInfinity()) return;
    F2 scale = {p.y, {}};
    if (!Family::kDividesByXi) scale = scale * Family::kXi;
    scale = scale.Inverse();
    pairs_.push_back({.slope_scale = scale * -p.x, .offset_scale = scale, .q = q, .t = q});
  }

  void Run(const U256& length) {
    ForEachSignedDigit(length, [this](int digit) {
      value_ = value_.Square();
      for (Pair& pair : pairs_) Step(pair, pair.t.TangentSlope(), pair.t.x);
      if (digit != 0) AddToEach([digit](const G2& q) { return digit > 0 ? q : -q; });
    });
  }

  // One more step, that adds image(q) to each pair's running point.
  template <class Image>
  void AddToEach(const Image& image) {
    for (Pair& pair : pairs_) {
      const G2 addend = image(pair.q);
      Step(pair, pair.t.ChordSlope(addend), addend.x);
    }
  }

  // The value to the power (p^6 - 1) (p^2 + 1), which puts it in the cyclotomic subgroup.
  Fp12<Family> Finish() const {
    const Fp12<Family> unitary = value_.Conjugate() * value_.Inverse();
    return unitary.Frobenius(2) * unitary;
  }

 private:
  using F2 = typename Family::Field2;

  struct Pair {
    F2 slope_scale;
    F2 offset_scale;
    G2 q;
    G2 t;  // the running multiple of q
  };

  // Multiplies the value by the line through t, at p. Divided by p.y, which the final
  // exponentiation cancels, the line is 1 + a w^(+-1) + b w^(+-3).
  void Step(Pair& pair, const F2& slope, const F2& other_x) {
    const Fp12<Family> old = value_;
    value_.AddProduct(old, slope * pair.slope_scale, Family::kDividesByXi ? 1 : 5);
    value_.AddProduct(old, (slope * pair.t.x - pair.t.y) * pair.offset_scale, 3);
    pair.t.AddAlongLine(slope, other_x);
  }

  std::vector<Pair> pairs_;
  Fp12<Family> value_ = Fp12<Family>::One();
};

}  // namespace spillway::crypto

#endif  // SPILLWAY_ZKVM_CRYPTO_PAIRING_H_
