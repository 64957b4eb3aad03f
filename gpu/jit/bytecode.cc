#include "gpu/jit/bytecode.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace spillway::gpu {
namespace {

// A loaded cell that is not read for this many instructions frees its slot, and is reloaded later.
// The smaller the register file, the more threads fit on a multiprocessor.
constexpr uint32_t kReloadDistance = 48;

bool IsLoad(Opcode opcode) { return opcode == Opcode::kLoad || opcode == Opcode::kLoadNext; }

// The values that an instruction reads.
std::vector<uint32_t> ValuesReadBy(const Instruction& instruction) {
  switch (instruction.opcode) {
    case Opcode::kAdd:
    case Opcode::kSubtract:
    case Opcode::kMultiply:
    case Opcode::kConstantTerm:
    case Opcode::kAccumulate:
      return {instruction.a, instruction.b};
    case Opcode::kAdjugate:
    case Opcode::kInverse:
    case Opcode::kReduce:
    case Opcode::kStore:
    case Opcode::kAddTo:
      return {instruction.a};
    default:
      return {};
  }
}

class Assembler {
 public:
  explicit Assembler(const Program& program) : program_(program), values_(size()) {
    for (uint32_t i = size(); i-- > 0;) {
      for (const uint32_t value : ValuesReadBy(program.instructions[i])) {
        values_[value].readers.push_back(i);
      }
    }
  }

  Bytecode Run() && {
    for (uint32_t i = 0; i < size(); ++i) {
      Visit(i);
      for (const uint32_t value : ValuesReadBy(program_.instructions[i])) {
        values_[value].readers.pop_back();
        ReleaseIfIdle(value, i);
      }
      ReleaseIfIdle(i, i);
    }
    return std::move(code_);
  }

 private:
  // A sum's slot holds the total of the terms that have been reduced so far.
  struct Value {
    std::optional<Operand> location;
    std::vector<uint32_t> readers;  // remaining readers, in reverse program order
  };

  uint32_t size() const { return program_.instructions.size(); }

  static Operand Uniform(uint64_t index, bool is_cubic) {
    return {static_cast<uint32_t>(index), is_cubic, /*is_uniform=*/true};
  }

  Operand Constant(Fp constant) {
    code_.constants.push_back(constant);
    return Uniform(program_.parameter_count + code_.constants.size() - 1, /*is_cubic=*/false);
  }

  // Emits a step whose result is `value`, and allocates a slot for it.
  void Define(uint32_t value, Opcode opcode, Operand a, Operand b = {}) {
    const bool is_cubic = program_.instructions[value].kind != ValueKind::kBase;
    std::vector<uint32_t>& free = free_[is_cubic ? 1 : 0];
    if (free.empty()) {
      free.push_back(code_.file_words);
      code_.file_words += is_cubic ? kExtensionDegree : 1;
    }
    const Operand out = {free.back(), is_cubic};
    free.pop_back();
    code_.steps.push_back({opcode, out, a, b});
    Release(value);
    values_[value].location = out;
  }

  void Release(uint32_t value) {
    const std::optional<Operand> location = std::exchange(values_[value].location, std::nullopt);
    if (location && !location->is_uniform) free_[location->is_cubic].push_back(location->index);
  }

  void ReleaseIfIdle(uint32_t value, uint32_t now) {
    const std::vector<uint32_t>& readers = values_[value].readers;
    const bool reloads = IsLoad(program_.instructions[value].opcode);
    if (readers.empty() || (reloads && readers.back() > now + kReloadDistance)) Release(value);
  }

  Operand Read(uint32_t value) {
    const Instruction& instruction = program_.instructions[value];
    if (!values_[value].location) {
      Define(value, instruction.opcode, {static_cast<uint32_t>(instruction.slot)});
    }
    return values_[value].location.value_or(Operand());
  }

  // Selects `sum` for the thread's accumulator, first reducing any other sum into its own slot.
  void Open(uint32_t sum) {
    if (open_sum_ && *open_sum_ != sum) Define(*open_sum_, Opcode::kReduce, Read(*open_sum_));
    open_sum_.reset();
  }

  void Visit(uint32_t i) {
    const auto [opcode, kind, a, b, slot] = program_.instructions[i];
    std::optional<Operand>& location = values_[i].location;
    switch (opcode) {
      case Opcode::kLoad:
      case Opcode::kLoadNext:
        return;  // loaded lazily, by Read
      case Opcode::kConstant:
      case Opcode::kEmptySum:
        location = Constant(Fp(slot));
        return;
      case Opcode::kParameter:
        location = Uniform(slot, kind == ValueKind::kCubic);
        return;
      case Opcode::kAdd:
      case Opcode::kSubtract:
      case Opcode::kMultiply:
      case Opcode::kConstantTerm: {
        std::array operands = {Read(a), Read(b)};
        if (opcode == Opcode::kMultiply && operands[1].is_cubic) std::ranges::reverse(operands);
        return Define(i, opcode, operands[0], operands[1]);
      }
      case Opcode::kAdjugate:
      case Opcode::kInverse:
        return Define(i, opcode, Read(a));
      case Opcode::kAccumulate: {
        Open(a);
        const Operand term = Read(b);
        code_.steps.push_back({opcode, {}, Uniform(slot, /*is_cubic=*/true), term});
        location.swap(values_[a].location);
        open_sum_ = i;
        return;
      }
      case Opcode::kReduce:
        Open(a);
        return Define(i, opcode, Read(a));
      case Opcode::kStore:
      case Opcode::kAddTo: {
        const Operand value = Read(a);
        code_.steps.push_back({opcode, {static_cast<uint32_t>(slot)}, value});
      }
    }
  }

  const Program& program_;
  std::vector<Value> values_;                  // indexed by instruction
  std::array<std::vector<uint32_t>, 2> free_;  // free slots: [0] base, [1] cubic
  std::optional<uint32_t> open_sum_;
  Bytecode code_;
};

}  // namespace

Bytecode Assemble(const Program& program) { return Assembler(program).Run(); }

Script::Script(const Bytecode& code, const Evaluate& evaluate) {
  const auto append = [this](const auto& items) {
    const std::span<const std::byte> bytes = std::as_bytes(std::span(items));
    bytes_.append_range(bytes);
    return bytes_.size();
  };
  inputs_ = append(code.steps);
  std::vector<Input> inputs;
  inputs.reserve(evaluate.inputs.size());
  for (const auto& [column, rows] : evaluate.inputs) {
    inputs.push_back({column.data, column.type, static_cast<uint32_t>(rows.value() - 1)});
  }
  uniforms_ = append(inputs);
  append(std::span(evaluate.parameters).first(evaluate.program->parameter_count));
  outputs_ = append(code.constants);
  append(evaluate.outputs);
}

Script::View Script::At(const void* copy) const {
  const auto* const bytes = static_cast<const std::byte*>(copy);
  return {reinterpret_cast<const Step*>(bytes), static_cast<uint32_t>(inputs_ / sizeof(Step)),
          reinterpret_cast<const Input*>(bytes + inputs_),
          reinterpret_cast<const Fp*>(bytes + uniforms_),
          reinterpret_cast<uint64_t* const*>(bytes + outputs_)};
}

}  // namespace spillway::gpu
