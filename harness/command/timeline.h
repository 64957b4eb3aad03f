// What --trace writes: the Trace Event JSON that Perfetto opens.

#ifndef SPILLWAY_HARNESS_COMMAND_TIMELINE_H_
#define SPILLWAY_HARNESS_COMMAND_TIMELINE_H_

#include <string>

#include "harness/measurement.h"

namespace spillway::harness {

// One track for each strategy's steps, and one on which recoveries are marked.
std::string FormatTimeline(const Measurement& measurement);

}  // namespace spillway::harness

#endif  // SPILLWAY_HARNESS_COMMAND_TIMELINE_H_
