// The spillway command: dispatch to a subcommand, and exit codes. docs/cli.md is the reference.
#include <oneapi/tbb/global_control.h>

#include <exception>
#include <new>
#include <optional>
#include <utility>
#include <variant>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "harness/command/arguments.h"
#include "harness/command/console.h"
#include "harness/command/job.h"
#include "harness/command/subcommands.h"

namespace spillway::harness {
namespace {

enum ExitCode { kSuccess = 0, kRejected = 1, kBadUsage = 2, kOutOfResources = 3 };

ExitCode GetExitCode(const absl::Status& status) {
  if (status.ok()) return kSuccess;
  if (absl::IsFailedPrecondition(status)) return kRejected;
  return absl::IsInvalidArgument(status) ? kBadUsage : kOutOfResources;
}

absl::Status RunSubcommand(const Request& request) {
  // Workloads generate their traces in parallel, outside the prover.
  std::optional<tbb::global_control> thread_limit;
  if (request.prover.threads > 0) {
    thread_limit.emplace(tbb::global_control::max_allowed_parallelism, request.prover.threads);
  }
  switch (request.subcommand) {
    case Subcommand::kProve:
      return RunProve(request);
    case Subcommand::kVerify:
      return RunVerify(request);
    case Subcommand::kRun:
      return RunGuest(request);
    case Subcommand::kKey:
      return RunKey(request);
    case Subcommand::kDrill:
      return RunDrill(request);
    case Subcommand::kDevices:
      return RunDevices();
  }
  std::unreachable();
}

absl::Status RunCommandLine(int argc, const char* const* argv) {
  try {
    const auto parsed = ParseArguments(argc, argv);
    if (!parsed.ok()) return parsed.status();
    if (const auto* help = std::get_if<HelpText>(&*parsed)) return PrintLines(help->text);
    return RunSubcommand(std::get<Request>(*parsed));
  } catch (const std::bad_alloc&) {
    return absl::ResourceExhaustedError("out of host memory");
  } catch (const std::exception& error) {  // such as a failure to create a thread
    return absl::InternalError(error.what());
  }
}

}  // namespace
}  // namespace spillway::harness

int main(int argc, char** argv) {
  namespace harness = spillway::harness;
  harness::InitializeConsole();
  const absl::Status status = harness::RunCommandLine(argc, argv);
  if (!status.ok()) harness::LogLine(absl::StrCat("spillway: ", status.message()));
  harness::FlushLog();
  const int exit_code = harness::GetExitCode(status);
  harness::LeaveJob(exit_code);
  return exit_code;
}
