// A timed prove, and the JSON that --report writes about it.
#ifndef SPILLWAY_HARNESS_MEASUREMENT_H_
#define SPILLWAY_HARNESS_MEASUREMENT_H_

#include <cstdint>
#include <map>
#include <string>

#include "spillway/report.h"

namespace spillway::harness {

struct Measurement {
  double setup_seconds = 0;
  double prove_seconds = 0;
  uint64_t proof_bytes = 0;
  std::map<std::string, uint64_t> work;  // see Workload::work
  Report report;
};

// Valid JSON in printable ASCII, whatever bytes the strings hold.
std::string FormatReport(const Measurement& measurement);

// One human-readable line.
std::string FormatSummary(const Measurement& measurement);

}  // namespace spillway::harness

#endif  // SPILLWAY_HARNESS_MEASUREMENT_H_
