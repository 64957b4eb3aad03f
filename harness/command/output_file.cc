#include "harness/command/output_file.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

#include "absl/strings/numbers.h"
#include "harness/command/console.h"
#include "harness/command/escape.h"
#include "harness/command/replace_file.h"
#include "harness/file_descriptor.h"
#include "harness/files.h"

namespace spillway::harness {
namespace {

namespace fs = std::filesystem;

FileIdentity MakeIdentity(const struct stat& metadata) {
  return {.device = metadata.st_dev, .inode = metadata.st_ino, .type = metadata.st_mode & S_IFMT};
}

// A link in /proc/PID/fd refers to an open file, and its text need not be a path to that file.
bool IsInProcFileSystem(const fs::path& path) {
  struct statfs file_system = {};
  return statfs(path.parent_path().c_str(), &file_system) == 0 &&
         file_system.f_type == PROC_SUPER_MAGIC;
}

// Follows the last component, also to a file that does not exist, and stops in /proc.
fs::path FollowLinks(const fs::path& path) {
  constexpr int kMaxLinkCount = 40;  // as in Linux
  fs::path target = "." / path;
  for (int i = 0; i < kMaxLinkCount && !IsInProcFileSystem(target); ++i) {
    std::error_code error;
    const fs::path link_text = fs::read_symlink(target, error);
    if (error) break;
    target = target.parent_path() / link_text;
  }
  return target;
}

// N, if `target` is /proc/self/fd/N in any spelling.
std::optional<int> ParseOwnDescriptor(const fs::path& target) {
  std::error_code error;
  int descriptor = -1;
  const bool is_own = fs::equivalent(target.parent_path(), "/proc/self/fd", error) ||
                      fs::equivalent(target.parent_path(), "/proc/thread-self/fd", error);
  if (is_own && absl::SimpleAtoi(target.filename().string(), &descriptor)) return descriptor;
  return std::nullopt;
}

bool IsOpenForWriting(int descriptor) {
  const int flags = fcntl(descriptor, F_GETFL);
  return flags >= 0 && (flags & O_ACCMODE) != O_RDONLY;
}

FileDescriptor OpenForAppending(const fs::path& path, int extra_flags = 0) {
  return FileDescriptor(
      open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC | O_NOCTTY | extra_flags));
}

std::error_code WriteToStream(int descriptor, std::string_view contents) {
  FlushLog();  // standard error may be the same stream
  if (isatty(descriptor) == 0) return WriteAll(descriptor, contents);
  return WriteAll(descriptor, EscapeForTerminal(contents, "\n\t"));
}

}  // namespace

std::optional<FileIdentity> FileIdentity::FromPath(const fs::path& path) {
  struct stat metadata = {};
  if (stat(path.c_str(), &metadata) != 0) return std::nullopt;
  return MakeIdentity(metadata);
}

std::optional<FileIdentity> FileIdentity::FromDescriptor(int descriptor) {
  struct stat metadata = {};
  if (fstat(descriptor, &metadata) != 0) return std::nullopt;
  return MakeIdentity(metadata);
}

absl::StatusOr<OutputFile> OutputFile::Resolve(const fs::path& path) {
  OutputFile file;
  file.path_ = path;
  std::error_code error = file.SelectMethod();
  if (!error) error = file.CheckWritable();
  if (error) return MakeWriteError(path, error);
  return file;
}

std::error_code OutputFile::SelectMethod() {
  const std::optional<FileIdentity> existing = FileIdentity::FromPath(path_);
  if (!existing && errno != ENOENT) return GetLastError();
  target_ = FollowLinks(path_);
  if (!target_.has_filename() || (existing && existing->type == S_IFDIR)) {
    return std::make_error_code(std::errc::is_a_directory);
  }
  if (!existing) {
    const std::optional<FileIdentity> directory = FileIdentity::FromPath(target_.parent_path());
    if (!directory) return GetLastError();
    identity_ = *directory;
    identity_.new_name = target_.filename();
    return {};
  }

  identity_ = *existing;
  std::optional<int> descriptor = ParseOwnDescriptor(target_);
  // Replacing the file behind a redirection would discard what has been appended to it.
  for (const int standard_descriptor : {STDOUT_FILENO, STDERR_FILENO}) {
    if (!descriptor && IsOpenForWriting(standard_descriptor) &&
        FileIdentity::FromDescriptor(standard_descriptor) == identity_) {
      descriptor = standard_descriptor;
    }
  }
  if (descriptor) {
    method_ = Method::kDescriptor;
    descriptor_ = *descriptor;
  } else if (identity_.type != S_IFREG || IsInProcFileSystem(target_)) {
    method_ = Method::kAppend;
  }
  return {};
}

std::error_code OutputFile::CheckWritable() const {
  switch (method_) {
    case Method::kReplace:
      return CheckReplaceable(target_);
    case Method::kAppend:
      // Opening and closing a FIFO would give its reader an end of file.
      if (identity_.type == S_IFIFO) {
        return access(target_.c_str(), W_OK) == 0 ? std::error_code() : GetLastError();
      }
      return OpenForAppending(target_, O_NONBLOCK).is_open() ? std::error_code() : GetLastError();
    case Method::kDescriptor:
      return IsOpenForWriting(descriptor_) ? std::error_code()
                                           : std::make_error_code(std::errc::bad_file_descriptor);
  }
  std::unreachable();
}

std::error_code OutputFile::WriteContents(std::string_view contents) const {
  switch (method_) {
    case Method::kReplace:
      return ReplaceFile(target_, contents);
    case Method::kAppend: {
      const FileDescriptor file = OpenForAppending(target_);
      return file.is_open() ? WriteToStream(file.get(), contents) : GetLastError();
    }
    case Method::kDescriptor:
      return WriteToStream(descriptor_, contents);
  }
  std::unreachable();
}

absl::Status OutputFile::Write(std::string_view contents) const {
  const std::error_code error = WriteContents(contents);
  return error ? MakeWriteError(path_, error) : absl::OkStatus();
}

absl::Status OutputFile::Write(std::span<const uint8_t> contents) const {
  return Write(std::string_view(reinterpret_cast<const char*>(contents.data()), contents.size()));
}

}  // namespace spillway::harness
