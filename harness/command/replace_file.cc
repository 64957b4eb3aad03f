#include "harness/command/replace_file.h"

#include <fcntl.h>
#include <linux/limits.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <optional>
#include <random>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "harness/file_descriptor.h"

namespace spillway::harness {
namespace {

namespace fs = std::filesystem;

// Delays termination signals until it is destroyed. It installs a handler, because a signal that
// one thread blocks is delivered to another.
class ScopedSignalDeferral {
 public:
  ScopedSignalDeferral() {
    struct sigaction action = {};
    action.sa_handler = [](int signal) { pending_signals |= 1U << signal; };
    action.sa_flags = SA_RESTART;
    for (size_t i = 0; i < kSignals.size(); ++i) sigaction(kSignals[i], &action, &old_actions_[i]);
  }
  ScopedSignalDeferral(const ScopedSignalDeferral&) = delete;
  ScopedSignalDeferral& operator=(const ScopedSignalDeferral&) = delete;
  ~ScopedSignalDeferral() {
    for (size_t i = 0; i < kSignals.size(); ++i) sigaction(kSignals[i], &old_actions_[i], nullptr);
    const unsigned signal_mask = pending_signals.exchange(0);
    for (const int signal : kSignals) {
      if ((signal_mask >> signal & 1) != 0) std::raise(signal);
    }
  }

 private:
  static constexpr std::array kSignals = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM,
                                          SIGUSR1, SIGUSR2, SIGALRM, SIGXCPU};
  static inline std::atomic<unsigned> pending_signals = 0;
  std::array<struct sigaction, kSignals.size()> old_actions_;
};

using Metadata = struct statx;

std::optional<Metadata> ReadMetadata(const fs::path& path) {
  Metadata metadata = {};
  if (statx(AT_FDCWD, path.c_str(), 0, STATX_BASIC_STATS, &metadata) != 0) return std::nullopt;
  return metadata;
}

fs::path GetDirectory(const fs::path& path) {
  return path.has_parent_path() ? path.parent_path() : ".";
}

// The new version of a file. It has no name until Commit, so even SIGKILL leaves nothing behind,
// except on a file system without O_TMPFILE, such as NFS.
class ReplacementFile {
 public:
  ReplacementFile(fs::path path, const std::optional<Metadata>& old_metadata)
      : path_(std::move(path)),
        directory_(GetDirectory(path_)),
        temporary_path_(directory_ /
                        absl::StrCat(".spillway-", getpid(), "-", std::random_device()())),
        old_metadata_(old_metadata) {}
  ReplacementFile(const ReplacementFile&) = delete;
  ReplacementFile& operator=(const ReplacementFile&) = delete;
  ~ReplacementFile() {
    if (has_temporary_name_) unlink(temporary_path_.c_str());
  }

  std::error_code Create(std::string_view contents) {
    const mode_t mode = old_metadata_ ? 0600 : 0666;
    file_ = FileDescriptor(open(directory_.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, mode));
    if (!file_.is_open() || access(GetProcPath().c_str(), F_OK) != 0) {
      file_ = FileDescriptor(
          open(temporary_path_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode));
      if (!file_.is_open()) return GetLastError();
      has_temporary_name_ = true;
    }
    if (old_metadata_ && !CopyPermissions()) return GetLastError();
    return WriteAll(file_.get(), contents);
  }

  std::error_code Commit() {
    if (fsync(file_.get()) != 0) return GetLastError();
    // linkat cannot replace a file, so replacing takes a temporary name and a rename.
    if (has_temporary_name_ || !LinkTo(path_)) {
      if (!has_temporary_name_ && !LinkTo(temporary_path_)) return GetLastError();
      has_temporary_name_ = true;
      if (std::rename(temporary_path_.c_str(), path_.c_str()) != 0) return GetLastError();
      has_temporary_name_ = false;
    }
    // Makes the new name durable, if the directory is readable.
    const FileDescriptor directory(open(directory_.c_str(), O_RDONLY | O_CLOEXEC));
    if (directory.is_open()) fsync(directory.get());
    return {};
  }

 private:
  std::string GetProcPath() const { return absl::StrCat("/proc/self/fd/", file_.get()); }

  bool LinkTo(const fs::path& path) const {
    return linkat(AT_FDCWD, GetProcPath().c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) == 0;
  }

