// The AIR file, which includes the preprocessed columns; see docs/formats.md. Parsing replays the
// file through AirBuilder, so the builder's checks apply to it.
#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "spillway/air.h"
#include "stark/air/builder.h"
#include "stark/air/validate.h"
#include "stark/protocol/air_format.h"
#include "stark/protocol/words.h"
#include "util/exceptions.h"
#include "util/status_macros.h"

namespace spillway {
namespace {

absl::StatusOr<Words> SerializeAirFile(const AirBuilder& builder) {
  ASSIGN_OR_RETURN(const BuiltAir air, builder.Build());
  RETURN_IF_ERROR(Validate(air.spec));
  Words words = {kAirFormat.magic, kAirFormat.version};
  WriteAir(air.spec, words);
  for (const TableData& table : air.data) {
    words.push_back(table.rows_together);
    for (const Words& column : table.preprocessed) {
      words.append_range(column);
    }
  }
  return words;
}

// Adds a table's columns to `builder`, reading the preprocessed values, and returns its nodes.
absl::StatusOr<std::vector<Expr>> ReplayNodes(const TableSpec& table, uint32_t id,
                                              const std::vector<Expr>& publics, WordReader& reader,
                                              AirBuilder& builder) {
  std::vector<Expr> main(table.main.size());  // AnswerLookups adds a lookup table's own
  for (size_t c = 0; c < main.size() && table.presence != Presence::kLookup; ++c) {
    main[c] = builder.AddMain(id, table.main[c]);
  }
  std::vector<Expr> preprocessed;
  for (const std::string& name : table.preprocessed) {
    ASSIGN_OR_RETURN(const WordSpan cells, reader.TakeElements(table.fixed_rows));
    preprocessed.push_back(builder.AddPreprocessed(id, name, {cells.begin(), cells.end()}));
  }
  std::vector<Expr> periodic;
  periodic.reserve(table.periodic.size());
  for (const auto& [name, values] : table.periodic) {
    periodic.push_back(builder.AddPeriodic(id, name, values));
  }
  return EvaluateNodes<Expr>(table, [&](const Node& node) {
    if (!node.is_column()) return node.kind == NodeKind::kPublic ? publics[node.a] : Fp(node.a);
    const Expr& column = (node.kind == NodeKind::kMain           ? main
                          : node.kind == NodeKind::kPreprocessed ? preprocessed
                                                                 : periodic)[node.a];
    return node.on_next_row() ? column.Next() : column;
  });
}

absl::Status ReplayTable(const TableSpec& table, const std::vector<Expr>& publics,
                         WordReader& reader, AirBuilder& builder) {
  const uint32_t id = builder.AddTable(table.name);
  ASSIGN_OR_RETURN(const uint64_t rows_together, reader.TakeNumber(1, UINT32_MAX, "rows_together"));
  if (table.presence == Presence::kSplit) builder.AllowSplitting(id, rows_together);
  if (table.fixed_rows != 0) builder.SetHeight(id, table.fixed_rows);
  ASSIGN_OR_RETURN(const std::vector<Expr> nodes, ReplayNodes(table, id, publics, reader, builder));
  for (const Constraint& constraint : table.constraints) {
    builder.Constrain(id, constraint.name, constraint.rows, {nodes[constraint.zero]});
  }
  for (const Interaction& interaction : table.interactions) {
    std::vector<Expr> tuple(interaction.tuple.size());
    std::ranges::transform(interaction.tuple, tuple.begin(),
                           [&](NodeId node) { return nodes[node]; });
    if (table.presence == Presence::kLookup) {
      builder.AnswerLookups(id, {interaction.bus}, tuple);
    } else {
      builder.AddInteraction(id, {interaction.bus}, tuple, nodes[interaction.multiplicity],
                             interaction.bound);
    }
  }
  return absl::OkStatus();
}

absl::Status ReplayAirFile(std::span<const uint8_t> bytes, AirBuilder& builder) {
  ASSIGN_OR_RETURN(const Words words, FromBytes(bytes));
  WordReader reader(words);
  RETURN_IF_ERROR(ExpectFormat(kAirFormat, reader));
  ASSIGN_OR_RETURN(const AirSpec air, ReadAir(reader));
  RETURN_IF_ERROR(Validate(air));
  std::vector<bool> has_lookup_table(air.buses.size());
  for (const TableSpec& table : air.tables) {
    for (const Interaction& interaction : table.interactions) {
      if (table.presence != Presence::kLookup) break;
      // The builder also rejects this, but only after copying the bus's name per interaction.
      if (has_lookup_table[interaction.bus])
        return absl::InvalidArgumentError(
            absl::StrFormat("bus %d has two lookup tables", interaction.bus));
      has_lookup_table[interaction.bus] = true;
    }
  }
  std::vector<Expr> publics;
  publics.reserve(air.publics.size());
  for (const std::string& name : air.publics) publics.push_back(builder.Public(name));
  for (const BusSpec& bus : air.buses) builder.AddBus(bus.name, static_cast<int>(bus.width));
  for (const TableSpec& table : air.tables) {
    RETURN_IF_ERROR(ReplayTable(table, publics, reader, builder));
  }
  RETURN_IF_ERROR(reader.ExpectEnd());
  ASSIGN_OR_RETURN(const Words reserialized, SerializeAirFile(builder));
  return reserialized == words
             ? absl::OkStatus()
             : absl::InvalidArgumentError(
                   "non-canonical encoding: the file differs from the output of Air::Serialize");
}

}  // namespace

absl::StatusOr<std::vector<uint8_t>> Air::Serialize() const {
  return CatchExceptions([&]() -> absl::StatusOr<std::vector<uint8_t>> {
    ASSIGN_OR_RETURN(const Words words, SerializeAirFile(*builder_));
    return ToBytes(words);
  });
}

absl::StatusOr<Air> Air::Parse(std::span<const uint8_t> bytes) {
  return CatchExceptions([&]() -> absl::StatusOr<Air> {
    Air air;
    const absl::Status status = ReplayAirFile(bytes, *air.builder_);
    if (status.ok()) return air;
    return absl::InvalidArgumentError(absl::StrCat("unreadable AIR: ", status.message()));
  });
}

}  // namespace spillway
