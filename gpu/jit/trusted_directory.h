// Opens files and directories that no user other than this one or root can have modified.
#ifndef SPILLWAY_GPU_JIT_TRUSTED_DIRECTORY_H_
#define SPILLWAY_GPU_JIT_TRUSTED_DIRECTORY_H_

#include <sys/stat.h>

#include <filesystem>
#include <utility>

namespace spillway::gpu {

class FileDescriptor {
 public:
  explicit FileDescriptor(int descriptor = -1) : descriptor_(descriptor) {}
  FileDescriptor(FileDescriptor&& other) noexcept
      : descriptor_(std::exchange(other.descriptor_, -1)) {}
  FileDescriptor& operator=(FileDescriptor&& other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    return *this;
  }
  ~FileDescriptor();

  int get() const { return descriptor_; }
  bool is_open() const { return descriptor_ >= 0; }

 private:
  int descriptor_;
};

// Whether the effective user or root owns the file, and its group and others cannot write to it.
bool IsTrusted(const struct stat& metadata);

// Returns an O_PATH descriptor if `path` is a trusted directory that is reached only through
// trusted directories and symbolic links, and otherwise a closed descriptor. An ancestor may be
// writable by others if it is sticky, as /tmp is. If `creates_missing`, missing directories are
// created with mode 0700.
FileDescriptor OpenTrustedDirectory(const std::filesystem::path& path, bool creates_missing);

}  // namespace spillway::gpu

#endif  // SPILLWAY_GPU_JIT_TRUSTED_DIRECTORY_H_
