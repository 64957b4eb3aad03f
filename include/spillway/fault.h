// Injected device faults, for testing recovery. They work in release builds, on a GPU or on the
// simulated device. docs/recovery.md describes the recovery from each.
#ifndef SPILLWAY_FAULT_H_
#define SPILLWAY_FAULT_H_

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "spillway/report.h"
#include "spillway/status.h"

namespace spillway {

enum class FaultKind : uint8_t {
  kOom,      // the device is out of memory
  kError,    // a launch or a copy fails
  kLost,     // the device's memory is lost; if sticky, the device cannot be reopened
  kStall,    // the device stops responding until the watchdog times out
  kCorrupt,  // the step's results are silently corrupted
};

inline constexpr std::array kFaultKinds = {FaultKind::kOom, FaultKind::kError, FaultKind::kLost,
                                           FaultKind::kStall, FaultKind::kCorrupt};

std::string_view Name(FaultKind kind);  // "oom", "error", "lost", "stall" or "corrupt"

struct Fault {
  FaultKind kind = FaultKind::kOom;
  std::optional<Site> site;  // one of kSites; if empty, any device allocation
  uint64_t nth = 1;     // fires the nth time that the prover reaches the site, retries included
  bool sticky = false;  // and every time after
  bool midway = false;  // after the step's first kernel, rather than at its start
};

// Reads KIND@SITE[#K][:midway][:sticky], such as "oom@r4.deep:sticky" or "lost@alloc#3".
absl::StatusOr<Fault> ParseFault(std::string_view text);
std::string ToString(const Fault& fault);

}  // namespace spillway

#endif  // SPILLWAY_FAULT_H_