  // Sets errno if it returns false.
  bool CopyPermissions() const {
    constexpr char kAclName[] = "system.posix_acl_access";
    if (fchown(file_.get(), old_metadata_->stx_uid, old_metadata_->stx_gid) != 0) return false;
    std::string acl(XATTR_SIZE_MAX, '\0');
    const ssize_t acl_size = getxattr(path_.c_str(), kAclName, acl.data(), acl.size());
    if (acl_size < 0) {
      fremovexattr(file_.get(), kAclName);  // inherited from the directory, if it has a default
    } else if (fsetxattr(file_.get(), kAclName, acl.data(), acl_size, 0) != 0) {
      return false;
    }
    return fchmod(file_.get(), old_metadata_->stx_mode & ACCESSPERMS) == 0;
  }

  fs::path path_;
  fs::path directory_;
  fs::path temporary_path_;
  std::optional<Metadata> old_metadata_;
  FileDescriptor file_;
  bool has_temporary_name_ = false;
};

// Whether `path` exists, and is a mount point or in an append-only directory.
bool IsRenameForbidden(const fs::path& path, const std::optional<Metadata>& metadata) {
  if (!metadata) return false;
  const std::optional<Metadata> directory = ReadMetadata(GetDirectory(path));
  return (metadata->stx_attributes & STATX_ATTR_MOUNT_ROOT) != 0 ||
         (directory && (directory->stx_attributes & STATX_ATTR_APPEND) != 0);
}

// Whether a ReplacementFile's error leaves overwriting possible. A full or failing disk does not.
// fchown returns EINVAL for an owner outside the user namespace.
bool AllowsOverwrite(std::error_code error) {
  return std::ranges::contains(std::array{EACCES, EPERM, EROFS, EBUSY, EXDEV, EINVAL, EOPNOTSUPP},
                               error.value());
}

// Fails if writing `size` bytes would stop partway and so destroy the old contents.
std::error_code ReserveSpace(const FileDescriptor& file, size_t size) {
  rlimit limit = {};
  if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && size > limit.rlim_cur) {
    return std::make_error_code(std::errc::file_too_large);
  }
  if (size > 0 && fallocate(file.get(), FALLOC_FL_KEEP_SIZE, 0, size) != 0 && errno != EOPNOTSUPP) {
    return GetLastError();
  }
  return {};
}

std::error_code OverwriteFile(const fs::path& path, std::string_view contents) {
  const FileDescriptor file(open(path.c_str(), O_WRONLY | O_CLOEXEC));
  if (!file.is_open()) return GetLastError();
  if (const std::error_code error = ReserveSpace(file, contents.size())) return error;
  if (const std::error_code error = WriteAll(file.get(), contents)) return error;
  if (ftruncate(file.get(), contents.size()) != 0 || fsync(file.get()) != 0) return GetLastError();
  return {};
}

}  // namespace

std::error_code CheckReplaceable(const fs::path& path) {
  const ScopedSignalDeferral deferral;
  const std::optional<Metadata> metadata = ReadMetadata(path);
  if (metadata && (metadata->stx_attributes & STATX_ATTR_APPEND) != 0) {
    return std::make_error_code(std::errc::operation_not_permitted);
  }
  if (!IsRenameForbidden(path, metadata)) {
    // One byte detects a full file system and an exhausted quota.
    const std::error_code error = ReplacementFile(path, metadata).Create("\n");
    if (!metadata || (error && !AllowsOverwrite(error))) return error;
    if (!error) return access(path.c_str(), W_OK) == 0 ? std::error_code() : GetLastError();
  }
  const FileDescriptor file(open(path.c_str(), O_WRONLY | O_CLOEXEC));
  return file.is_open() ? ReserveSpace(file, 1) : GetLastError();
}

std::error_code ReplaceFile(const fs::path& path, std::string_view contents) {
  const ScopedSignalDeferral deferral;
  const std::optional<Metadata> metadata = ReadMetadata(path);
  if (!IsRenameForbidden(path, metadata)) {
    ReplacementFile replacement(path, metadata);
    std::error_code error = replacement.Create(contents);
    if (!error) error = replacement.Commit();
    if (!metadata || !AllowsOverwrite(error)) return error;
  }
  return OverwriteFile(path, contents);
}

}  // namespace spillway::harness
