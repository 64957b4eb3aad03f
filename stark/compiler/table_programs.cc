#include "stark/compiler/table_programs.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "stark/air/logup.h"
#include "stark/compiler/program_parameters.h"
#include "util/hash_table.h"

namespace spillway {
namespace {

using Value = ProgramBuilder::Value;

// A program's groups share one inversion, and their fractions stay in registers until then.
constexpr uint32_t kGroupsPerProgram = 8;
// A group with a tuple longer than this needs every register, so it starts a new program.
constexpr size_t kLongTuple = 64;
// Each tuple key needs two columns of scratch memory.
constexpr uint32_t kKeysPerProgram = 8;

// Emits one table's expressions into one program. Implements the Row interface of logup.h.
class RowEmitter : public ProgramBuilder {
 public:
  RowEmitter(const KeyData& key, uint32_t table, bool on_trace)
      : ProgramBuilder(key.layouts[table].periodic, on_trace),
        nodes_(key.air.tables[table].nodes),
        layout_(key.layouts[table]),
        slots_(key) {}

  // Calls `on_load` after the first load of each column node. `on_load` may emit instructions.
  void set_on_load(std::function<void(NodeId)> on_load) { on_load_ = std::move(on_load); }

  // Iterative, since a long sum is a deep tree that would overflow the call stack.
  Value operator[](NodeId root) {
    std::vector<NodeId> stack = {root};
    while (!stack.empty()) {
      const NodeId id = stack.back();
      const Node& node = nodes_[id];
      if (values_.contains(id)) {
        stack.pop_back();
      } else if (!node.is_operator()) {
        values_[id] = EmitLeaf(node);
        if (on_load_ && node.is_column()) on_load_(id);
      } else if (!values_.contains(node.a) || !values_.contains(node.b)) {
        stack.push_back(values_.contains(node.a) ? node.b : static_cast<NodeId>(node.a));
      } else {
        const Value value = ApplyOperator(node.kind, values_.at(node.a), values_.at(node.b));
        values_[id] = value;
      }
    }
    return values_[root];
  }

  Fraction<Value> GetFraction(const Interaction& interaction) {
    Value sum = EmptySum();
    uint32_t power = slots_.beta_powers;
    for (const NodeId element : interaction.tuple) {
      sum = Accumulate(sum, std::exchange(power, power + kExtensionDegree), (*this)[element]);
    }
    Value fingerprint = Reduce(sum);
    fingerprint = fingerprint + Parameter(ParameterSlots::kBusAlpha, ValueKind::kCubic);
    fingerprint = fingerprint + Constant(Fp(interaction.bus));
    return {(*this)[interaction.multiplicity], fingerprint};
  }

  Value GetCubic(uint32_t column, bool next) { return Load(column, ValueKind::kCubic, next); }

 private:
  Value EmitLeaf(const Node& node) {
    if (node.is_column())
      return Load(layout_.GetColumnIndex(node), ValueKind::kBase, node.on_next_row());
    if (node.kind == NodeKind::kConstant) return Constant(Fp(node.a));
    return Parameter(ParameterSlots::kPublics + static_cast<uint32_t>(node.a), ValueKind::kBase);
  }

  const std::vector<Node>& nodes_;
  const TableLayout& layout_;
  ParameterSlots slots_;
  std::function<void(NodeId)> on_load_;
  HashMap<uint64_t, Value> values_;
};

// Evaluating an expression over this type gives its only column node, or kNone or kSeveral.
struct SoleColumn {
  static constexpr NodeId kNone = ~NodeId{0}, kSeveral = kNone - 1;
  NodeId node = kNone;

  friend SoleColumn operator+(SoleColumn a, SoleColumn b) {
    if (a.node == kNone || a.node == b.node) return b;
    return b.node == kNone ? a : SoleColumn{kSeveral};
  }
  friend SoleColumn operator-(SoleColumn a, SoleColumn b) { return a + b; }
  friend SoleColumn operator*(SoleColumn a, SoleColumn b) { return a + b; }
};

// Packs constraints into programs in declaration order. A single-column constraint, such as a bit
// check, is instead emitted at that column's first load, so it adds no memory traffic.
class ConstraintPacker {
 public:
  ConstraintPacker(const KeyData& key, uint32_t table, bool on_trace, size_t input_limit)
      : key_(key), table_id_(table), on_trace_(on_trace), input_limit_(input_limit) {}

