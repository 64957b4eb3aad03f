// The command line's grammar. docs/cli.md is the reference.
#ifndef SPILLWAY_HARNESS_COMMAND_ARGUMENTS_H_
#define SPILLWAY_HARNESS_COMMAND_ARGUMENTS_H_

#include <string>
#include <variant>

#include "absl/status/statusor.h"
#include "harness/command/request.h"

namespace spillway::harness {

// The answer to --help or --version, with no final newline.
struct HelpText {
  std::string text;
};

// Reads no file and prints nothing. Errors are kInvalidArgument.
absl::StatusOr<std::variant<Request, HelpText>> ParseArguments(int argc, const char* const* argv);

}  // namespace spillway::harness

#endif  // SPILLWAY_HARNESS_COMMAND_ARGUMENTS_H_
