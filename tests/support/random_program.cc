#include "tests/support/random_program.h"

#include <gtest/gtest.h>

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "field/extension.h"
#include "stark/strategy/program.h"

namespace spillway::test {
namespace {

using enum Opcode;
using enum ValueKind;

constexpr uint32_t kInputs = 12;
constexpr uint32_t kParameters = 12;

uint32_t GetWidth(ValueKind kind) { return kind == kBase ? 1 : kExtensionDegree; }

// The reference semantics of stark/strategy/program.h, with every value as an extension element.
void EvaluateRow(const Evaluate& operation, uint64_t row) {
  std::vector<Fp3> values;
  for (const auto& [opcode, kind, a, b, slot] : operation.program->instructions) {
    const auto read = [width = GetWidth(kind), first = slot](const auto& from) {
      Fp3 value;
      for (uint32_t k = 0; k < width; ++k) value.c[k] = from(first + k);
      return value;
    };
    const auto parameter = [&](uint64_t i) { return operation.parameters[i]; };
    const auto input = [&, at = row + (opcode == kLoadNext ? 1 : 0)](uint64_t i) {
      return Fp(operation.inputs[i].column[at % operation.inputs[i].rows.value()]);
    };
    Fp3 value;
    if (opcode == kLoad || opcode == kLoadNext) value = read(input);
    if (opcode == kConstant) value = Fp3(Fp(slot));
    if (opcode == kParameter) value = read(parameter);
    if (opcode == kAdd) value = values[a] + values[b];
    if (opcode == kSubtract) value = values[a] - values[b];
    if (opcode == kMultiply) value = values[a] * values[b];
    if (opcode == kAdjugate) value = Adjugate(values[a]);
    if (opcode == kConstantTerm) value.c[0] = (values[a] * values[b]).c[0];
    if (opcode == kInverse) value = Inverse(values[a]);
    if (opcode == kAccumulate) value = values[a] + read(parameter) * values[b];
    if (opcode == kReduce) value = values[a];
    for (uint32_t k = 0; (opcode == kStore || opcode == kAddTo) && k < GetWidth(kind); ++k) {
      uint64_t& out = operation.outputs[slot + k][row];
      out = (Fp(opcode == kAddTo ? out : 0) + values[a].c[k]).value();
    }
    values.push_back(value);
  }
}

// Generates well-typed programs in which values are shared, long-lived or unused.
class RandomProgram {
 public:
  RandomProgram(TestValues& values, int steps) : values_(values) {
    program_.input_repeats.assign(kInputs, true);
    program_.parameter_count = kParameters;
    program_.narrow_inputs = true;
    Define({kLoad, kBase});
    uint32_t sum = Append({kEmptySum, kSum});
    for (int step = 0; step < steps; ++step) {
      const uint64_t choice = values_.Below(100);
      if (choice < 25) {
        AddLeaf();
      } else if (choice < 55) {
        AddArithmetic(std::array{kAdd, kSubtract, kMultiply}[values_.Below(3)], Pick(), Pick());
      } else if (choice < 58) {
        AddTwoFractions();
      } else if (choice < 62) {
        AddLinearCombination();
      } else if (choice < 88) {
        sum = Append({kAccumulate, kSum, sum, Pick(), values_.Below(kParameters - 2)});
      } else if (choice < 89) {
        Store(Define({kReduce, kCubic, sum}));
        sum = Append({kEmptySum, kSum});
      } else if (choice < 93) {
        AddInversionStep(Pick(), Pick());
      } else {
        Store(Pick());
      }
    }
    Store(Define({kReduce, kCubic, sum}));
  }

  std::shared_ptr<const Program> program() const { return std::make_shared<Program>(program_); }

 private:
  uint32_t Append(const Instruction& instruction) {
    program_.instructions.push_back(instruction);
    return program_.instructions.size() - 1;
  }
  uint32_t Define(const Instruction& instruction) {
    return operands_.emplace_back(Append(instruction));
  }
  ValueKind GetKind(uint32_t value) const { return program_.instructions[value].kind; }

  uint32_t Pick() {
    const uint64_t reach = values_.Below(2) == 0 ? operands_.size() : 4;
    return operands_[operands_.size() - 1 - values_.Below(reach) % operands_.size()];
  }

  uint64_t Constant() {
    const uint64_t choice = values_.Below(4);
    if (choice == 0) return values_.Below(3);
    return choice == 1 ? values_.Base().value() : uint64_t{1} << values_.Below(64);
  }

