#include "gpu/jit/program_source.h"

#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/substitute.h"

namespace spillway::gpu {
namespace {

constexpr uint32_t kResidentBlocks = 4;  // on one multiprocessor, which caps registers at 128

// Word offsets in the kernel argument. Word 0 is the index of the last row. Each input has its
// address, then its cell size if `narrow_inputs`, then the index of its last row if it may repeat.
struct Layout {
  explicit Layout(const Program& program) {
    for (const bool repeats : program.input_repeats) {
      inputs.push_back(parameters);
      parameters += 1 + (program.narrow_inputs ? 1 : 0) + (repeats ? 1 : 0);
    }
    outputs = parameters + program.parameter_count;
    words = outputs + program.output_count;
  }

  std::vector<uint64_t> inputs;
  uint64_t parameters = 1;
  uint64_t outputs = 0;
  uint64_t words = 0;
};

class SourceWriter {
 public:
  explicit SourceWriter(const Program& program) : program_(program), layout_(program) {}

  std::string Kernel() const {
    std::string body;
    for (size_t i = 0; i < program_.instructions.size(); ++i) {
      absl::StrAppend(&body, "  ", Statement(i), "\n");
    }
    return absl::Substitute(
        R"(#include "gpu/jit/program_prelude.cuh"
using namespace spillway;
struct Argument { uint64_t words[$0]; };
extern "C" __global__ void __launch_bounds__($1, $2) $3($4) {
  const uint64_t* const a = $5;
  const uint32_t row = blockIdx.x * $1 + threadIdx.x;
  if (row > a[0]) return;
  const uint32_t next = (row + 1) & a[0];
$6}
)",
        layout_.words, kProgramThreads, kResidentBlocks, kProgramKernelName,
        by_value() ? "const __grid_constant__ Argument argument" : "const Argument* argument",
        by_value() ? "argument.words" : "argument->words", body);
  }

 private:
  bool by_value() const { return layout_.words <= kMaxArgumentWords; }

  bool IsCubic(uint32_t value) const {
    return program_.instructions[value].kind == ValueKind::kCubic;
  }

  // The source expression of_slot(slot) for a base value, or an Fp3 of three slots for a cubic.
  static std::string Value(ValueKind kind, uint64_t slot, const auto& of_slot) {
    if (kind == ValueKind::kBase) return of_slot(slot);
    return absl::StrCat("Fp3(", of_slot(slot), ", ", of_slot(slot + 1), ", ", of_slot(slot + 2),
                        ")");
  }

  std::string Load(const Instruction& load, const char* row) const {
    return Value(load.kind, load.slot, [&](uint64_t slot) {
      const uint64_t address = layout_.inputs[slot];
      const uint64_t last_row = address + (program_.narrow_inputs ? 2 : 1);
      return absl::StrFormat(
          "Load(a[%d], %s%s%s)", address, row,
          program_.input_repeats[slot] ? absl::StrFormat(" & a[%d]", last_row) : "",
          program_.narrow_inputs ? absl::StrFormat(", a[%d]", address + 1) : "");
    });
  }

  std::string Parameter(ValueKind kind, uint64_t first) const {
    return Value(kind, first, [&](uint64_t slot) {
      return absl::StrFormat("Fp::FromCanonical(a[%d])", layout_.parameters + slot);
    });
  }

  std::string Write(const Instruction& write, const char* function) const {
    const uint64_t output = layout_.outputs + write.slot;
    if (write.kind == ValueKind::kBase) {
      return absl::StrFormat("%s(a[%d], row, v%d);", function, output, write.a);
    }
    std::string calls;
    for (int k = 0; k < kExtensionDegree; ++k) {
      absl::StrAppendFormat(&calls, "%s(a[%d], row, v%d.c[%d]); ", function, output + k, write.a,
                            k);
    }
    return calls;
  }

  std::string Statement(size_t index) const {
    const Instruction& step = program_.instructions[index];
    const auto define = [&](const std::string& value) {
      return absl::StrFormat("const auto v%d = %s;", index, value);
    };
    const auto binary = [&](char sign) {
      return define(absl::StrFormat("v%d %c v%d", step.a, sign, step.b));
    };
    switch (step.opcode) {
      case Opcode::kLoad:
        return define(Load(step, "row"));
      case Opcode::kLoadNext:
        return define(Load(step, "next"));
      case Opcode::kConstant:
        return define(absl::StrFormat("Fp(%dULL)", step.slot));
      case Opcode::kParameter:
        return define(Parameter(step.kind, step.slot));
      case Opcode::kAdd:
        return binary('+');
      case Opcode::kSubtract:
        return binary('-');
      case Opcode::kMultiply:
        if (IsCubic(step.a) && IsCubic(step.b)) {
          return define(absl::StrFormat("Multiply(v%d, v%d)", step.a, step.b));
        }
        return binary('*');
      case Opcode::kAdjugate:
        return define(absl::StrFormat("AdjugateOf(v%d)", step.a));
      case Opcode::kConstantTerm:
        return define(absl::StrFormat("ConstantTerm(v%d, v%d)", step.a, step.b));
      case Opcode::kInverse:
        return define(absl::StrFormat("Invert(v%d)", step.a));
      case Opcode::kEmptySum:
        return absl::StrFormat("CubicSum<Fp> v%d;", index);
      case Opcode::kAccumulate:
        return absl::Substitute("auto& v$0 = v$1; v$0.Add($2, v$3);", index, step.a,
                                Parameter(ValueKind::kCubic, step.slot), step.b);
      case Opcode::kReduce:
        return define(absl::StrFormat("v%d.Reduce()", step.a));
      case Opcode::kStore:
        return Write(step, "Store");
      case Opcode::kAddTo:
        return Write(step, "AddTo");
    }
    return "#error unknown opcode";
  }

  const Program& program_;
  Layout layout_;
};

}  // namespace

std::string GenerateKernelSource(const Program& program) { return SourceWriter(program).Kernel(); }

std::vector<uint64_t> MakeKernelArgument(const Evaluate& evaluate) {
  const Program& program = *evaluate.program;
  std::vector<uint64_t> words = {evaluate.rows.value() - 1};
  for (size_t i = 0; i < program.input_repeats.size(); ++i) {
    const ProgramInput& input = evaluate.inputs[i];
    words.push_back(reinterpret_cast<uintptr_t>(input.column.data));
    if (program.narrow_inputs) words.push_back(SizeOf(input.column.type));
    if (program.input_repeats[i]) words.push_back(input.rows.value() - 1);
  }
  for (uint32_t i = 0; i < program.parameter_count; ++i) {
    words.push_back(evaluate.parameters[i].value());
  }
  for (uint32_t i = 0; i < program.output_count; ++i) {
    words.push_back(reinterpret_cast<uintptr_t>(evaluate.outputs[i]));
  }
  return words;
}

}  // namespace spillway::gpu
