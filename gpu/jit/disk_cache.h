// A persistent cache of compiled kernels. It reports no errors: a missing, corrupt or unreadable
// entry is a miss, and an entry that cannot be written is discarded. Any number of threads and
// processes may share a directory.
//
// Entries are executable code, so one that another user could have written is a miss; see
// OpenTrustedDirectory.
#ifndef SPILLWAY_GPU_JIT_DISK_CACHE_H_
#define SPILLWAY_GPU_JIT_DISK_CACHE_H_

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace spillway::gpu {

class DiskCache {
 public:
  // $XDG_CACHE_HOME/spillway, or else $HOME/.cache/spillway, or else empty.
  static std::filesystem::path GetDefaultDirectory();

  // An empty `directory` disables the cache.
  explicit DiskCache(std::filesystem::path directory) : directory_(std::move(directory)) {}

  // `key` may have any length. Its hash is the entry's file name.
  std::optional<std::string> Find(std::string_view key) const;
  void Store(std::string_view key, std::string_view value) const;

 private:
  std::filesystem::path directory_;
};

}  // namespace spillway::gpu

#endif  // SPILLWAY_GPU_JIT_DISK_CACHE_H_
