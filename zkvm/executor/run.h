// Runs a guest to its end without proving it.
#ifndef SPILLWAY_ZKVM_EXECUTOR_RUN_H_
#define SPILLWAY_ZKVM_EXECUTOR_RUN_H_

#include <cstdint>
#include <span>

#include "absl/status/statusor.h"
#include "spillway/zkvm.h"
#include "zkvm/executor/executor.h"
#include "zkvm/isa/program.h"

namespace spillway::machine {

using zkvm::Execution;
using zkvm::Profile;

// Fills in `profile` if it is given.
absl::StatusOr<Execution> Run(const Program& program, std::span<const uint8_t> input,
                              const RunOptions& options = {}, Profile* profile = nullptr);

}  // namespace spillway::machine

#endif  // SPILLWAY_ZKVM_EXECUTOR_RUN_H_
