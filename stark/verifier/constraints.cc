#include "stark/verifier/constraints.h"

#include <array>
#include <cstdint>
#include <vector>

#include "absl/strings/str_format.h"
#include "lde/polynomial.h"

namespace spillway {
namespace {

// An instance's expressions at the out-of-domain point. Implements the Row interface of logup.h.
class OutOfDomainRow {
 public:
  OutOfDomainRow(const KeyData& key, const Statement& statement, const BusChallenges& bus,
                 const Instance& instance, const OpenedValues& opened, const Fp3& z)
      : bus_(bus), opened_(opened) {
    const auto leaf = [&](const Node& node) {
      if (node.kind == NodeKind::kConstant) return Fp3(Fp(node.a));
      if (node.kind == NodeKind::kPublic) return Fp3(Fp(statement.public_values[node.a]));
      if (node.kind == NodeKind::kPeriodic) {
        const std::vector<Fp>& coefficients = key.periodic[instance.table][node.a];
        const Fp3 x = node.on_next_row() ? z * RootOfUnity(instance.rows) : z;
        return EvaluateAt(coefficients, Pow(x, instance.rows.value() / coefficients.size()));
      }
      return Values(node.on_next_row())[key.layouts[instance.table].GetColumnIndex(node)];
    };
    nodes_ = EvaluateNodes<Fp3>(key.air.tables[instance.table], leaf);
  }

  const Fp3& operator[](NodeId node) const { return nodes_[node]; }

  Fraction<Fp3> GetFraction(const Interaction& interaction) const {
    return {nodes_[interaction.multiplicity],
            bus_.Fingerprint(interaction.bus, interaction.tuple.size(),
                             [&](size_t j) { return nodes_[interaction.tuple[j]]; })};
  }

  Fp3 GetCubic(uint32_t column, bool next) const {
    const Fp3 x(Fp(), Fp(1), Fp());
    const std::vector<Fp3>& values = Values(next);
    return values[column] + (values[column + 1] + values[column + 2] * x) * x;
  }

 private:
  const std::vector<Fp3>& Values(bool next) const { return next ? opened_.next : opened_.here; }

  const BusChallenges& bus_;
  const OpenedValues& opened_;
  std::vector<Fp3> nodes_;
};

// The selector polynomials at z, indexed by Rows. A constraint times its selector vanishes on all
// of H.
std::array<Fp3, kRowsKindCount> EvaluateSelectors(const Fp3& z, PowerOfTwo rows) {
  const Fp g = RootOfUnity(rows);
  const Fp3 scaled_vanishing = (Pow(z, rows.value()) - Fp(1)) * Inverse(Fp(rows.value()));
  return {Fp3(Fp(1)), z - Inverse(g), scaled_vanishing * Inverse(z - Fp(1)),
          scaled_vanishing * Inverse(z * g - Fp(1))};
}

// Part j agrees with the quotient on coset j, where x^n is constant. So the quotient is the parts
// weighted by Lagrange polynomials in x^n.
Fp3 EvaluateQuotient(const OutOfDomainRow& row, const TableLayout& layout, PowerOfTwo rows,
                     PowerOfTwo blowup, const Fp3& z_to_n) {
  std::vector<Fp> nodes(layout.parts());
  for (uint32_t j = 0; j < nodes.size(); ++j) {
    nodes[j] = Pow(CosetShift(rows, blowup, j), rows.value());
  }
  Fp3 quotient;
  for (uint32_t j = 0; j < nodes.size(); ++j) {
    Fp3 term = row.GetCubic(layout.GetPartColumn(j), false);
    Fp denominator(1);
    for (uint32_t k = 0; k < nodes.size(); ++k) {
      if (k == j) continue;
      term = term * (z_to_n - nodes[k]);
      denominator = denominator * (nodes[j] - nodes[k]);
    }
    quotient = quotient + term * Inverse(denominator);
  }
  return quotient;
}

}  // namespace

absl::Status CheckConstraints(const KeyData& key, const Statement& statement,
                              const BusChallenges& bus, const ShardShape& shape,
                              const ShardProof& proof, size_t instance) {
  const auto [table_id, rows] = shape.instances[instance];
  const TableSpec& table = key.air.tables[table_id];
  const TableLayout& layout = key.layouts[table_id];
  const OutOfDomainRow row(key, statement, bus, shape.instances[instance], proof.opened[instance],
                           proof.z);

  std::vector<Fp3> terms;
  terms.reserve(layout.constraint_count);
  const std::array<Fp3, kRowsKindCount> selectors = EvaluateSelectors(proof.z, rows);
  for (const Constraint& constraint : table.constraints) {
    terms.push_back(row[constraint.zero] * selectors[static_cast<size_t>(constraint.rows)]);
  }
  const Fp3 share = proof.bus_totals[instance] * Inverse(Fp(rows.value()));
  for (uint32_t group = 0; group < layout.groups.size(); ++group) {
    terms.push_back(EvaluateGroupConstraint(row, table, layout, group, share));
  }

  const Fp3 z_to_n = Pow(proof.z, rows.value());
  if (EvaluateAt(terms, proof.constraint_challenge) ==
      EvaluateQuotient(row, layout, rows, key.blowup(), z_to_n) * (z_to_n - Fp(1))) {
    return absl::OkStatus();
  }
  return absl::FailedPreconditionError(absl::StrFormat(
      R"(the constraints of table "%s" do not hold at the out-of-domain point (instance %d, %d rows))",
      table.name, instance, rows.value()));
}

}  // namespace spillway
