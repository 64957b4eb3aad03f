#include "stark/air/validate.h"

#include <algorithm>
#include <bit>
#include <cstdint>

#include "absl/strings/str_format.h"
#include "spillway/field.h"
#include "stark/air/table_error.h"
#include "util/status_macros.h"

namespace spillway {
namespace {

absl::Status ValidateColumns(const TableSpec& table) {
  if (table.main.empty() && table.preprocessed.empty()) {
    return TableError(table, "no main or preprocessed columns");
  }
  if (std::max({table.main.size(), table.preprocessed.size(), table.periodic.size(),
                table.interactions.size()}) > kMaxTableWidth) {
    return TableError(table, "more than ", kMaxTableWidth, " columns or interactions");
  }
  if (table.fixed_rows == 0 ? !table.preprocessed.empty()
                            : !std::has_single_bit(table.fixed_rows) ||
                                  table.fixed_rows > uint64_t{1} << kMaxLogRows) {
    return TableError(table, "height must be a power of two up to 2^", kMaxLogRows, ", not ",
                      table.fixed_rows);
  }
  const uint64_t max_period =
      table.fixed_rows == 0 ? kMaxPeriod : std::min(kMaxPeriod, table.fixed_rows);
  for (const PeriodicColumn& column : table.periodic) {
    if (!std::has_single_bit(column.values.size()) || column.values.size() > max_period) {
      return TableError(table, "periodic column \"", column.name, "\" has ", column.values.size(),
                        " values, and needs a power of two up to ", max_period);
    }
    if (std::ranges::max(column.values) >= kModulus) {
      return TableError(table, "periodic column \"", column.name, "\" has a value not below p");
    }
  }
  return absl::OkStatus();
}

bool IsWellFormed(const AirSpec& air, const TableSpec& table, NodeId id) {
  const Node& node = table.nodes[id];
  switch (node.kind) {
    case NodeKind::kConstant:
      return node.a < kModulus && node.b == 0;
    case NodeKind::kPublic:
      return node.a < air.publics.size() && node.b == 0;
    case NodeKind::kMain:
      return node.a < table.main.size() && node.b <= 1;
    case NodeKind::kPreprocessed:
      return node.a < table.preprocessed.size() && node.b <= 1;
    case NodeKind::kPeriodic:
      return node.a < table.periodic.size() && node.b <= 1;
    default:
      return node.a < id && node.b < id;
  }
}

absl::Status ValidateGraph(const AirSpec& air, const TableSpec& table) {
  const auto exists = [&](NodeId id) { return id < table.nodes.size(); };
  for (NodeId id = 0; exists(id); ++id) {
    if (!IsWellFormed(air, table, id)) return TableError(table, "node ", id, " is malformed");
  }
  if (!std::ranges::all_of(table.constraints, exists, &Constraint::zero)) {
    return TableError(table, "a constraint's node index is out of range");
  }
  for (const Interaction& interaction : table.interactions) {
    if (interaction.bus >= air.buses.size() || !exists(interaction.multiplicity) ||
        !std::ranges::all_of(interaction.tuple, exists)) {
      return TableError(table, "an interaction's bus or node index is out of range");
    }
    const BusSpec& bus = air.buses[interaction.bus];
    if (interaction.tuple.size() != bus.width) {
      return TableError(table, "bus \"", bus.name, "\" carries ", bus.width, " values, not ",
                        interaction.tuple.size());
    }
  }
  return absl::OkStatus();
}

// A lookup table's counts are unconstrained, so its tuples must be preprocessed columns only.
absl::Status ValidateLookupTable(const TableSpec& table) {
  const auto is_fixed = [&](NodeId id) {
    return table.nodes[id].kind == NodeKind::kPreprocessed && !table.nodes[id].on_next_row();
  };
  for (const Interaction& interaction : table.interactions) {
    if (!std::ranges::all_of(interaction.tuple, is_fixed)) {
      return TableError(table, "AnswerLookups accepts only unmodified preprocessed columns");
    }
  }
  if (table.main.size() != table.interactions.size() || !table.constraints.empty()) {
    return TableError(table, "a lookup table can have no constraints or main columns");
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status Validate(const AirSpec& air) {
  if (air.tables.empty() || air.tables.size() > kMaxTables) {
    return absl::InvalidArgumentError(
        absl::StrFormat("the AIR has %d tables, and needs 1 to %d", air.tables.size(), kMaxTables));
  }
  for (const BusSpec& bus : air.buses) {
    if (bus.width == 0 || bus.width > kMaxBusWidth) {
      return absl::InvalidArgumentError(
          absl::StrFormat(R"(bus "%s": width is %d, expected 1 to %d)", bus.name,
                          static_cast<int32_t>(bus.width), kMaxBusWidth));
    }
  }
  for (const TableSpec& table : air.tables) {
    RETURN_IF_ERROR(ValidateColumns(table));
    RETURN_IF_ERROR(ValidateGraph(air, table));
    if (table.presence == Presence::kLookup) RETURN_IF_ERROR(ValidateLookupTable(table));
  }
  return absl::OkStatus();
}

}  // namespace spillway
