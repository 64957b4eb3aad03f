// The CUDA strategy. In a build without nvcc, these functions report that there is no GPU support.
// CUDA is not initialized until one of them is called.
#ifndef SPILLWAY_GPU_GPU_STRATEGY_H_
#define SPILLWAY_GPU_GPU_STRATEGY_H_

#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "spillway/prover.h"
#include "stark/strategy/device_options.h"
#include "stark/strategy/strategy.h"

namespace spillway {

// kNotFound if the machine has no NVIDIA GPU. Any other error says what to install.
absl::StatusOr<int> CountGpus();
absl::StatusOr<std::vector<DeviceInfo>> ListGpus();  // see ListDevices

// kFailedPrecondition if the GPU is unsupported. Other errors are those of Strategy.
absl::StatusOr<std::unique_ptr<Strategy>> MakeGpuStrategy(int index, const DeviceOptions& options);

// See FinishCompiling.
absl::Status FinishGpuKernels();

}  // namespace spillway

#endif  // SPILLWAY_GPU_GPU_STRATEGY_H_
