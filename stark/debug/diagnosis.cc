#include "stark/debug/diagnosis.h"

#include <array>
#include <cstdint>
#include <deque>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "stark/debug/bus_audit.h"
#include "stark/debug/instance_view.h"
#include "util/status_macros.h"

namespace spillway {
namespace {

absl::Status CheckCells(const InstanceView& view, Workspace& host) {
  if (view.spec.presence == Presence::kLookup) return absl::OkStatus();
  for (uint32_t c = 0; c < view.spec.main.size(); ++c) {
    ASSIGN_OR_RETURN(const Lease lease,
                     host.Read({&view.rows.columns()[view.layout.main.begin + c], 1}));
    const Column& column = lease.columns[0];
    for (uint64_t row = 0; column.type == CellType::kU64 && row < view.slice.rows; ++row) {
      if (column[row] < kModulus) continue;
      return absl::InvalidArgumentError(absl::StrFormat(
          R"(table "%s", column "%s", %s: %d is not below p = 2^64 - 2^32 + 1; reduce it first)",
          view.spec.name, view.spec.main[c], view.GetRowName(row), column[row]));
    }
  }
  return absl::OkStatus();
}

// " (pc = 8192, next pc = 8200)": the first few leaves of an expression.
std::string DescribeLeaves(const KeyData& key, const InstanceView& view, NodeId root,
                           const std::vector<Fp>& values) {
  constexpr size_t kMaxShownLeaves = 8;
  std::vector<bool> reached(root + 1);
  reached[root] = true;
  for (NodeId id = root + 1; id-- > 0;) {
    const Node& node = view.spec.nodes[id];
    if (reached[id] && node.is_operator()) reached[node.a] = reached[node.b] = true;
  }
  std::vector<std::string> shown;
  for (NodeId id = 0; id <= root && shown.size() <= kMaxShownLeaves; ++id) {
    const Node& node = view.spec.nodes[id];
    if (!reached[id] || node.is_operator() || node.kind == NodeKind::kConstant) continue;
    const std::string name = node.is_column() ? view.GetColumnName(node) : key.air.publics[node.a];
    shown.push_back(shown.size() < kMaxShownLeaves
                        ? absl::StrCat(name, " = ", FormatSigned(values[id]))
                        : "...");
  }
  return shown.empty() ? "" : absl::StrCat(" (", absl::StrJoin(shown, ", "), ")");
}

// The check programs find the failing row quickly; EvaluateRow then identifies the constraint.
absl::Status CheckConstraints(const KeyData& key, const InstanceView& view, Workspace& host) {
  const uint64_t height = view.slice.height.value();
  ASSIGN_OR_RETURN(const BlockPtr sums, host.Allocate(height, kExtensionDegree));
  RETURN_IF_ERROR(host.Zero(*sums));
  for (const BoundProgram& program : BuildCheckPrograms(key, view.table)) {
    RETURN_IF_ERROR(view.rows.Run(host, program, sums->words()));
  }
  for (uint64_t row = 0; row < height; ++row) {
    if (LoadCubic<Fp>(sums->words(), row) == Fp3()) continue;
    ASSIGN_OR_RETURN(const std::vector<Fp> values, view.EvaluateRow(host, row));
    const std::array<bool, kRowsKindCount> applies = {true, row + 1 < height, row == 0,
                                                      row + 1 == height};
    for (const Constraint& constraint : view.spec.constraints) {
      if (!applies[static_cast<size_t>(constraint.rows)] || values[constraint.zero] == Fp())
        continue;
      return absl::FailedPreconditionError(absl::StrFormat(
          R"(table "%s", constraint "%s", %s: expected 0, got %s%s)", view.spec.name,
          constraint.name, view.GetRowName(row), FormatSigned(values[constraint.zero]),
          DescribeLeaves(key, view, constraint.zero, values)));
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status Diagnose(const ProvingData& data, ShardSource& source, Workspace& host) {
  std::deque<BusAudit> buses;
  for (uint32_t bus = 0; bus < data.key().air.buses.size(); ++bus)
    buses.emplace_back(data, bus, host);
  const auto check = [&](const InstanceView& view) {
    RETURN_IF_ERROR(CheckCells(view, host));
    RETURN_IF_ERROR(CheckConstraints(data.key(), view, host));
    for (BusAudit& bus : buses) RETURN_IF_ERROR(bus.AddMessages(view));
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(ForEachInstance(data, source, host.store(), check));
  RETURN_IF_ERROR(CheckStatement(data.key(), source.statement()));
  for (BusAudit& bus : buses) RETURN_IF_ERROR(bus.CheckBalance(source));
  return absl::OkStatus();
}

}  // namespace spillway
