#ifndef SPILLWAY_STARK_AIR_VALIDATE_H_
#define SPILLWAY_STARK_AIR_VALIDATE_H_

#include "absl/status/status.h"
#include "stark/air/spec.h"

namespace spillway {

// Checks every index, size and limit in `air`, which may come from untrusted bytes. Code that reads
// a validated spec does not repeat these checks.
absl::Status Validate(const AirSpec& air);

}  // namespace spillway

#endif  // SPILLWAY_STARK_AIR_VALIDATE_H_
