// Stubs that replace the CUDA strategy in a build without nvcc.
#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "gpu/gpu_strategy.h"
#include "gpu/profiler_range.h"
#include "gpu/runtime/gpu_detection.h"

namespace spillway {

absl::StatusOr<int> CountGpus() {
  return ExplainNoUsableGpu(
      "spillway was built without CUDA; install the CUDA Toolkit 13.0 or later and build again");
}

absl::StatusOr<std::vector<DeviceInfo>> ListGpus() { return CountGpus().status(); }

absl::StatusOr<std::unique_ptr<Strategy>> MakeGpuStrategy(int /*index*/,
                                                          const DeviceOptions& /*options*/) {
  return CountGpus().status();
}

absl::Status FinishGpuKernels() { return absl::OkStatus(); }

ProfilerRange::ProfilerRange(const char* /*name*/) {}
ProfilerRange::~ProfilerRange() {}  // NOLINT(performance-trivially-destructible)

}  // namespace spillway
