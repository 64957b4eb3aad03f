// Straight-line code that runs once per row: the form in which a strategy receives an AIR's
// expressions. The host interprets it. The GPU interprets it until its kernel is compiled.
#ifndef SPILLWAY_STARK_STRATEGY_PROGRAM_H_
#define SPILLWAY_STARK_STRATEGY_PROGRAM_H_

#include <cstdint>
#include <vector>

namespace spillway {

enum class ValueKind : uint8_t {
  kBase,   // Fp
  kCubic,  // Fp3; as an input, a parameter or an output it takes three consecutive slots
  kSum,    // CubicSum; used exactly once, by kAccumulate or kReduce
};

// An instruction's value is identified by its index. `a` and `b` are indices of earlier values.
enum class Opcode : uint8_t {
  kLoad,          // inputs[slot] on this row
  kLoadNext,      // inputs[slot] on the next row, wrapping from the last row to row 0
  kConstant,      // `slot` itself, as a base element
  kParameter,     // parameters[slot]
  kAdd,           // a + b; each operand is base or cubic, and the value is cubic if either is
  kSubtract,      // a - b, likewise
  kMultiply,      // a * b, likewise
  kAdjugate,      // Adjugate(a), cubic
  kConstantTerm,  // ConstantTerm(a, b), of cubics
  kInverse,       // 1 / a, base
  kEmptySum,      // zero
  kAccumulate,    // the sum a, plus the cubic parameters[slot] times b, which is base or cubic
  kReduce,        // the sum a, as a cubic
  kStore,         // outputs[slot] = a; no value
  kAddTo,         // outputs[slot] += a; no value
};

struct Instruction {
  Opcode opcode;
  ValueKind kind;  // of the value, or of what is stored
  uint32_t a = 0;
  uint32_t b = 0;
  uint64_t slot = 0;

  friend bool operator==(const Instruction&, const Instruction&) = default;
};

// The target Program::cost when constraints are split into programs: about 80 cubic constraints.
inline constexpr uint64_t kProgramCost = 1400;

// Slot numbers are local to the program, so constraints of the same shape give equal programs.
struct Program {
  std::vector<Instruction> instructions;
  // For each input: whether it may be shorter than the table, and then repeats.
  std::vector<bool> input_repeats;
  uint32_t parameter_count = 0;
  uint32_t output_count = 0;
  bool narrow_inputs = false;  // if not, every input is CellType::kU64
  uint64_t cost = 0;           // per row, in base-field additions

  friend bool operator==(const Program&, const Program&) = default;
};

}  // namespace spillway

#endif  // SPILLWAY_STARK_STRATEGY_PROGRAM_H_
