// CUDA's run-time compiler. It is loaded with dlopen on first use, so executables start without it.
// It needs no GPU or driver.
#ifndef SPILLWAY_GPU_JIT_NVRTC_H_
#define SPILLWAY_GPU_JIT_NVRTC_H_

#include <string>

#include "absl/status/statusor.h"
#include "gpu/jit/disk_cache.h"

namespace spillway::gpu {

// Compiles `source`, from GenerateKernelSource, for a compute capability such as 90, or finds it in
// `cache`. Returns machine code, or PTX if the GPU is newer than the compiler. Thread-safe.
absl::StatusOr<std::string> CompileKernel(const std::string& source, int capability,
                                          const DiskCache& cache);

// Like CompileKernel, but returns kNotFound on a cache miss instead of compiling.
absl::StatusOr<std::string> FindKernel(const std::string& source, int capability,
                                       const DiskCache& cache);

}  // namespace spillway::gpu

#endif  // SPILLWAY_GPU_JIT_NVRTC_H_
