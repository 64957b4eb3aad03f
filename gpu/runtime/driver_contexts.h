// CUDA contexts, through the driver API: the runtime API can neither test for one without creating
// it, nor release one. Call these only after cudaGetDeviceCount has loaded the driver.
#ifndef SPILLWAY_GPU_RUNTIME_DRIVER_CONTEXTS_H_
#define SPILLWAY_GPU_RUNTIME_DRIVER_CONTEXTS_H_

#include <memory>

#include "absl/status/statusor.h"

namespace spillway::gpu {

// Whether this process has initialized the context that the runtime API uses on that GPU.
absl::StatusOr<bool> HasPrimaryContext(int device_index);

// A new context, which the calling thread's runtime API calls use until the result is destroyed.
absl::StatusOr<std::shared_ptr<void>> CreateTemporaryContext(int device_index);

}  // namespace spillway::gpu

#endif  // SPILLWAY_GPU_RUNTIME_DRIVER_CONTEXTS_H_