  Programs Pack() && {
    const TableSpec& table = key_.air.tables[table_id_];
    const std::vector<SoleColumn> sole = EvaluateNodes<SoleColumn>(table, [&](const Node& node) {
      return node.is_column() ? SoleColumn{static_cast<NodeId>(&node - table.nodes.data())}
                              : SoleColumn{};
    });
    const auto column_of = [&](uint32_t c) { return sole[table.constraints[c].zero].node; };
    const auto count = static_cast<uint32_t>(table.constraints.size());
    for (uint32_t c = 0; c < count; ++c) {
      if (column_of(c) < SoleColumn::kSeveral) deferred_constraints_[column_of(c)].push_back(c);
    }
    for (uint32_t c = 0; c < count; ++c) {
      if (column_of(c) >= SoleColumn::kSeveral) EmitIntoProgram([&] { EmitConstraint(c); });
    }
    for (uint32_t group = 0; !on_trace_ && group < layout().groups.size(); ++group) {
      EmitIntoProgram([&] { EmitGroup(group); });
    }
    for (uint32_t c = 0; c < count; ++c) {
      if (deferred_constraints_.contains(column_of(c)))
        EmitIntoProgram([&] { (*row_)[column_of(c)]; });
    }
    FinishProgram();
    return std::move(programs_);
  }

 private:
  const TableLayout& layout() const { return key_.layouts[table_id_]; }

  void EmitIntoProgram(const std::function<void()>& emit) {
    const bool first = row_ == nullptr;
    if (first) {
      row_ = std::make_unique<RowEmitter>(key_, table_id_, on_trace_);
      row_->set_on_load([this](NodeId column) {
        if (auto entry = deferred_constraints_.extract(column)) {
          for (const uint32_t c : entry.mapped()) EmitConstraint(c);
        }
      });
    }
    emit();
    // Raise the budget so that constraints sharing a large subexpression compute it once.
    if (first) budget_ = std::max(kProgramCost, row_->cost() + row_->cost() / 4);
    if (row_->cost() >= budget_ || row_->input_count() >= input_limit_) FinishProgram();
  }

  void EmitConstraint(uint32_t index) {
    const Constraint& constraint = key_.air.tables[table_id_].constraints[index];
    Combine(index, constraint.rows, (*row_)[constraint.zero]);
  }

  // The last group's constraint subtracts every other group's column. To avoid one program reading
  // all of them, each program adds the columns that it has already loaded to the scratch output.
  // The last group reads that sum in place of the first column, and zero for the others.
  void EmitGroup(uint32_t group) {
    struct ProgramRow {
      Fraction<Value> GetFraction(const Interaction& term) { return row.GetFraction(term); }
      Value GetCubic(uint32_t column, bool next) {
        if (column >= first_column) return row.GetCubic(column, next);
        if (column != layout.GetGroupColumn(0)) return row.Constant(Fp());
        return row.GetCubic(GetFirstOutputColumn(layout) + kExtensionDegree, false);
      }
      RowEmitter& row;
      const TableLayout& layout;
      uint32_t first_column;
    };
    const TableSpec& table = key_.air.tables[table_id_];
    ProgramRow row = {*row_, layout(), layout().GetGroupColumn(pending_groups_.begin)};
    const Value share = row_->Parameter(ParameterSlots::kShare, ValueKind::kCubic);
    Combine(table.constraints.size() + group, Rows::kEvery,
            EvaluateGroupConstraint(row, table, layout(), group, share));
    pending_groups_.end = group + 1;
    if (pending_groups_.end == layout().groups.size()) pending_groups_.begin = pending_groups_.end;
  }

  void FlushPendingGroups() {
    if (pending_groups_.size() == 0) return;
    Value sum = row_->GetCubic(layout().GetGroupColumn(pending_groups_.begin), false);
    while (++pending_groups_.begin < pending_groups_.end) {
      sum = sum + row_->GetCubic(layout().GetGroupColumn(pending_groups_.begin), false);
    }
    row_->AddTo(kExtensionDegree, sum);
  }

  void Combine(uint32_t index, Rows rows, Value zero) {
    std::optional<Value>& sum = sums_[static_cast<size_t>(rows)];
    sum = row_->Accumulate(sum.has_value() ? *sum : row_->EmptySum(),
                           ParameterSlots(key_).coefficients + kExtensionDegree * index, zero);
  }

  // Returns kScale times the selector for `rows`, which makes the constraint vanish on all of H.
  Value EmitSelector(Rows rows) {
    const Value scale = row_->Parameter(ParameterSlots::kScale, ValueKind::kBase);
    if (rows == Rows::kEvery) return scale;
    if (rows != Rows::kTransition) {
      return scale * row_->Load(GetFirstRowColumn(layout()), ValueKind::kBase, rows == Rows::kLast);
    }
    const Value x = row_->Load(GetPointColumn(layout()), ValueKind::kBase, false);
    return scale * (x - row_->Parameter(ParameterSlots::kLastPoint, ValueKind::kBase));
  }

