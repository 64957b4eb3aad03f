// A Program in the form that the GPU interprets, until its own kernel has been compiled.
//
// Each thread keeps one row's values in a register file of 64-bit words, whose slots are reused,
// and has one unreduced accumulator. The interpreter is plain C++, so tests can run it on the host.

#ifndef SPILLWAY_GPU_JIT_BYTECODE_H_
#define SPILLWAY_GPU_JIT_BYTECODE_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "field/extension.h"
#include "lde/column.h"
#include "spillway/field.h"
#include "stark/strategy/operations.h"
#include "stark/strategy/program.h"

namespace spillway::gpu {

// The location of a value. A cubic value occupies three adjacent words.
struct Operand {
  uint32_t index : 30 = 0;
  uint32_t is_cubic : 1 = 0;
  uint32_t is_uniform : 1 = 0;  // `index` is into the uniforms, not the register file
};

// Opcodes mean what they do in a Program, and there are no steps for constants or empty sums.
//   kLoad, kLoadNext  out = inputs[a.index]
//   kMultiply         b is cubic only if a is
//   kAccumulate       adds a b to the thread's sum
//   kReduce           out = a plus that sum, which starts again from zero
//   kStore, kAddTo    write a to outputs[out.index]
struct alignas(16) Step {
  Opcode opcode;
  Operand out;
  Operand a;
  Operand b;
};

struct Bytecode {
  std::vector<Step> steps;
  std::vector<Fp> constants;  // the uniforms are the parameters, and then these
  uint32_t file_words = 0;
};

Bytecode Assemble(const Program& program);

// All of the interpreter's inputs, serialized into one buffer for a single upload.
class Script {
 public:
  struct alignas(16) Input {
    const void* cells;
    CellType type;
    uint32_t last_row;
  };

  struct View {
    const Step* steps;
    uint32_t step_count;
    const Input* inputs;
    const Fp* uniforms;
    uint64_t* const* outputs;
  };

  Script(const Bytecode& code, const Evaluate& evaluate);

  const std::vector<std::byte>& bytes() const { return bytes_; }
  // Returns pointers into `copy`, which must be a 16-byte-aligned copy of bytes().
  View At(const void* copy) const;

 private:
  std::vector<std::byte> bytes_;
  uint64_t inputs_;  // this and the next two are byte offsets into bytes_
  uint64_t uniforms_;
  uint64_t outputs_;
};

// Runs a script on one row. Word i of its register file is file[i * kFileStride].
template <uint32_t kFileStride>
class RowInterpreter {
 public:
  SPILLWAY_INLINE RowInterpreter(const Script::View& script, Fp* file, uint32_t row)
      : script_(script), file_(file), row_(row) {}

  SPILLWAY_INLINE void Run() {
    for (uint32_t i = 0; i < script_.step_count; ++i) Execute(script_.steps[i]);
  }

 private:
  SPILLWAY_INLINE Fp Base(Operand at, uint32_t k = 0) const {
    return at.is_uniform ? script_.uniforms[at.index + k] : file_[(at.index + k) * kFileStride];
  }
  SPILLWAY_INLINE Fp3 Widened(Operand at) const {
    return at.is_cubic ? Fp3(Base(at), Base(at, 1), Base(at, 2)) : Fp3(Base(at));
  }

  SPILLWAY_INLINE void Set(Operand at, Fp value, uint32_t k = 0) {
    file_[(at.index + k) * kFileStride] = value;
  }
  SPILLWAY_INLINE void Set(Operand at, const Fp3& value) {
    for (int k = 0; k < kExtensionDegree; ++k) Set(at, value.c[k], k);
  }

  SPILLWAY_INLINE Fp Cell(uint32_t input, uint32_t row) const {
    const Script::Input from = script_.inputs[input];
    return Fp::FromCanonical(Column{from.cells, from.type}[row & from.last_row]);
  }

  SPILLWAY_INLINE void Load(Operand out, uint32_t input, uint32_t row) {
    if (!out.is_cubic) return Set(out, Cell(input, row));
    Set(out, Fp3(Cell(input, row), Cell(input + 1, row), Cell(input + 2, row)));
  }

  SPILLWAY_INLINE void Store(Operand value, uint32_t output, bool adds) const {
    for (uint32_t k = 0; k < (value.is_cubic ? kExtensionDegree : 1); ++k) {
      uint64_t& cell = script_.outputs[output + k][row_];
      cell = (Fp::FromCanonical(adds ? cell : 0) + Base(value, k)).value();
    }
  }

  SPILLWAY_INLINE void Execute(Step step) {
    const auto [opcode, out, a, b] = step;
    switch (opcode) {
      case Opcode::kLoad:
      case Opcode::kLoadNext:
        return Load(out, a.index, row_ + (opcode == Opcode::kLoadNext ? 1 : 0));
      case Opcode::kAdd:
        return out.is_cubic ? Set(out, Widened(a) + Widened(b)) : Set(out, Base(a) + Base(b));
      case Opcode::kSubtract:
        return out.is_cubic ? Set(out, Widened(a) - Widened(b)) : Set(out, Base(a) - Base(b));
      case Opcode::kMultiply:
        if (!out.is_cubic) return Set(out, Base(a) * Base(b));
        return Set(out, b.is_cubic ? Widened(a) * Widened(b) : Widened(a) * Base(b));
      case Opcode::kAdjugate:
        return Set(out, Adjugate(Widened(a)));
      case Opcode::kConstantTerm:
        return Set(out, ConstantTerm(Widened(a), Widened(b)));
      case Opcode::kInverse:
        return Set(out, Inverse(Base(a)));
      case Opcode::kAccumulate: {
        const Fp* const factor = script_.uniforms + a.index;
        const Fp3 cubic(factor[0], factor[1], factor[2]);
        return b.is_cubic ? sum_.Add(cubic, Widened(b)) : sum_.Add(cubic, Base(b));
      }
      case Opcode::kReduce:
        Set(out, Widened(a) + sum_.Reduce());
        sum_ = {};
        return;
      default:
        return Store(a, out.index, opcode == Opcode::kAddTo);
    }
  }

  const Script::View& script_;
  Fp* file_;
  uint32_t row_;
  CubicSum<Fp> sum_;
};

}  // namespace spillway::gpu

#endif  // SPILLWAY_GPU_JIT_BYTECODE_H_
