// All the outputs of one subcommand, checked against each other and against its inputs.
#ifndef SPILLWAY_HARNESS_COMMAND_OUTPUTS_H_
#define SPILLWAY_HARNESS_COMMAND_OUTPUTS_H_

#include <optional>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "harness/command/output_file.h"
#include "harness/command/request.h"

namespace spillway::harness {

struct Outputs {
  // Prints `text`, unless it is empty. It goes to standard error if one of the files below is
  // standard output, so that the file's contents stay intact.
  absl::Status PrintResult(std::string_view text) const;

  std::optional<OutputFile> proof;
  std::optional<OutputFile> key;
  std::optional<OutputFile> guest_output;
  std::optional<OutputFile> report;
  std::optional<OutputFile> timeline;
  bool includes_standard_output = false;
};

// Fails with kInvalidArgument if an output is not writable, or is the same file as an input or
// another output. Modifies no file.
absl::StatusOr<Outputs> ResolveOutputs(const Request& request);

}  // namespace spillway::harness

#endif  // SPILLWAY_HARNESS_COMMAND_OUTPUTS_H_
