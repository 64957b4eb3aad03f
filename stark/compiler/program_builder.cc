#include "stark/compiler/program_builder.h"

#include <algorithm>
#include <cstdint>
#include <memory>
#include <utility>

#include "field/extension.h"

namespace spillway {

using Value = ProgramBuilder::Value;

uint64_t ProgramBuilder::Slots::GetSlot(uint32_t index, ValueKind kind) {
  const auto [entry, added] = slots.try_emplace(index, indices.size());
  const uint32_t width = kind == ValueKind::kBase ? 1 : kExtensionDegree;
  for (uint32_t k = 0; added && k < width; ++k) indices.push_back(index + k);
  return entry->second;
}

uint64_t ProgramBuilder::EstimateCost(const Instruction& instruction) const {
  constexpr uint64_t kProduct = 4;
  const auto width = [this](uint32_t id) -> uint64_t {
    return program_.instructions[id].kind == ValueKind::kBase ? 1 : kExtensionDegree;
  };
  switch (instruction.opcode) {
    case Opcode::kMultiply:
      return kProduct * width(instruction.a) * width(instruction.b);
    case Opcode::kAdjugate:
      return kProduct * 2 * kExtensionDegree;
    case Opcode::kConstantTerm:
      return kProduct * kExtensionDegree;
    case Opcode::kAccumulate:  // unreduced products cost half
      return kProduct * kExtensionDegree * width(instruction.b) / 2;
    case Opcode::kReduce:
      return kProduct * kExtensionDegree;
    case Opcode::kConstant:
    case Opcode::kParameter:
      return 0;
    default:
      return 1;
  }
}

Value ProgramBuilder::Emit(const Instruction& instruction) {
  program_.cost += EstimateCost(instruction);
  program_.instructions.push_back(instruction);
  return {this, static_cast<uint32_t>(program_.instructions.size() - 1)};
}

Value ProgramBuilder::EmitOnce(const Instruction& instruction) {
  const auto [entry, added] =
      emitted_.try_emplace({instruction.opcode, instruction.a, instruction.b, instruction.slot},
                           program_.instructions.size());
  return added ? Emit(instruction) : Value{this, entry->second};
}

Value ProgramBuilder::Load(uint32_t column, ValueKind kind, bool next) {
  return EmitOnce(
      {next ? Opcode::kLoadNext : Opcode::kLoad, kind, 0, 0, inputs_.GetSlot(column, kind)});
}

Value ProgramBuilder::Constant(Fp constant) {
  return EmitOnce({Opcode::kConstant, ValueKind::kBase, 0, 0, constant.value()});
}

Value ProgramBuilder::Parameter(uint32_t index, ValueKind kind) {
  return EmitOnce({Opcode::kParameter, kind, 0, 0, parameters_.GetSlot(index, kind)});
}

Value ProgramBuilder::Accumulate(Value sum, uint32_t index, Value term) {
  return Emit({Opcode::kAccumulate, ValueKind::kSum, sum.id, term.id,
               parameters_.GetSlot(index, ValueKind::kCubic)});
}

Value ProgramBuilder::Apply(Opcode opcode, Value a, Value b) {
  const Instruction one = {Opcode::kConstant, ValueKind::kBase, 0, 0, 1};
  if (opcode == Opcode::kMultiply && GetInstruction(a) == one)
    return b;  // 1 * b; most multiplicities are 1
  const Instruction zero = {Opcode::kConstant, ValueKind::kBase};
  if (opcode == Opcode::kSubtract && GetInstruction(b) == zero) return a;
  const ValueKind kind = opcode == Opcode::kConstantTerm
                             ? ValueKind::kBase
                             : std::max(GetInstruction(a).kind, GetInstruction(b).kind);
  return EmitOnce({opcode, kind, a.id, b.id});
}

void ProgramBuilder::Write(Opcode opcode, uint32_t output, Value value) {
  const ValueKind kind = GetInstruction(value).kind;
  Emit({opcode, kind, value.id, 0, outputs_.GetSlot(output, kind)});
}

BoundProgram ProgramBuilder::Finish() {
  for (const uint32_t column : inputs_.indices) {
    program_.input_repeats.push_back(column >= repeating_.begin && column < repeating_.end);
  }
  program_.parameter_count = static_cast<uint32_t>(parameters_.indices.size());
  program_.output_count = static_cast<uint32_t>(outputs_.indices.size());
  return {std::make_shared<const Program>(std::move(program_)), std::move(inputs_.indices),
          std::move(parameters_.indices), std::move(outputs_.indices)};
}

}  // namespace spillway
