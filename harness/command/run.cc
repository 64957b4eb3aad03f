// `spillway run`.
#include <sstream>
#include <string>

#include "absl/strings/str_format.h"
#include "harness/command/console.h"
#include "harness/command/outputs.h"
#include "harness/command/subcommands.h"
#include "harness/stopwatch.h"

namespace spillway::harness {

absl::Status RunGuest(const Request& request) {
  const absl::StatusOr<Outputs> outputs = ResolveOutputs(request);
  if (!outputs.ok()) return outputs.status();
  const WorkloadOrError loaded = LoadAndPrepareWorkload(request);
  if (!loaded.ok()) return loaded.status();
  Workload& workload = **loaded;

  std::ostringstream profile;
  const Stopwatch stopwatch;
  absl::Status status = workload.Run(request.profile ? &profile : nullptr);
  if (!status.ok()) return status;
  LogLine(
      absl::StrFormat("ran %d cycles in %.3f s", workload.work()["cycles"], stopwatch.seconds()));
  if (outputs->guest_output) status = outputs->guest_output->Write(workload.output());
  return status.ok() ? outputs->PrintResult(profile.str() + workload.result()) : status;
}

}  // namespace spillway::harness
