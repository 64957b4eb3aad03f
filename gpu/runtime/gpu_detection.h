// Distinguishes a machine with no NVIDIA GPU from one with an unusable GPU, without calling CUDA.
#ifndef SPILLWAY_GPU_RUNTIME_GPU_DETECTION_H_
#define SPILLWAY_GPU_RUNTIME_GPU_DETECTION_H_

#include <filesystem>
#include <string_view>

#include "absl/status/status.h"

namespace spillway {

// kFailedPrecondition with `remedy` if /proc, /dev or /sys under `root` shows an NVIDIA GPU, and
// otherwise kNotFound.
absl::Status ExplainNoUsableGpu(std::string_view remedy, const std::filesystem::path& root = "/");

}  // namespace spillway

#endif  // SPILLWAY_GPU_RUNTIME_GPU_DETECTION_H_
