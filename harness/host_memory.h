#ifndef SPILLWAY_HARNESS_HOST_MEMORY_H_
#define SPILLWAY_HARNESS_HOST_MEMORY_H_

#include <cstdint>
#include <string>

#include "absl/status/status.h"

namespace spillway::harness {

// Returns kResourceExhausted, naming `purpose`, if the machine or its container has less than
// `bytes` available. Linux would overcommit the allocation, and kill the process when it touched
// the pages.
absl::Status CheckFitsInHostMemory(const std::string& purpose, uint64_t bytes);

}  // namespace spillway::harness

#endif  // SPILLWAY_HARNESS_HOST_MEMORY_H_
