#include "stark/air/layout.h"

#include <algorithm>
#include <cstdint>
#include <vector>

#include "stark/air/logup.h"
#include "stark/air/table_error.h"

namespace spillway {
namespace {

// Evaluating an expression over this type gives its degree, saturated so that it cannot overflow.
struct Degree {
  uint32_t value = 0;

  friend Degree operator+(Degree a, Degree b) { return {std::max(a.value, b.value)}; }
  friend Degree operator-(Degree a, Degree b) { return a + b; }
  friend Degree operator*(Degree a, Degree b) { return {std::min(a.value + b.value, 1U << 30)}; }
  friend bool operator==(Degree a, Degree b) = default;
};

// Constraints up to this degree need no cosets beyond the LDE's, at any blowup.
constexpr uint32_t kFreeDegree = 3;

Fraction<Degree> GetFractionDegrees(const Interaction& interaction,
                                    const std::vector<Degree>& degrees) {
  Degree fingerprint;
  for (const NodeId element : interaction.tuple) fingerprint = fingerprint + degrees[element];
  return {degrees[interaction.multiplicity], fingerprint};
}

uint32_t GetGroupDegree(const Fraction<Degree>& sum) { return sum.Residue(Degree{1}).value; }

}  // namespace

uint32_t TableLayout::GetColumnIndex(const Node& node) const {
  const auto index = static_cast<uint32_t>(node.a);
  if (node.kind == NodeKind::kMain) return main.begin + index;
  return (node.kind == NodeKind::kPreprocessed ? preprocessed : periodic).begin + index;
}

absl::StatusOr<TableLayout> ComputeLayout(const AirSpec& air, const TableSpec& table) {
  const std::vector<Degree> degrees = EvaluateNodes<Degree>(
      table, [](const Node& node) { return Degree{node.is_column() ? 1U : 0U}; });

  uint32_t degree = 2;
  for (const Constraint& constraint : table.constraints) {
    const bool on_boundary = constraint.rows == Rows::kFirst || constraint.rows == Rows::kLast;
    degree = std::max(degree, degrees[constraint.zero].value + (on_boundary ? 1 : 0));
    if (degree > kMaxDegree) {
      return TableError(table, "constraint \"", constraint.name, "\" has degree ", degree,
                        ", and the limit is ", kMaxDegree, "; add a column for a subexpression");
    }
  }

  // Consecutive interactions share a column while that does not raise the table's degree.
  TableLayout layout;
  const uint32_t group_limit = std::max(degree, kFreeDegree);
  Fraction<Degree> sum;
  for (uint32_t i = 0; i < table.interactions.size(); ++i) {
    const Fraction<Degree> term = GetFractionDegrees(table.interactions[i], degrees);
    if (i > 0 && GetGroupDegree(sum + term) <= group_limit) {
      sum = sum + term;
      ++layout.groups.back().end;
    } else {
      sum = term;
      layout.groups.push_back({i, i + 1});
    }
    degree = std::max(degree, GetGroupDegree(sum));
    if (degree > kMaxDegree) {
      return TableError(table, "interaction on bus \"", air.buses[table.interactions[i].bus].name,
                        "\" has degree ", degree, ", and the limit is ", kMaxDegree);
    }
  }
  layout.constraint_count = static_cast<uint32_t>(table.constraints.size() + layout.groups.size());

  const auto after = [](Range before, size_t size) {
    return Range{before.end, before.end + static_cast<uint32_t>(size)};
  };
  layout.preprocessed = after({}, table.preprocessed.size());
  layout.main = after(layout.preprocessed, table.main.size());
  layout.aux = after(layout.main, kExtensionDegree * layout.groups.size());
  layout.quotient = after(layout.aux, size_t{kExtensionDegree} * (degree - 1));
  layout.periodic = after(layout.quotient, table.periodic.size());

  layout.opens_next.resize(layout.committed_width());
  for (const Node& node : table.nodes) {
    if (node.on_next_row() && node.kind != NodeKind::kPeriodic) {
      layout.opens_next[layout.GetColumnIndex(node)] = true;
    }
  }
  if (!layout.groups.empty()) {
    std::fill_n(layout.opens_next.begin() + layout.aux.end - kExtensionDegree, kExtensionDegree,
                true);
  }
  for (const PeriodicColumn& column : table.periodic) {
    layout.min_rows = std::max(layout.min_rows, PowerOfTwo::AtLeast(column.values.size()));
  }
  return layout;
}

}  // namespace spillway
