// Builds a Program by operator overloading, so the protocol's templates can emit instructions.
#ifndef SPILLWAY_STARK_COMPILER_PROGRAM_BUILDER_H_
#define SPILLWAY_STARK_COMPILER_PROGRAM_BUILDER_H_

#include <cstdint>
#include <memory>
#include <tuple>
#include <vector>

#include "spillway/field.h"
#include "stark/air/layout.h"
#include "stark/strategy/program.h"
#include "util/hash_table.h"

namespace spillway {

// A program, and the table's column, parameter and output index for each of its slots.
struct BoundProgram {
  std::shared_ptr<const Program> program;
  std::vector<uint32_t> inputs;
  std::vector<uint32_t> parameters;
  std::vector<uint32_t> outputs;
};

class ProgramBuilder {
 public:
  struct Value {
    ProgramBuilder* builder = nullptr;
    uint32_t id = 0;

    Value Apply(Opcode opcode, Value b) const { return builder->Apply(opcode, *this, b); }
    friend Value operator+(Value a, Value b) { return a.Apply(Opcode::kAdd, b); }
    friend Value operator-(Value a, Value b) { return a.Apply(Opcode::kSubtract, b); }
    friend Value operator*(Value a, Value b) { return a.Apply(Opcode::kMultiply, b); }
    friend Value Adjugate(Value a) { return a.Apply(Opcode::kAdjugate, a); }
    friend Value ConstantTerm(Value a, Value b) { return a.Apply(Opcode::kConstantTerm, b); }
    friend Value Inverse(Value a) { return a.Apply(Opcode::kInverse, a); }
    friend bool operator==(Value a, Value b) = default;
  };

  // Columns in `repeating` may be shorter than the table.
  ProgramBuilder(Range repeating, bool narrow_inputs) : repeating_(repeating) {
    program_.narrow_inputs = narrow_inputs;
  }

  // Every use of one column, parameter or output must pass the same ValueKind.
  Value Load(uint32_t column, ValueKind kind, bool next);
  Value Constant(Fp constant);
  Value Parameter(uint32_t index, ValueKind kind);
  void Store(uint32_t output, Value value) { Write(Opcode::kStore, output, value); }
  void AddTo(uint32_t output, Value value) { Write(Opcode::kAddTo, output, value); }

  Value EmptySum() { return Emit({Opcode::kEmptySum, ValueKind::kSum}); }
  // `sum` plus the cubic parameter at `index` times `term`.
  Value Accumulate(Value sum, uint32_t index, Value term);
  Value Reduce(Value sum) { return Emit({Opcode::kReduce, ValueKind::kCubic, sum.id}); }

  uint64_t cost() const { return program_.cost; }
  size_t input_count() const { return inputs_.indices.size(); }

  BoundProgram Finish();

 private:
  // Maps the indices that a program uses to consecutive slot numbers.
  struct Slots {
    uint64_t GetSlot(uint32_t index, ValueKind kind);

    std::vector<uint32_t> indices;
    HashMap<uint32_t, uint32_t> slots;
  };

  const Instruction& GetInstruction(Value value) const { return program_.instructions[value.id]; }
  Value Emit(const Instruction& instruction);
  Value EmitOnce(const Instruction& instruction);
  Value Apply(Opcode opcode, Value a, Value b);
  void Write(Opcode opcode, uint32_t output, Value value);
  uint64_t EstimateCost(const Instruction& instruction) const;

  Range repeating_;
  Program program_;
  Slots inputs_;
  Slots parameters_;
  Slots outputs_;
  HashMap<std::tuple<Opcode, uint32_t, uint32_t, uint64_t>, uint32_t> emitted_;
};

}  // namespace spillway

#endif  // SPILLWAY_STARK_COMPILER_PROGRAM_BUILDER_H_