  void FinishProgram() {
    FlushPendingGroups();
    std::optional<Value> total;
    for (size_t rows = 0; rows < sums_.size(); ++rows) {
      const std::optional<Value> sum = std::exchange(sums_[rows], std::nullopt);
      if (!sum.has_value()) continue;
      const Value reduced = row_->Reduce(*sum);
      const Value term = reduced * EmitSelector(static_cast<Rows>(rows));
      total = total.has_value() ? *total + term : term;
    }
    if (!total.has_value()) return;
    row_->AddTo(0, *total);
    programs_.push_back(std::exchange(row_, nullptr)->Finish());
  }

  const KeyData& key_;
  uint32_t table_id_;
  bool on_trace_;
  size_t input_limit_;
  Range pending_groups_;  // groups of this program that the last group has yet to subtract
  HashMap<NodeId, std::vector<uint32_t>> deferred_constraints_;  // constraints, by their column
  std::unique_ptr<RowEmitter> row_;
  std::array<std::optional<Value>, kRowsKindCount> sums_;
  uint64_t budget_ = 0;
  Programs programs_;
};

}  // namespace

Programs BuildCompositionPrograms(const KeyData& key, uint32_t table, size_t input_limit) {
  return ConstraintPacker(key, table, /*on_trace=*/false, input_limit).Pack();
}

Programs BuildCheckPrograms(const KeyData& key, uint32_t table) {
  return ConstraintPacker(key, table, /*on_trace=*/true, SIZE_MAX).Pack();
}

Programs BuildAuxPrograms(const KeyData& key, uint32_t table) {
  const std::vector<Range>& groups = key.layouts[table].groups;
  const auto count = static_cast<uint32_t>(groups.size());
  const auto is_long = [&](Range group) {
    return key.air.tables[table].interactions[group.begin].tuple.size() > kLongTuple;
  };
  Programs programs;
  for (uint32_t first = 0, end = 0; first < count; first = end) {
    RowEmitter row(key, table, /*on_trace=*/true);
    std::vector<Value> numerators;
    std::vector<Value> norms;  // the denominators' base-field norms, which are cheap to invert
    do {
      const Fraction<Value> sum = SumGroup(row, key.air.tables[table], groups[end++]);
      const Value adjugate = Adjugate(sum.denominator);
      norms.push_back(ConstantTerm(sum.denominator, adjugate));
      numerators.push_back(sum.numerator * adjugate);
    } while (end < std::min(count, first + kGroupsPerProgram) && row.cost() < kProgramCost &&
             !is_long(groups[end]));
    std::vector<Value> scratch(norms.size());
    InvertAll(norms.data(), scratch.data(), norms.size());
    Value total;
    for (uint32_t i = 0; i < numerators.size(); ++i) {
      const Value fraction = numerators[i] * norms[i];
      if (first + i + 1 < count) row.Store(kExtensionDegree * (first + i), fraction);
      total = i == 0 ? fraction : total + fraction;
    }
    row.AddTo(kExtensionDegree * (count - 1), total);
    programs.push_back(row.Finish());
  }
  return programs;
}

Programs BuildKeyPrograms(const KeyData& key, uint32_t table, uint32_t bus) {
  const std::vector<Interaction>& interactions = key.air.tables[table].interactions;
  std::vector<uint32_t> chosen;
  for (uint32_t i = 0; i < interactions.size(); ++i) {
    if (interactions[i].bus == bus) chosen.push_back(i);
  }
  Programs programs;
  for (size_t first = 0; first < chosen.size(); first += kKeysPerProgram) {
    RowEmitter row(key, table, /*on_trace=*/true);
    const Value ratio = row.Parameter(ParameterSlots::kKeyRatio, ValueKind::kBase);
    for (size_t k = first; k < std::min(chosen.size(), first + kKeysPerProgram); ++k) {
      const Interaction& interaction = interactions[chosen[k]];
      const auto element = [&](size_t j) { return row[interaction.tuple[j]]; };
      row.Store(2 * chosen[k], ComputeTupleKey(ratio, interaction.tuple.size(), element));
      row.Store(2 * chosen[k] + 1, row[interaction.multiplicity]);
    }
    programs.push_back(row.Finish());
  }
  return programs;
}

}  // namespace spillway
