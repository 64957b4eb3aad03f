// Pins host memory as an application would, with CUDA's own call. The library detects
// that a trace is pinned, and then uploads it with no staging copy.
#ifndef SPILLWAY_HARNESS_WORKLOADS_PINNING_H_
#define SPILLWAY_HARNESS_WORKLOADS_PINNING_H_

#include <cstddef>
#include <memory>
#include <span>

#include "absl/status/statusor.h"

namespace spillway::harness {

// `bytes` stay pinned while the result lives, and must outlive it.
absl::StatusOr<std::shared_ptr<void>> PinHostMemory(std::span<std::byte> bytes);

}  // namespace spillway::harness

#endif  // SPILLWAY_HARNESS_WORKLOADS_PINNING_H_
