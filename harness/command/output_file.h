// The destination of one output option, such as --proof.
#ifndef SPILLWAY_HARNESS_COMMAND_OUTPUT_FILE_H_
#define SPILLWAY_HARNESS_COMMAND_OUTPUT_FILE_H_

#include <sys/stat.h>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <system_error>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace spillway::harness {

// Equal for all the paths, links and descriptors that refer to one file.
struct FileIdentity {
  // Both return nothing if there is no such file.
  static std::optional<FileIdentity> FromPath(const std::filesystem::path& path);
  static std::optional<FileIdentity> FromDescriptor(int descriptor);

  friend bool operator==(const FileIdentity&, const FileIdentity&) = default;

  dev_t device = 0;
  ino_t inode = 0;
  mode_t type = 0;  // the S_IFMT bits
  // For a file that does not exist yet: its name in the directory that the other fields identify.
  std::string new_name;
};

// Errors are kInvalidArgument, and name the path and the cause.
class OutputFile {
 public:
  // Determines how to write `path`, and checks that it is writable. Modifies no file. Call it
  // before the process opens descriptors of its own, which /dev/fd/N could otherwise name.
  static absl::StatusOr<OutputFile> Resolve(const std::filesystem::path& path);

  const FileIdentity& identity() const { return identity_; }

  // A terminal receives `contents` escaped.
  absl::Status Write(std::string_view contents) const;
  absl::Status Write(std::span<const uint8_t> contents) const;

 private:
  enum class Method : uint8_t {
    kReplace,     // a regular file, or a new one
    kAppend,      // a pipe, a device, or another process's descriptor
    kDescriptor,  // an inherited descriptor, whose offset and O_APPEND flag apply
  };

  std::error_code SelectMethod();
  std::error_code CheckWritable() const;
  std::error_code WriteContents(std::string_view contents) const;

  std::filesystem::path path_;    // as the user wrote it
  std::filesystem::path target_;  // after following symbolic links
  FileIdentity identity_;
  Method method_ = Method::kReplace;
  int descriptor_ = -1;  // for kDescriptor
};

}  // namespace spillway::harness

#endif  // SPILLWAY_HARNESS_COMMAND_OUTPUT_FILE_H_
