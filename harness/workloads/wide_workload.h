// The benchmark AIR: next[j] = cur[j] cur[j + 1] cur[j + 2] + cur[j + 3], indices mod the width,
// from a public first row.
#ifndef SPILLWAY_HARNESS_WORKLOADS_WIDE_WORKLOAD_H_
#define SPILLWAY_HARNESS_WORKLOADS_WIDE_WORKLOAD_H_

#include <cstdint>

#include "harness/workloads/workload.h"

namespace spillway::harness {

// Where a trace is when a prove starts.
enum class TraceMemory : uint8_t { kPageable, kPinned, kDevice };

struct WideOptions {
  static constexpr int kMaxLogRows = 28;
  static constexpr int kMaxWidth = 1 << 16;

  int log_rows = 0;
  int width = 1;
  uint64_t seed = 0;
  TraceMemory trace_memory = TraceMemory::kPageable;
};

AirWorkloadOrError MakeWideWorkload(const WideOptions& options);

}  // namespace spillway::harness

#endif  // SPILLWAY_HARNESS_WORKLOADS_WIDE_WORKLOAD_H_
