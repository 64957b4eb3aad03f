// The maps from field elements to the groups of BLS12-381, as in RFC 9380 and EIP-2537: the
// simplified SWU map to an isogenous curve, the isogeny, and then clearing the cofactor.
#include <optional>

#include "zkvm/crypto/bls12.h"
#include "zkvm/crypto/bls12_isogenies.h"
#include "zkvm/sdk/include/zkvm_accelerators.h"

namespace spillway::crypto {
namespace {

template <class Field, size_t kTerms>
Field Evaluate(const Field (&coefficients)[kTerms], const Field& x) {
  Field value = {};
  for (size_t i = kTerms; i-- > 0;) value = MulAdd(value, x, coefficients[i]);
  return value;
}

template <class Curve, class Field = typename Curve::Field>
Point<Curve> SimplifiedSwu(const Field& u) {
  const Field t = Curve::kZ * u * u;
  const Field sum = MulAdd(t, t, t);
  Field x = Curve::kB * Curve::kA.Inverse() *
            (sum.IsZero() ? Curve::kZ.Inverse() : Field::Small(-1) - sum.Inverse());
  std::optional<Field> y = Point<Curve>::EvaluateCurveEquation(x).SquareRoot();
  // Multiplying x by t multiplies the right side by t^3, which is not a square either.
  if (!y) y = Point<Curve>::EvaluateCurveEquation(x = x * t).SquareRoot();
  return {x, y->IsOdd() == u.IsOdd() ? *y : -*y};
}

template <class Curve, class Isogenous>
Point<Curve> ApplyIsogeny(const Point<Isogenous>& p) {
  const auto x_denominator = Evaluate(Isogenous::kXDenominator, p.x);
  const auto y_denominator = Evaluate(Isogenous::kYDenominator, p.x);
  if (x_denominator.IsZero() || y_denominator.IsZero()) return {};
  return {Evaluate(Isogenous::kXNumerator, p.x) * x_denominator.Inverse(),
          Evaluate(Isogenous::kYNumerator, p.x) * y_denominator.Inverse() * p.y};
}

Point<Bls12::G1> ClearCofactor(const Point<Bls12::G1>& p) { return p - Bls12::TimesX(p); }

// Budroni and Pintore: (x^2 - x - 1) q + (x - 1) psi(q) + 2 psi(psi(q)).
Point<Bls12::G2> ClearCofactor(const Point<Bls12::G2>& q) {
  const Point<Bls12::G2> sum = Bls12::TimesX(q) + Psi<Bls12>(q);
  return Bls12::TimesX(sum) - sum - q + Psi<Bls12>(Psi<Bls12>(q + q));
}

template <class Curve, class Isogenous>
zkvm_status Map(const uint8_t* element, uint8_t* result) {
  const auto u = Curve::Field::Decode(element);
  if (!u) return ZKVM_EFAIL;
  ClearCofactor(ApplyIsogeny<Curve>(SimplifiedSwu<Isogenous>(*u))).Encode(result);
  return ZKVM_EOK;
}

}  // namespace

extern "C" {

zkvm_status zkvm_bls12_map_fp_to_g1(const zkvm_bls12_381_fp* field_element,
                                    zkvm_bls12_381_g1_point* result) {
  return Map<Bls12::G1, IsogenousToG1>(field_element->data, result->data);
}

zkvm_status zkvm_bls12_map_fp2_to_g2(const zkvm_bls12_381_fp2* field_element,
                                     zkvm_bls12_381_g2_point* result) {
  return Map<Bls12::G2, IsogenousToG2>(field_element->data, result->data);
}

}  // extern "C"
}  // namespace spillway::crypto
