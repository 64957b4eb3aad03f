#include "stark/air/builder.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "stark/air/table_error.h"
#include "util/hash_table.h"
#include "util/status_macros.h"

namespace spillway {

// Copies the terms that one table uses into its own graph, sharing equal nodes and pushing Next
// down to the columns. Nodes are numbered depth first from the roots, so the key does not depend on
// the order in which a compiler evaluates operands.
class AirBuilder::Extractor {
 public:
  Extractor(const std::vector<Term>& terms, std::vector<Node>& nodes)
      : terms_(terms), nodes_(nodes) {}

  // Iterative, since a long sum is a deep tree that would overflow the call stack.
  NodeId Extract(NodeId root) {
    std::vector<Use> stack = {{root, false}};
    while (!stack.empty()) {
      const Use use = stack.back();
      Node node = terms_[use.first].node;
      const bool shifted = use.second || terms_[use.first].shifted;
      if (node.is_operator()) {
        const Use left = {node.a, shifted};
        const Use right = {node.b, shifted};
        if (!extracted_.contains(left) || !extracted_.contains(right)) {
          stack.push_back(extracted_.contains(left) ? right : left);
          continue;
        }
        node.a = extracted_[left];
        node.b = extracted_[right];
      } else if (node.is_column()) {
        node.b = shifted ? 1 : 0;
      }
      const auto [entry, added] = ids_.try_emplace(node, nodes_.size());
      if (added) nodes_.push_back(node);
      extracted_[use] = entry->second;
      stack.pop_back();
    }
    return extracted_[{root, false}];
  }

 private:
  using Use = std::pair<NodeId, bool>;  // a term, and whether it is under a Next

