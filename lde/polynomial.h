// Short polynomials, one at a time: FRI's last layer and periodic columns.
#ifndef SPILLWAY_LDE_POLYNOMIAL_H_
#define SPILLWAY_LDE_POLYNOMIAL_H_

#include <cstdint>
#include <span>
#include <vector>

#include "field/extension.h"
#include "spillway/field.h"

namespace spillway {

// The coefficients, lowest first, of the polynomial that takes `values` on the subgroup of order
// values.size(), which must be a power of two.
std::vector<Fp> Interpolate(std::span<const uint64_t> values);

// 1, ratio, ratio^2 and so on.
template <class T>
std::vector<T> ComputePowers(const T& ratio, uint64_t count) {
  std::vector<T> powers(count, T(Fp(1)));
  for (uint64_t i = 1; i < count; ++i) powers[i] = powers[i - 1] * ratio;
  return powers;
}

// Horner's rule. Either the coefficients or the point is in the extension.
template <class Coefficient, class Point>
Fp3 EvaluateAt(const std::vector<Coefficient>& coefficients, const Point& x) {
  Fp3 value;
  for (size_t i = coefficients.size(); i-- > 0;) value = value * x + coefficients[i];
  return value;
}

}  // namespace spillway

#endif  // SPILLWAY_LDE_POLYNOMIAL_H_
