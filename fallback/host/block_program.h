// A Program lowered for the interpreter, which runs each step on a whole block of rows.
//
// Every value is a base-field element in a register, which has one word per row of the block and is
// reused once its value is dead. Expressions of constants and parameters are precomputed.
#ifndef SPILLWAY_FALLBACK_HOST_BLOCK_PROGRAM_H_
#define SPILLWAY_FALLBACK_HOST_BLOCK_PROGRAM_H_

#include <cstdint>
#include <span>
#include <vector>

#include "field/cell_factor.h"
#include "field/extension.h"
#include "spillway/field.h"
#include "stark/strategy/program.h"

namespace spillway::host {

enum class StepKind : uint8_t {
  kLoad,           // inputs[argument]
  kLoadNext,       // inputs[argument] on the next row
  kAdd,            // a + b
  kSubtract,       // a - b
  kMultiply,       // a b
  kMultiplySmall,  // a b, where b is a constant below 2^31
  kMultiplyCubic,  // a b, with three operands for each and three results
  kAdjugate,       // Adjugate(a), with three operands and three results
  kConstantTerm,   // ConstantTerm(a, b), with three operands for each
  kInvert,         // 1 / a
  kDot,            // dots[argument], with three results
  kStore,          // outputs[argument] = a
  kAddTo,          // outputs[argument] += a
};

// A sum is reduced after this many terms, which limits how long their registers stay live.
inline constexpr uint32_t kMaxDotTerms = 16;

// The sum start + operand[0] * factors[0] + operand[1] * factors[1] + ...
struct Dot {
  Fp3 start;
  std::vector<CellFactor> factors;
};

struct Step {
  StepKind kind;
  uint32_t first;  // index into BlockProgram::operand_slots: the operands, then the results
  uint32_t operands;
  uint32_t results;
  uint32_t argument;
};

struct BlockProgram {
  std::vector<Step> steps;
  // Slot i is constants[i] for i < constants.size(), and otherwise register i - constants.size(). A
  // step's results never share a register with its operands.
  std::vector<uint32_t> operand_slots;
  std::vector<Fp> constants;
  std::vector<Dot> dots;
  uint32_t registers = 0;
};

BlockProgram Lower(const Program& program, std::span<const Fp> parameters);

}  // namespace spillway::host

#endif  // SPILLWAY_FALLBACK_HOST_BLOCK_PROGRAM_H_
