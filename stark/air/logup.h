// LogUp: the buses balance if, at random alpha and beta, the sum of every row's
// multiplicity / (alpha + bus + beta t[0] + beta^2 t[1] + ...) is zero.
//
// Interactions come in groups. Each group but the last has a column h that holds the sum of its
// fractions. The last has the running sum s, with s' - s = (all of the row's fractions) - T / n,
// where T is the instance's claimed total. That holds on every row, the last included, so summing
// it over the cycle ties the running sum to T with no boundary constraint.
#ifndef SPILLWAY_STARK_AIR_LOGUP_H_
#define SPILLWAY_STARK_AIR_LOGUP_H_

#include <cstdint>
#include <vector>

#include "field/extension.h"
#include "stark/air/layout.h"
#include "stark/air/spec.h"

namespace spillway {

struct BusChallenges {
  Fp3 alpha;
  std::vector<Fp3> beta_powers;  // beta^1, beta^2, ..., up to the maximum bus width

  // `element(j)` gives t[j].
  template <class Element>
  Fp3 Fingerprint(uint32_t bus, size_t width, const Element& element) const {
    CubicSum<Fp> sum;
    for (size_t j = 0; j < width; ++j) sum.Add(beta_powers[j], element(j));
    return alpha + Fp(bus) + sum.Reduce();
  }
};

template <class Value>
struct Fraction {
  Value numerator;
  Value denominator;

  friend Fraction operator+(const Fraction& a, const Fraction& b) {
    const Value common = a.denominator * b.denominator;
    if (a.numerator == b.numerator) {  // common: a row's multiplicities are often equal
      return {a.numerator * (a.denominator + b.denominator), common};
    }
    const Value left = a.numerator * b.denominator;
    const Value right = b.numerator * a.denominator;
    return {left + right, common};
  }

  // Returns zero if `claim` equals this fraction.
  Value Residue(const Value& claim) const { return claim * denominator - numerator; }
};

// SumGroup and EvaluateGroupConstraint read a row through `row`, which provides:
//   GetFraction(interaction)    its multiplicity over its fingerprint
//   GetCubic(column, next)      three columns as one extension element
template <class Row>
auto SumGroup(Row& row, const TableSpec& table, Range group) {
  auto sum = row.GetFraction(table.interactions[group.begin]);
  for (uint32_t i = group.begin + 1; i < group.end; ++i) {
    sum = sum + row.GetFraction(table.interactions[i]);
  }
  return sum;
}

// A group's constraint, which must be zero on every row. `share` is T / n.
template <class Row, class Value>
Value EvaluateGroupConstraint(Row& row, const TableSpec& table, const TableLayout& layout,
                              uint32_t group, const Value& share) {
  Value claim = row.GetCubic(layout.GetGroupColumn(group), false);
  if (group + 1 == layout.groups.size()) {
    claim = row.GetCubic(layout.GetGroupColumn(group), true) - claim + share;
    for (uint32_t other = 0; other < group; ++other) {
      claim = claim - row.GetCubic(layout.GetGroupColumn(other), false);
    }
  }
  return SumGroup(row, table, layout.groups[group]).Residue(claim);
}

}  // namespace spillway

#endif  // SPILLWAY_STARK_AIR_LOGUP_H_
