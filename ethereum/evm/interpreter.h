// The loop that runs EVM bytecode.
#ifndef SPILLWAY_ETHEREUM_EVM_INTERPRETER_H_
#define SPILLWAY_ETHEREUM_EVM_INTERPRETER_H_

#include "ethereum/evm/evm.h"

namespace spillway::validator {

// Runs a fresh frame to its end. The caller reverts the state after a failure.
Outcome Interpret(Frame& frame);

}  // namespace spillway::validator

#endif  // SPILLWAY_ETHEREUM_EVM_INTERPRETER_H_
