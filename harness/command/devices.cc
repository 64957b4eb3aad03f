// `spillway devices`.
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "harness/command/console.h"
#include "harness/command/subcommands.h"
#include "spillway/prover.h"

namespace spillway::harness {

absl::Status RunDevices() {
  const absl::StatusOr<std::vector<DeviceInfo>> devices = ListDevices();
  if (!devices.ok()) return PrintLines(absl::StrCat("no GPU: ", devices.status().message()));
  constexpr double kGiB = 1 << 30;
  absl::Status status;
  for (const DeviceInfo& device : *devices) {
    const std::string state =
        device.status.ok() ? absl::StrFormat("%.1f GiB usable of %.1f GiB",
                                             device.usable_bytes / kGiB, device.total_bytes / kGiB)
                           : absl::StrCat("cannot be used: ", device.status.message());
    status.Update(PrintLines(absl::StrCat("GPU ", device.index, ": ", device.name, ", ", state)));
  }
  return status;
}

}  // namespace spillway::harness
