#include "fallback/host/block_program.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <unordered_map>
#include <utility>
#include <vector>

namespace spillway::host {
namespace {

constexpr uint64_t kSmallFactorLimit = uint64_t{1} << 31;

// Identifies a base-field value: a constant, or one result of a step.
using Id = uint32_t;

// A base-field value is stored as a cubic whose other coordinates are the constant zero, so
// constant folding leaves only the steps that each combination of operand kinds needs.
using Value = std::array<Id, kExtensionDegree>;

auto Both(const Value& a, const Value& b) { return std::array{a[0], a[1], a[2], b[0], b[1], b[2]}; }

// Emits steps on Ids with constant folding, then assigns a slot to each Id.
class StepWriter {
 public:
  Id zero() const { return zero_; }

  Id Constant(Fp value) {
    const auto [entry, added] = constant_ids_.try_emplace(value.value(), known_.size());
    if (added) known_.emplace_back(value);
    return entry->second;
  }

  std::optional<Fp> Known(Id id) const { return known_[id]; }

  // Returns the Id of the first result. The other results have consecutive Ids.
  Id Emit(StepKind kind, std::span<const Id> operands, uint32_t results, uint32_t argument = 0) {
    out_.steps.push_back({kind, static_cast<uint32_t>(out_.operand_slots.size()),
                          static_cast<uint32_t>(operands.size()), results, argument});
    out_.operand_slots.append_range(operands);
    const Id first = known_.size();
    for (uint32_t k = 0; k < results; ++k) out_.operand_slots.push_back(first + k);
    known_.resize(first + results);
    return first;
  }

  Value EmitCubic(StepKind kind, std::span<const Id> operands, uint32_t argument = 0) {
    const Id first = Emit(kind, operands, kExtensionDegree, argument);
    return {first, first + 1, first + 2};
  }

  Value EmitDot(std::span<const Id> operands, Dot dot) {
    out_.dots.push_back(std::move(dot));
    return EmitCubic(StepKind::kDot, operands, out_.dots.size() - 1);
  }

  Id Add(Id a, Id b) {
    if (a == zero_) return b;
    if (b == zero_) return a;
    if (Known(a) && Known(b)) return Constant(*Known(a) + *Known(b));
    return Emit(StepKind::kAdd, std::array{a, b}, 1);
  }

  Id Subtract(Id a, Id b) {
    if (b == zero_) return a;
    if (Known(a) && Known(b)) return Constant(*Known(a) - *Known(b));
    return Emit(StepKind::kSubtract, std::array{a, b}, 1);
  }

  Id Multiply(Id a, Id b) {
    if (Known(a)) std::swap(a, b);
    if (Known(a)) return Constant(*Known(a) * *Known(b));
    if (b == zero_) return zero_;
    if (Known(b) == Fp(1)) return a;
    if (Known(b) && Known(b)->value() < kSmallFactorLimit) {
      return Emit(StepKind::kMultiplySmall, std::array{a, b}, 1);
    }
    return Emit(StepKind::kMultiply, std::array{a, b}, 1);
  }

  BlockProgram Finish() && {
    AssignSlots(DropDeadSteps());
    return std::move(out_);
  }

 private:
  std::span<Id> GetIds(const Step& step) {
    return std::span(out_.operand_slots).subspan(step.first, step.operands + step.results);
  }

  // Returns the number of references to each Id in the remaining steps.
  std::vector<uint32_t> DropDeadSteps() {
    std::vector<uint32_t> mentions(known_.size());
    std::vector<Step> live;
    for (; !out_.steps.empty(); out_.steps.pop_back()) {
      const Step& step = out_.steps.back();
      const auto unused = [&](Id id) { return mentions[id] == 0; };
      if (step.results > 0 && std::ranges::all_of(GetIds(step).last(step.results), unused))
        continue;
      for (const Id id : GetIds(step)) ++mentions[id];
      live.push_back(step);
    }
    out_.steps.assign(live.rbegin(), live.rend());
    return mentions;
  }

  // The register freed last is reused first, as it is the likeliest to be in L1.
  void AssignSlots(std::vector<uint32_t> mentions) {
    std::vector<uint32_t> slot_index(known_.size());
    for (Id id = 0; id < known_.size(); ++id) {
      if (!Known(id) || mentions[id] == 0) continue;
      slot_index[id] = out_.constants.size();
      out_.constants.push_back(*Known(id));
    }
    std::vector<uint32_t> free;
    for (const Step& step : out_.steps) {
      for (const Id id : GetIds(step).last(step.results)) {
        if (free.empty()) free.push_back(out_.constants.size() + out_.registers++);
        slot_index[id] = free.back();
        free.pop_back();
      }
      for (Id& id : GetIds(step)) {
        if (--mentions[id] == 0 && !Known(id)) free.push_back(slot_index[id]);
        id = slot_index[id];
      }
    }
  }

  BlockProgram out_;
  std::vector<std::optional<Fp>> known_;  // indexed by Id
  std::unordered_map<uint64_t, Id> constant_ids_;
  const Id zero_ = Constant(Fp());
};

// Lowers each instruction to steps on its base-field coordinates.
class Lowering {
 public:
  explicit Lowering(std::span<const Fp> parameters) : parameters_(parameters) {}

  BlockProgram Run(const Program& program) && {
    for (const Instruction& instruction : program.instructions)
      values_.push_back(Visit(instruction));
    return std::move(steps_).Finish();
  }

