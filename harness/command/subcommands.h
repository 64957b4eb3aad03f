// The subcommands. Results go to standard output, and everything else to standard error. main.cc
// maps each status code to an exit code.
#ifndef SPILLWAY_HARNESS_COMMAND_SUBCOMMANDS_H_
#define SPILLWAY_HARNESS_COMMAND_SUBCOMMANDS_H_

#include "absl/status/status.h"
#include "harness/command/request.h"

namespace spillway::harness {

absl::Status RunProve(const Request& request);
absl::Status RunVerify(const Request& request);
absl::Status RunKey(const Request& request);
absl::Status RunGuest(const Request& request);
absl::Status RunDevices();

// Returns kFailedPrecondition if any prove failed or gave other bytes, or any fault did not fire.
absl::Status RunDrill(const Request& request);

}  // namespace spillway::harness

#endif  // SPILLWAY_HARNESS_COMMAND_SUBCOMMANDS_H_
