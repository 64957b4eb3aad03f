#include "gpu/jit/trusted_directory.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <deque>
#include <string>
#include <system_error>

namespace spillway::gpu {
namespace {

constexpr int kMaxSymlinkCount = 40;  // as in Linux

bool HasTrustedOwner(const struct stat& metadata) {
  return metadata.st_uid == geteuid() || metadata.st_uid == 0;
}

// Opens a symbolic link itself, not its target.
FileDescriptor OpenComponent(const FileDescriptor& parent, const char* name, bool creates_missing) {
  constexpr int kFlags = O_PATH | O_NOFOLLOW | O_CLOEXEC;
  FileDescriptor component(openat(parent.get(), name, kFlags));
  if (component.is_open() || errno != ENOENT || !creates_missing) return component;
  mkdirat(parent.get(), name, S_IRWXU);  // another process may create it first
  return FileDescriptor(openat(parent.get(), name, kFlags));
}

}  // namespace

FileDescriptor::~FileDescriptor() {
  if (is_open()) close(descriptor_);
}

bool IsTrusted(const struct stat& metadata) {
  return HasTrustedOwner(metadata) && (metadata.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

// Each component is checked through its own descriptor, so none can be replaced after its check.
FileDescriptor OpenTrustedDirectory(const std::filesystem::path& path, bool creates_missing) {
  std::error_code error;
  const std::filesystem::path absolute_path = std::filesystem::absolute(path, error);
  // The first component of an absolute path is "/", for which openat ignores the parent.
  std::deque<std::filesystem::path> components(absolute_path.begin(), absolute_path.end());
  FileDescriptor directory;
  struct stat metadata = {};
  for (int symlink_count = 0; !components.empty();) {
    const std::filesystem::path name = std::move(components.front());
    components.pop_front();
    if (name.empty()) continue;  // a trailing separator
    FileDescriptor next = OpenComponent(directory, name.c_str(), creates_missing);
    if (fstat(next.get(), &metadata) != 0 || !HasTrustedOwner(metadata)) return FileDescriptor();
    if (S_ISLNK(metadata.st_mode) && ++symlink_count <= kMaxSymlinkCount) {
      std::string text(PATH_MAX, '\0');
      const ssize_t length = readlinkat(next.get(), "", text.data(), text.size());
      if (length <= 0) return FileDescriptor();
      const std::filesystem::path target = text.substr(0, length);
      components.insert(components.begin(), target.begin(), target.end());
    } else if (S_ISDIR(metadata.st_mode) &&
               (IsTrusted(metadata) || (metadata.st_mode & S_ISVTX) != 0)) {
      directory = std::move(next);
    } else {
      return FileDescriptor();
    }
  }
  return IsTrusted(metadata) ? std::move(directory) : FileDescriptor();
}

}  // namespace spillway::gpu
