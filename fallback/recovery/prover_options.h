// Defaults and validation for ProverOptions.
#ifndef SPILLWAY_FALLBACK_RECOVERY_PROVER_OPTIONS_H_
#define SPILLWAY_FALLBACK_RECOVERY_PROVER_OPTIONS_H_

#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "spillway/options.h"

namespace spillway {

ProverOptions ApplyDefaults(ProverOptions options);
absl::Status ValidateOptions(const ProverOptions& options);

// The indices of the GPUs or simulated devices to open.
absl::StatusOr<std::vector<int>> SelectDeviceIndices(const ProverOptions& options);

}  // namespace spillway

#endif  // SPILLWAY_FALLBACK_RECOVERY_PROVER_OPTIONS_H_
