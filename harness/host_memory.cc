#include "harness/host_memory.h"

#include "absl/strings/str_format.h"
#include "spillway/prover.h"

namespace spillway::harness {

absl::Status CheckFitsInHostMemory(const std::string& purpose, uint64_t bytes) {
  const uint64_t available_bytes = AvailableHostBytes();
  if (bytes <= available_bytes) return absl::OkStatus();
  constexpr double kGiB = 1 << 30;
  return absl::ResourceExhaustedError(
      absl::StrFormat("%s needs %.1f GiB of host memory, and %.1f GiB is available", purpose,
                      bytes / kGiB, available_bytes / kGiB));
}

}  // namespace spillway::harness
