// Locates the error in traces whose proof failed verification.
#ifndef SPILLWAY_STARK_DEBUG_DIAGNOSIS_H_
#define SPILLWAY_STARK_DEBUG_DIAGNOSIS_H_

#include "absl/status/status.h"
#include "spillway/prover.h"
#include "stark/prover/proving_data.h"
#include "stark/tiles/workspace.h"

namespace spillway {

// Reports the first cell that is not below p, the first row that violates a constraint, or a
// message that unbalances a bus. OK if the traces are valid. `host` is a host workspace.
absl::Status Diagnose(const ProvingData& data, ShardSource& source, Workspace& host);

}  // namespace spillway

#endif  // SPILLWAY_STARK_DEBUG_DIAGNOSIS_H_
