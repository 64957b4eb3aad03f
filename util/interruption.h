// The cancellation token and the deadline of a prove.

#ifndef SPILLWAY_UTIL_INTERRUPTION_H_
#define SPILLWAY_UTIL_INTERRUPTION_H_

#include <chrono>
#include <optional>
#include <stop_token>

#include "absl/status/status.h"

namespace spillway {

struct Interruption {
  absl::Status Check() const {
    if (stop.stop_requested()) return absl::CancelledError("the prove was cancelled");
    if (deadline && std::chrono::steady_clock::now() >= *deadline) {
      return absl::DeadlineExceededError("the prove ran past its deadline");
    }
    return absl::OkStatus();
  }

  std::stop_token stop;
  std::optional<std::chrono::steady_clock::time_point> deadline;
};

}  // namespace spillway

#endif  // SPILLWAY_UTIL_INTERRUPTION_H_
