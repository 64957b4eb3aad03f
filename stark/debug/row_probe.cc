#include "stark/debug/row_probe.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "absl/hash/hash.h"
#include "absl/strings/str_cat.h"

namespace spillway {
namespace {

template <class ValueOf>
uint64_t HashTuple(const Interaction& interaction, const ValueOf& value_of) {
  uint64_t hash = interaction.bus;
  for (const NodeId element : interaction.tuple) hash = absl::HashOf(hash, value_of(element));
  return hash;
}

uint64_t HashTuple(const Interaction& interaction, const std::vector<Fp>& values) {
  return HashTuple(interaction, [&](NodeId id) { return values[id].value(); });
}

}  // namespace

LookupTableHashes HashLookupTables(const BuiltAir& air) {
  LookupTableHashes lookup_hashes(air.spec.buses.size());
  for (size_t t = 0; t < air.data.size(); ++t) {
    const TableSpec& table = air.spec.tables[t];
    if (table.presence != Presence::kLookup) continue;
    for (const Interaction& interaction : table.interactions) {
      for (uint64_t row = 0; row < table.fixed_rows; ++row) {
        const auto cell = [&](NodeId id) {
          return air.data[t].preprocessed[table.nodes[id].a][row];
        };
        lookup_hashes[interaction.bus].insert(HashTuple(interaction, cell));
      }
    }
  }
  return lookup_hashes;
}

RowProbe::RowProbe(const BuiltAir& air, uint32_t table, const LookupTableHashes& lookup_hashes,
                   std::span<const uint64_t> public_values)
    : buses_(air.spec.buses),
      table_(air.spec.tables[table]),
      data_(air.data[table]),
      lookup_hashes_(lookup_hashes),
      public_values_(public_values) {
  for (uint32_t c = 0; c < table_.main.size(); ++c) readers_.push_back(FindReaders(c));
}

RowProbe::Readers RowProbe::FindReaders(uint32_t column) const {
  Readers readers;
  std::vector<uint8_t> reads(table_.nodes.size());
  for (NodeId id = 0; id < reads.size(); ++id) {
    const Node& node = table_.nodes[id];
    reads[id] = node.is_operator() ? reads[node.a] | reads[node.b]
                                   : node.kind == NodeKind::kMain && node.a == column;
    if (reads[id] != 0) readers.nodes.push_back(id);
  }
  const auto is_reader = [&](NodeId id) { return reads[id] != 0; };
  for (const Constraint& constraint : table_.constraints) {
    if (is_reader(constraint.zero)) readers.constraints.push_back(&constraint);
  }
  for (const Interaction& interaction : table_.interactions) {
    if (is_reader(interaction.multiplicity) || std::ranges::any_of(interaction.tuple, is_reader)) {
      readers.interactions.push_back(&interaction);
    }
  }
  return readers;
}

RowProbe::Evaluation RowProbe::EvaluateRow(const RowWindow& window, uint32_t row_offset) const {
  const uint64_t row = (window.row + window.height - row_offset) % window.height;
  const auto leaf = [&](const Node& node) {
    const uint64_t index = (row + node.b) % window.height;
    switch (node.kind) {
      case NodeKind::kPublic:
        return Fp(public_values_[node.a]);
      case NodeKind::kMain:
        return Fp(window.cells[1 - row_offset + node.b][node.a]);
      case NodeKind::kPreprocessed:
        return Fp(data_.preprocessed[node.a][index]);
      case NodeKind::kPeriodic:
        return Fp(table_.periodic[node.a].values[index % table_.periodic[node.a].values.size()]);
      default:
        return Fp(node.a);
    }
  };
  return {row, row_offset, EvaluateNodes<Fp>(table_, leaf)};
}

absl::Status RowProbe::MoveTo(const RowWindow& window) {
  height_ = window.height;
  evaluations_.clear();
  for (uint32_t row_offset = 0; row_offset < std::min(height_, uint64_t{2}); ++row_offset) {
    evaluations_.push_back(EvaluateRow(window, row_offset));
    const char* const location = row_offset == 0 ? "" : " on the row before";
    for (const Constraint& constraint : table_.constraints) {
      if (IsSatisfied(constraint, evaluations_.back())) continue;
      return absl::FailedPreconditionError(
          absl::StrCat("constraint \"", constraint.name, "\" does not hold", location));
    }
    for (const Interaction& interaction : table_.interactions) {
      if (IsLookupValid(interaction, evaluations_.back())) continue;
      return absl::FailedPreconditionError(absl::StrCat(
          "a lookup on bus \"", buses_[interaction.bus].name, "\" is not in its table", location));
    }
  }
  return absl::OkStatus();
}

bool RowProbe::IsSatisfied(const Constraint& constraint, const Evaluation& evaluation) const {
  const bool last = evaluation.row + 1 == height_;
  const std::array<bool, kRowsKindCount> applies = {true, !last, evaluation.row == 0, last};
  return !applies[static_cast<size_t>(constraint.rows)] ||
         evaluation.values[constraint.zero] == Fp();
}

bool RowProbe::IsLookupValid(const Interaction& interaction, const Evaluation& evaluation) const {
  return lookup_hashes_[interaction.bus].empty() ||
         evaluation.values[interaction.multiplicity] == Fp() ||
         lookup_hashes_[interaction.bus].contains(HashTuple(interaction, evaluation.values));
}

CellEffect RowProbe::CompareMessages(const Readers& readers,
                                     const std::vector<Evaluation>& changed) const {
  CellEffect effect;
  Fp imbalance;
  for (size_t i = 0; i < changed.size(); ++i) {
    const std::vector<Fp>& before = evaluations_[i].values;
    const std::vector<Fp>& after = changed[i].values;
    for (const Interaction* interaction : readers.interactions) {
      if (!lookup_hashes_[interaction->bus].empty()) continue;
      const uint64_t old_hash = HashTuple(*interaction, before);
      const uint64_t new_hash = HashTuple(*interaction, after);
      const Fp multiplicity = before[interaction->multiplicity];
      imbalance =
          imbalance + after[interaction->multiplicity] * Fp(new_hash) - multiplicity * Fp(old_hash);
      effect.changes_multiplicity |= after[interaction->multiplicity] != multiplicity;
      if (multiplicity == Fp() || old_hash == new_hash) continue;
      uint32_t index = 0;
      while (before[interaction->tuple[index]] == after[interaction->tuple[index]]) ++index;
      const NodeId element = interaction->tuple[index];
      effect.messages.push_back(
          {old_hash, new_hash, multiplicity, index, after[element] - before[element]});
    }
  }
  effect.is_balanced = imbalance == Fp();
  return effect;
}

std::optional<CellEffect> RowProbe::TryChange(uint32_t column, Fp value) {
  const Readers& readers = readers_[column];
  std::vector<Fp> saved;
  bool is_valid = true;
  for (Evaluation& evaluation : evaluations_) {
    std::vector<Fp>& values = evaluation.values;
    for (const NodeId id : readers.nodes) {
      const Node& node = table_.nodes[id];
      saved.push_back(values[id]);
      if (node.is_operator()) {
        values[id] = ApplyOperator(node.kind, values[node.a], values[node.b]);
      } else if (node.b == evaluation.row_offset || height_ == 1) {
        values[id] = value;
      }
    }
    for (const Constraint* constraint : readers.constraints)
      is_valid &= IsSatisfied(*constraint, evaluation);
    for (const Interaction* interaction : readers.interactions)
      is_valid &= IsLookupValid(*interaction, evaluation);
  }
  std::vector<Evaluation> changed;
  if (is_valid && !readers.interactions.empty()) changed = evaluations_;

  auto old_value = saved.begin();
  for (Evaluation& evaluation : evaluations_) {
    for (const NodeId id : readers.nodes) evaluation.values[id] = *old_value++;
  }
  if (!is_valid) return std::nullopt;
  return CompareMessages(readers, changed);
}

std::vector<RowMessage> RowProbe::ListMessages(const RowWindow& window) const {
  const std::vector<Fp> values = EvaluateRow(window, 0).values;
  std::vector<RowMessage> messages;
  for (uint32_t i = 0; i < table_.interactions.size(); ++i) {
    const Interaction& interaction = table_.interactions[i];
    const Fp multiplicity = values[interaction.multiplicity];
    if (multiplicity == Fp() || !lookup_hashes_[interaction.bus].empty()) continue;
    messages.push_back({HashTuple(interaction, values), i, IsSend(multiplicity)});
  }
  return messages;
}

}  // namespace spillway
