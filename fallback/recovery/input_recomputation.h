// Runs a step on the host with the minimum of memory.
#ifndef SPILLWAY_FALLBACK_RECOVERY_INPUT_RECOMPUTATION_H_
#define SPILLWAY_FALLBACK_RECOVERY_INPUT_RECOMPUTATION_H_

#include "absl/status/status.h"
#include "stark/prover/step_runner.h"
#include "stark/tiles/workspace.h"

namespace spillway {

// Whether `status` is an allocation failure in the prover, not in one of the caller's callbacks.
bool IsHostOutOfMemory(const absl::Status& status);

// A step that recomputes an earlier step's result, as it must after a device loss, holds both
// steps' buffers at once. So if memory runs out, such results are computed one at a time before the
// step, in the order that a prove on the host alone computes them. Running out of memory evicts
// every tile, so each attempt starts again from the first.
absl::Status RunWithInputsFirst(ExecutionContext& context, StepRunner::Body body);

}  // namespace spillway

#endif  // SPILLWAY_FALLBACK_RECOVERY_INPUT_RECOMPUTATION_H_
