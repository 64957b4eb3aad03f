// The instructions that do enough work to be worth a function call.
#ifndef SPILLWAY_ETHEREUM_EVM_INSTRUCTIONS_H_
#define SPILLWAY_ETHEREUM_EVM_INSTRUCTIONS_H_

#include <array>
#include <cstdint>

#include "ethereum/evm/evm.h"
#include "ethereum/primitives/types.h"

namespace spillway::validator {

// The interpreter checks the stack and takes the fixed gas. `run` finds its inputs from stack[0]
// on, top first, and puts any result over the last input: at stack[-1] if there is none. It
// returns false if the frame ends, which is an exceptional halt unless it has set the outcome.
struct Instruction {
  bool (*run)(Frame& frame, U256* stack);
  uint16_t gas;
  int8_t inputs;
  int8_t outputs;
};

// Indexed by opcode. Undefined opcodes, and those that the interpreter inlines, halt.
extern const std::array<Instruction, 256> kInstructions;

}  // namespace spillway::validator

#endif  // SPILLWAY_ETHEREUM_EVM_INSTRUCTIONS_H_
