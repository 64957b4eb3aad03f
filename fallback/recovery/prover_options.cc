#include "fallback/recovery/prover_options.h"

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <numeric>
#include <set>
#include <string>
#include <string_view>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "fallback/scheduling/host_limits.h"
#include "gpu/gpu_strategy.h"
#include "util/status_macros.h"

namespace spillway {
namespace {

constexpr int kMaxThreads = 1024;

// A line may quote names or a callback's error, so all but printable ASCII is escaped.
void LogToStandardError(std::string_view line) {
  std::string text = "spillway: ";
  for (const char byte : line) {
    if (absl::ascii_isprint(byte)) {
      text += byte;
    } else {
      absl::StrAppendFormat(&text, "\\x%02x", static_cast<uint8_t>(byte));
    }
  }
  std::fputs((text + "\n").c_str(), stderr);
}

}  // namespace

ProverOptions ApplyDefaults(ProverOptions options) {
  if (options.threads == 0) options.threads = std::min(ReadHostLimits().threads, kMaxThreads);
  if (!options.log) options.log = LogToStandardError;
  if (options.strategy == StrategyChoice::kGpu)
    options.lowest_rung = std::min(options.lowest_rung, Rung::kSpill);
  if (options.strategy == StrategyChoice::kHost) options.lowest_rung = Rung::kHost;
  return options;
}

absl::Status ValidateOptions(const ProverOptions& options) {
  if (options.threads < 0 || options.threads > kMaxThreads) {
    return absl::InvalidArgumentError(absl::StrCat("threads must be 0 to ", kMaxThreads));
  }
  if (!(options.watchdog.count() > 0))
    return absl::InvalidArgumentError("watchdog must be positive");
  if (std::set(options.gpus.begin(), options.gpus.end()).size() != options.gpus.size()) {
    return absl::InvalidArgumentError("gpus contains a duplicate index");
  }
  if (options.device_allocator &&
      !(options.device_allocator->allocate && options.device_allocator->free)) {
    return absl::InvalidArgumentError("device_allocator must set both allocate and free");
  }
  const auto can_fire = [](const Fault& fault) {
    return fault.nth > 0 && fault.site < Site::kSelfCheck;
  };
  if (std::ranges::all_of(options.faults, can_fire)) return absl::OkStatus();
  return absl::InvalidArgumentError("a fault needs one of kSites, or none, and an nth from 1");
}

absl::StatusOr<std::vector<int>> SelectDeviceIndices(const ProverOptions& options) {
  if (options.strategy == StrategyChoice::kSimulated)
    return options.gpus.empty() ? std::vector{0} : options.gpus;
  ASSIGN_OR_RETURN(const int count, CountGpus());
  std::vector<int> chosen = options.gpus;
  if (chosen.empty()) {
    chosen.resize(count);
    std::iota(chosen.begin(), chosen.end(), 0);
  }
  for (const int index : chosen) {
    if (index >= 0 && index < count) continue;
    return absl::InvalidArgumentError(
        absl::StrCat("there is no GPU ", index, "; CUDA shows ", count));
  }
  if (options.cuda_stream != nullptr) chosen.resize(1);
  return chosen;
}

}  // namespace spillway