  const std::vector<Term>& terms_;
  std::vector<Node>& nodes_;
  HashMap<Use, NodeId> extracted_;
  HashMap<Node, NodeId> ids_;
};

namespace {

// A proof must include a table that has a set height, a boundary constraint or a public value.
bool IsRequired(const TableSpec& table) {
  const auto is_boundary = [](const Constraint& constraint) {
    return constraint.rows == Rows::kFirst || constraint.rows == Rows::kLast;
  };
  const auto is_public = [](const Node& node) { return node.kind == NodeKind::kPublic; };
  return table.fixed_rows != 0 || std::ranges::any_of(table.constraints, is_boundary) ||
         std::ranges::any_of(table.nodes, is_public);
}

}  // namespace

Expr AirBuilder::Add(const Term& term) {
  Expr expr;
  expr.builder_ = this;
  expr.node_ = static_cast<NodeId>(terms_.size());
  terms_.push_back(term);
  return expr;
}

NodeId AirBuilder::GetTerm(const Expr& expr) {
  if (expr.builder_ == this) return expr.node_;
  if (expr.builder_ != nullptr) {
    first_error_.Update(absl::InvalidArgumentError("an expression belongs to another Air"));
  }
  return Add({{NodeKind::kConstant, expr.constant_.value()}}).node_;
}

NodeId AirBuilder::GetTermInTable(uint32_t table, const Expr& expr) {
  const NodeId term = GetTerm(expr);
  if (const uint32_t owner = terms_[term].table.value_or(table); owner != table) {
    Refuse(table, absl::StrFormat(
                      R"(expression reads a column of table "%s"; connect the tables with a bus)",
                      drafts_[owner].spec.name));
  }
  return term;
}

Expr AirBuilder::Apply(NodeKind kind, const Expr& a, const Expr& b) {
  AirBuilder* const self = a.builder_ != nullptr ? a.builder_ : b.builder_;
  if (self == nullptr) return ApplyOperator(kind, a.constant_, b.constant_);
  const Fp identity(kind == NodeKind::kMultiply ? 1 : 0);
  if (b.builder_ == nullptr && b.constant_ == identity) return a;
  if (a.builder_ == nullptr && a.constant_ == identity && kind != NodeKind::kSubtract) return b;

  const NodeId left = self->GetTerm(a);
  const std::optional<uint32_t> table = self->terms_[left].table;
  const NodeId right = table.has_value() ? self->GetTermInTable(*table, b) : self->GetTerm(b);
  return self->Add({.node = {kind, left, right},
                    .reads_next = self->terms_[left].reads_next || self->terms_[right].reads_next,
                    .table = table.has_value() ? table : self->terms_[right].table});
}

Expr AirBuilder::Next(const Expr& expr) {
  if (expr.builder_ == nullptr) return expr;
  Term term = expr.builder_->terms_[expr.node_];
  if (!term.table.has_value()) return expr;
  if (term.reads_next) {
    expr.builder_->Refuse(*term.table, "Next() is applied twice; only one row ahead can be read");
  }
  term.shifted = term.reads_next = true;
  return expr.builder_->Add(term);
}

void AirBuilder::Refuse(uint32_t table, std::string_view problem) {
  if (first_error_.ok()) first_error_ = TableError(drafts_[table].spec, std::string(problem));
}

uint32_t AirBuilder::AddTable(std::string_view name) {
  drafts_.emplace_back().spec.name = name;
  return static_cast<uint32_t>(drafts_.size() - 1);
}

Bus AirBuilder::AddBus(std::string_view name, int width) {
  buses_.push_back({std::string(name), static_cast<uint32_t>(width)});
  lookup_table_counts_.push_back(0);
  received_.push_back(false);
  return {static_cast<uint32_t>(buses_.size() - 1)};
}

Expr AirBuilder::Public(std::string_view name) {
  const auto [entry, added] = public_indices_.try_emplace(std::string(name), publics_.size());
  if (added) publics_.emplace_back(name);
  return Add({{NodeKind::kPublic, entry->second}});
}

Expr AirBuilder::AddColumn(uint32_t table, NodeKind kind, uint64_t index) {
  return Add({.node = {kind, index}, .table = table});
}

Expr AirBuilder::AddMain(uint32_t table, std::string_view name) {
  std::vector<std::string>& columns = drafts_[table].spec.main;
  columns.emplace_back(name);
  return AddColumn(table, NodeKind::kMain, columns.size() - 1);
}

Expr AirBuilder::AddPreprocessed(uint32_t table, std::string_view name,
                                 std::vector<uint64_t> values) {
  const auto invalid =
      std::ranges::find_if(values, [](uint64_t value) { return value >= kModulus; });
  if (invalid != values.end()) {
    Refuse(table, absl::StrFormat(R"(preprocessed column "%s", row %d: %d is not below p)",
                                  std::string(name), invalid - values.begin(), *invalid));
  }
  SetHeight(table, values.size());
  Draft& draft = drafts_[table];
  draft.spec.preprocessed.emplace_back(name);
  draft.data.preprocessed.push_back(std::move(values));
  return AddColumn(table, NodeKind::kPreprocessed, draft.spec.preprocessed.size() - 1);
}

Expr AirBuilder::AddPeriodic(uint32_t table, std::string_view name, std::vector<uint64_t> values) {
  std::vector<PeriodicColumn>& columns = drafts_[table].spec.periodic;
  columns.push_back({std::string(name), std::move(values)});
  return AddColumn(table, NodeKind::kPeriodic, columns.size() - 1);
}

void AirBuilder::Constrain(uint32_t table, std::string_view name, Rows rows,
                           const std::vector<Expr>& zeros) {
  for (size_t i = 0; i < zeros.size(); ++i) {
    std::string full_name(name);
    if (zeros.size() > 1) absl::StrAppend(&full_name, "[", i, "]");
    drafts_[table].spec.constraints.push_back(
        {std::move(full_name), rows, GetTermInTable(table, zeros[i])});
  }
}

void AirBuilder::AddInteraction(uint32_t table, Bus bus, const std::vector<Expr>& tuple,
                                const Expr& multiplicity, uint32_t bound) {
  Interaction interaction = {bus.id, {}, GetTermInTable(table, multiplicity), bound};
  for (const Expr& element : tuple) interaction.tuple.push_back(GetTermInTable(table, element));
  drafts_[table].spec.interactions.push_back(std::move(interaction));
}

void AirBuilder::Interact(uint32_t table, Bus bus, const std::vector<Expr>& tuple,
                          const Multiplicity& times, bool sends) {
  if (bus.id >= buses_.size())
    return Refuse(table, absl::StrCat("bus ", bus.id, " belongs to another Air"));
  if (!sends) received_[bus.id] = true;
  const Expr& count = times.count_;
  uint64_t bound = 1;
  if (count.builder_ == nullptr) {
    bound = count.constant_.value();
    if (bound > UINT32_MAX)
      return Refuse(table,
                    absl::StrCat("constant multiplicity is ", bound, ", expected [0, 2^32)"));
  } else if (times.promised_bound_ >= 0) {
    bound = static_cast<uint64_t>(times.promised_bound_);
  } else {
    Constrain(table, absl::StrCat("the selector for bus ", buses_[bus.id].name, " is 0 or 1"),
              Rows::kEvery, {count * (count - 1)});
  }
  AddInteraction(table, bus, tuple, sends ? count : -count, static_cast<uint32_t>(bound));
}

void AirBuilder::AnswerLookups(uint32_t table, Bus bus, const std::vector<Expr>& columns) {
  if (bus.id >= buses_.size())
    return Refuse(table, absl::StrCat("bus ", bus.id, " belongs to another Air"));
  ++lookup_table_counts_[bus.id];
  ++drafts_[table].lookup_bus_count;
  AddInteraction(table, bus, columns, -AddMain(table, "uses on bus " + buses_[bus.id].name), 0);
}

void AirBuilder::SetHeight(uint32_t table, uint64_t rows) {
  uint64_t& fixed_rows = drafts_[table].spec.fixed_rows;
  if (!std::has_single_bit(rows)) {
    Refuse(table, absl::StrFormat("height must be a power of two, not %d", rows));
  } else if (fixed_rows != 0 && fixed_rows != rows) {
    Refuse(table, absl::StrFormat("height is set to both %d and %d", fixed_rows, rows));
  }
  fixed_rows = rows;
}

void AirBuilder::AllowSplitting(uint32_t table, uint32_t rows_together) {
  constexpr uint32_t kMaxRowsTogether = 1 << 20;
  if (rows_together == 0 || rows_together > kMaxRowsTogether) {
    Refuse(table, absl::StrFormat("rows_together is %d, and must be 1 to %d", rows_together,
                                  kMaxRowsTogether));
  }
  drafts_[table].splits = true;
  drafts_[table].data.rows_together = rows_together;
}

absl::Status AirBuilder::CheckLookupBuses() const {
  for (size_t bus = 0; bus < buses_.size(); ++bus) {
    if (lookup_table_counts_[bus] > 1 || (lookup_table_counts_[bus] == 1 && received_[bus])) {
      return absl::InvalidArgumentError(absl::StrFormat(
          R"(bus "%s": once a table answers lookups on it, nothing else may receive from it)",
          buses_[bus].name));
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<BuiltAir> AirBuilder::Build() const {
  RETURN_IF_ERROR(first_error_);
  RETURN_IF_ERROR(CheckLookupBuses());
  BuiltAir air = {{publics_, buses_, {}}, {}};
  for (const Draft& draft : drafts_) {
    TableSpec& table = air.spec.tables.emplace_back(draft.spec);
    air.data.push_back(draft.data);

    Extractor extractor(terms_, table.nodes);
    HashSet<std::pair<Rows, NodeId>> seen_constraints;  // many interactions share a selector
    for (Constraint& constraint : std::exchange(table.constraints, {})) {
      constraint.zero = extractor.Extract(constraint.zero);
      if (seen_constraints.emplace(constraint.rows, constraint.zero).second) {
        table.constraints.push_back(std::move(constraint));
      }
    }
    for (Interaction& interaction : table.interactions) {
      for (NodeId& element : interaction.tuple) element = extractor.Extract(element);
      interaction.multiplicity = extractor.Extract(interaction.multiplicity);
    }

    if (draft.splits && table.fixed_rows != 0) {
      return TableError(table, "a table with a set height (", table.fixed_rows,
                        ") cannot be split");
    }
    if (draft.lookup_bus_count > 0) {
      if (table.interactions.size() != draft.lookup_bus_count) {
        return TableError(table, "a lookup table cannot also send or receive");
      }
      table.presence = Presence::kLookup;
    } else if (draft.splits) {
      table.presence = Presence::kSplit;
    } else if (IsRequired(table)) {
      table.presence = Presence::kRequired;
    }
  }
  return air;
}

}  // namespace spillway