 private:
  // `value` plus a dot product whose step has not been emitted. Emission is deferred until it has
  // kMaxDotTerms terms or is read, so that constants added before then are folded into `dot`.
  struct Lazy {
    Value value;
    std::vector<Id> operands;
    Dot dot;
  };

  Lazy Visit(const Instruction& instruction) {
    const Opcode opcode = instruction.opcode;
    const uint32_t a = instruction.a;
    const uint32_t b = instruction.b;
    const auto slot = static_cast<uint32_t>(instruction.slot);
    // Builds the value whose coordinate k is coordinate(k): one if base, three if cubic.
    const auto each = [&](const auto& coordinate) {
      Lazy result = {zeros_};
      const uint32_t width = instruction.kind == ValueKind::kBase ? 1 : kExtensionDegree;
      for (uint32_t k = 0; k < width; ++k) result.value[k] = coordinate(k);
      return result;
    };
    switch (opcode) {
      case Opcode::kLoad:
      case Opcode::kLoadNext: {
        const StepKind kind = opcode == Opcode::kLoad ? StepKind::kLoad : StepKind::kLoadNext;
        return each([&](uint32_t k) { return steps_.Emit(kind, {}, 1, slot + k); });
      }
      case Opcode::kConstant:
        return each([&](uint32_t /*k*/) { return steps_.Constant(Fp(instruction.slot)); });
      case Opcode::kParameter:
        return each([&](uint32_t k) { return steps_.Constant(parameters_[slot + k]); });
      case Opcode::kAdd:
        if (const std::optional<Fp3> constant = Known(Force(b)); constant && IsPending(a)) {
          Lazy sum = values_[a];
          sum.dot.start = sum.dot.start + *constant;
          return sum;
        }
        return each([&](uint32_t k) { return steps_.Add(Force(a)[k], values_[b].value[k]); });
      case Opcode::kSubtract:
        Force(b);
        return each([&](uint32_t k) { return steps_.Subtract(Force(a)[k], values_[b].value[k]); });
      case Opcode::kMultiply:
        Force(b);
        return {Multiply(Force(a), values_[b].value)};
      case Opcode::kAdjugate:
        return {steps_.EmitCubic(StepKind::kAdjugate, Force(a))};
      case Opcode::kConstantTerm:
        Force(b);
        return each([&](uint32_t /*k*/) {
          return steps_.Emit(StepKind::kConstantTerm, Both(Force(a), values_[b].value), 1);
        });
      case Opcode::kInverse:
        return each(
            [&](uint32_t k) { return steps_.Emit(StepKind::kInvert, std::array{Force(a)[k]}, 1); });
      case Opcode::kEmptySum:
        break;
      case Opcode::kAccumulate:
        return Accumulate(std::move(values_[a]),
                          {parameters_[slot], parameters_[slot + 1], parameters_[slot + 2]},
                          Force(b));
      case Opcode::kReduce:
        return std::move(values_[a]);
      case Opcode::kStore:
      case Opcode::kAddTo: {
        const StepKind kind = opcode == Opcode::kStore ? StepKind::kStore : StepKind::kAddTo;
        each([&](uint32_t k) { return steps_.Emit(kind, std::array{Force(a)[k]}, 0, slot + k); });
        break;
      }
    }
    return {zeros_};
  }

  bool IsPending(uint32_t instruction) const { return !values_[instruction].operands.empty(); }

  const Value& Force(uint32_t instruction) { return Force(values_[instruction]); }

  const Value& Force(Lazy& lazy) {
    if (lazy.operands.empty()) return lazy.value;
    const Value dot = steps_.EmitDot(std::exchange(lazy.operands, {}), std::exchange(lazy.dot, {}));
    for (int k = 0; k < kExtensionDegree; ++k) lazy.value[k] = steps_.Add(lazy.value[k], dot[k]);
    return lazy.value;
  }

  std::optional<Fp3> Known(const Value& value) const {
    if (!std::ranges::all_of(value, [&](Id id) { return steps_.Known(id).has_value(); })) return {};
    return Fp3(*steps_.Known(value[0]), *steps_.Known(value[1]), *steps_.Known(value[2]));
  }

  bool IsBase(const Value& value) const { return value[1] == zeros_[1] && value[2] == zeros_[2]; }

  Value Multiply(Value a, Value b) {
    if (IsBase(a) && !IsBase(b)) std::swap(a, b);
    if (!IsBase(b)) return steps_.EmitCubic(StepKind::kMultiplyCubic, Both(a, b));
    for (Id& coordinate : a) coordinate = steps_.Multiply(coordinate, b[0]);
    return a;
  }

  // Adds factor * term to `sum`: coordinate k of `term` is a base-field term with factor * X^k.
  Lazy Accumulate(Lazy sum, Fp3 factor, const Value& term) {
    for (const Id coordinate : term) {
      if (coordinate != steps_.zero()) {
        sum.operands.push_back(coordinate);
        sum.dot.factors.emplace_back(factor);
        if (sum.operands.size() == kMaxDotTerms) Force(sum);
      }
      factor = factor * Fp3(Fp(), Fp(1), Fp());
    }
    return sum;
  }

  const std::span<const Fp> parameters_;
  StepWriter steps_;
  const Value zeros_ = {steps_.zero(), steps_.zero(), steps_.zero()};
  std::vector<Lazy> values_;  // indexed by instruction
};

}  // namespace

BlockProgram Lower(const Program& program, std::span<const Fp> parameters) {
  return Lowering(parameters).Run(program);
}

}  // namespace spillway::host
