// The report of a prove: where each step ran, and each recovery.
#ifndef SPILLWAY_REPORT_H_
#define SPILLWAY_REPORT_H_

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace spillway {

// The steps of a prove. Each runs on the device or on the host, with the same result.
enum class Site : uint8_t {
  kMain,
  kAux,
  kComposition,
  kCompositionTree,
  kBarycentric,
  kDeep,
  kFri,
  kGrind,
  kOpen,
  kSelfCheck,  // not a step: the verification that detects corrupt device results
};

inline constexpr std::array kSites = {
    Site::kMain,        Site::kAux,  Site::kComposition, Site::kCompositionTree,
    Site::kBarycentric, Site::kDeep, Site::kFri,         Site::kGrind,
    Site::kOpen};

// "r1.main", "r1.aux", "r2.composition", "r2.tree", "r3.barycentric", "r4.deep", "r4.fri",
// "r4.grind", "r4.open" or "self-check".
std::string_view Name(Site site);

// The recovery action taken after a step failed or was declined.
enum class Action : uint8_t {
  kRetry,    // retried the step, on the same device or on a healthy one
  kEvict,    // evicted columns from the device, to recompute them when they are needed
  kSpill,    // moved columns to host memory, to stream them back when they are needed
  kHost,     // ran the step on the host
  kRequeue,  // waited for other users to release memory, and retried
};

inline constexpr std::array kActions = {Action::kRetry, Action::kEvict, Action::kSpill,
                                        Action::kHost, Action::kRequeue};

std::string_view Name(Action action);  // "retry", "evict", "spill", "host" or "requeue"

struct Step {
  Site site;
  uint32_t shard;
  std::string strategy;      // "gpu", "simulated" or "host": the one that finished the step
  double seconds;            // waiting and declined attempts included
  double start_seconds = 0;  // since the prove began
};

struct Recovery {
  Site site;
  std::string cause;
  Action action;
  double at_seconds = 0;  // since the prove began
};

// One line: "r4.deep: needed 1.0 GiB on GPU 0, 212 MiB free; continued on the host".
std::string Describe(const Recovery& recovery);

struct Report {
  std::vector<Step> steps;
  std::vector<Recovery> recoveries;
  double queued_seconds = 0;  // waiting to be admitted
  double self_check_seconds = 0;
  uint64_t committed_cells = 0;  // main and auxiliary base-field cells, padding included
  double security_bits = 0;      // the minimum over every error term
  // Peak bytes of the prover's own buffers, over all its proves.
  uint64_t peak_device_bytes = 0;
  uint64_t peak_host_bytes = 0;
  std::optional<std::string> device;  // the GPU's name, or "simulated"
  // True if a hung device was abandoned with work in flight. The caller's device or pinned memory
  // that this prove borrowed may still be read, so it must stay allocated. Pageable host memory is
  // safe to free.
  bool lent_memory_in_use = false;
};

}  // namespace spillway

#endif  // SPILLWAY_REPORT_H_