  void AddLeaf() {
    const Opcode opcode = std::array{kLoad, kLoadNext, kParameter, kConstant}[values_.Below(4)];
    if (opcode == kConstant) {
      Define({kConstant, kBase, 0, 0, Constant()});
    } else {
      Define({opcode, values_.Below(4) == 0 ? kCubic : kBase, 0, 0, values_.Below(kInputs - 2)});
    }
  }

  uint32_t AddArithmetic(Opcode opcode, uint32_t a, uint32_t b) {
    return Define({opcode, GetKind(a) == kBase && GetKind(b) == kBase ? kBase : kCubic, a, b});
  }

  void AddInversionStep(uint32_t a, uint32_t b) {
    if (GetKind(a) == kBase) {
      Define({kInverse, kBase, a});
    } else if (GetKind(b) == kBase) {
      Define({kAdjugate, kCubic, a});
    } else {
      Define({kConstantTerm, kBase, a, b});
    }
  }

  // Mimics an AIR that packs bits into words: a sum of multiples, or Horner's rule.
  void AddLinearCombination() {
    const bool horner = values_.Below(2) == 0;
    uint32_t total = Pick();
    for (uint64_t terms = values_.Below(40); terms > 0; --terms) {
      const uint32_t factor = Append({kConstant, kBase, 0, 0, horner ? 2 : Constant()});
      uint32_t term = Append({kLoad, kBase, 0, 0, values_.Below(kInputs)});
      uint32_t& scaled = horner ? total : term;
      scaled = Append({kMultiply, GetKind(scaled), scaled, factor});
      total = Append({values_.Below(8) == 0 ? kSubtract : kAdd, GetKind(total), total, term});
    }
    operands_.push_back(total);
  }

  // Mimics LogUp: fingerprints as denominators, and one shared multiplicity as the numerator.
  void AddTwoFractions() {
    const uint32_t multiplicity = Pick();
    std::array<uint32_t, 2> terms;
    for (uint32_t& term : terms) {
      term = Append({kEmptySum, kSum});
      for (uint64_t width = values_.Below(20); width > 0; --width) {
        term = Append({kAccumulate, kSum, term, Pick(), values_.Below(kParameters - 2)});
      }
      term = Define({kReduce, kCubic, term});
      term = AddArithmetic(kAdd, term, Append({kParameter, kCubic}));
      term = AddArithmetic(kAdd, term, Append({kConstant, kBase, 0, 0, Constant()}));
      term = AddArithmetic(kMultiply, multiplicity, term);
    }
    Store(AddArithmetic(kAdd, terms[0], terms[1]));
  }

  void Store(uint32_t a) {
    Append({values_.Below(2) == 0 ? kStore : kAddTo, GetKind(a), a, 0, program_.output_count});
    program_.output_count += GetWidth(GetKind(a));
  }

  TestValues& values_;
  Program program_;
  std::vector<uint32_t> operands_;
};

}  // namespace

Evaluate RandomEvaluate(TestValues& values, PowerOfTwo rows, int steps) {
  Evaluate operation = {RandomProgram(values, steps).program(), rows};
  for (uint32_t i = 0; i < kInputs; ++i) {
    const bool repeats = values.Below(4) == 0;
    const auto period = repeats ? PowerOfTwo::FromLog(values.Below(rows.log() + 1)) : rows;
    operation.inputs.push_back(
        {values.Cells(CellType(1 << values.Below(4)), period.value()), period});
  }
  for (uint32_t i = 0; i < kParameters; ++i) operation.parameters.push_back(values.Base());
  return operation;
}

void ExpectMatchesRowByRow(Evaluate operation, TestValues& values,
                           absl::FunctionRef<void(const Evaluate&)> run) {
  const uint64_t rows = operation.rows.value();
  const auto write_to = [&](std::vector<uint64_t>& words) {
    operation.outputs.clear();
    for (uint64_t at = 0; at < words.size(); at += rows) operation.outputs.push_back(&words[at]);
  };
  std::vector<uint64_t> expected = values.Canonical(operation.program->output_count * rows);
  std::vector<uint64_t> actual = expected;
  write_to(expected);
  for (uint64_t row = 0; row < rows; ++row) EvaluateRow(operation, row);
  write_to(actual);
  run(operation);
  for (uint64_t i = 0; i < actual.size(); ++i) {
    ASSERT_EQ(actual[i], expected[i])
        << "output " << i / rows << ", row " << i % rows << " of " << rows;
  }
}

}  // namespace spillway::test
