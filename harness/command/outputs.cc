#include "harness/command/outputs.h"

#include <unistd.h>

#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "harness/command/console.h"

namespace spillway::harness {
namespace {

// The files that an output must differ from, with their descriptions for the error message.
class ReservedFiles {
 public:
  void Add(const FileIdentity& identity, std::string description) {
    files_.emplace_back(identity, std::move(description));
  }

  absl::Status CheckDistinct(const std::optional<FileIdentity>& identity,
                             const std::string& description) const {
    for (const auto& [other_identity, other_description] : files_) {
      if (identity == other_identity) {
        return absl::InvalidArgumentError(
            absl::StrCat(description, " is the same file as ", other_description));
      }
    }
    return absl::OkStatus();
  }

 private:
  std::vector<std::pair<FileIdentity, std::string>> files_;
};

}  // namespace

absl::Status Outputs::PrintResult(std::string_view text) const {
  if (text.empty()) return absl::OkStatus();
  if (!includes_standard_output) return PrintLines(text);
  LogLines(text);
  return absl::OkStatus();
}

absl::StatusOr<Outputs> ResolveOutputs(const Request& request) {
  ReservedFiles reserved;
  for (const std::string& path : ListInputPaths(request)) {
    // Writing to a terminal, pipe or socket destroys nothing that was read from it.
    const std::optional<FileIdentity> input = FileIdentity::FromPath(path);
    if (input && (input->type == S_IFREG || input->type == S_IFBLK)) {
      reserved.Add(*input, "the input " + path);
    }
  }
  const std::optional<FileIdentity> standard_output = FileIdentity::FromDescriptor(STDOUT_FILENO);
  const std::optional<FileIdentity> standard_error = FileIdentity::FromDescriptor(STDERR_FILENO);
  absl::Status status = reserved.CheckDistinct(standard_output, "standard output");
  if (!status.ok()) return status;

  struct Option {
    const char* name;
    const std::optional<std::string>& path;
    std::optional<OutputFile>& file;
    bool is_binary_format = false;  // log lines in the same stream would corrupt it
  };
  Outputs outputs;
  const OutputPaths& paths = request.output_paths;
  for (const Option& option : {Option{"--proof", paths.proof, outputs.proof, true},
                               Option{"--out", paths.key, outputs.key, true},
                               Option{"--output", paths.guest_output, outputs.guest_output},
                               Option{"--report", paths.report, outputs.report},
                               Option{"--trace", paths.timeline, outputs.timeline}}) {
    if (!option.path) continue;
    if (option.path->empty()) {
      return absl::InvalidArgumentError(absl::StrCat(option.name, ": the path is empty"));
    }
    const std::string description = absl::StrCat(option.name, " ", *option.path);
    // A read-only input fails both checks, and this error is the more useful.
    status = reserved.CheckDistinct(FileIdentity::FromPath(*option.path), description);
    if (!status.ok()) return status;
    absl::StatusOr<OutputFile> file = OutputFile::Resolve(*option.path);
    if (!file.ok()) return file.status();
    option.file = *std::move(file);

    const FileIdentity& identity = option.file->identity();
    if (identity.type == S_IFCHR) continue;  // outputs may share /dev/null or a terminal
    status = reserved.CheckDistinct(identity, description);
    if (!status.ok()) return status;
    if (option.is_binary_format && identity == standard_error) {
      return absl::InvalidArgumentError(
          absl::StrCat(description, " is the same file as standard error"));
    }
    reserved.Add(identity, description);
    outputs.includes_standard_output |= identity == standard_output;
  }
  return outputs;
}

}  // namespace spillway::harness
