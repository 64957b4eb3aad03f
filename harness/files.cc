#include "harness/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>

#include "absl/strings/str_cat.h"
#include "harness/host_memory.h"

namespace spillway::harness {
namespace {

absl::Status MakeReadError(const std::filesystem::path& path, std::error_code error) {
  return FileError(path, absl::StrCat("cannot read: ", error.message()));
}

}  // namespace

absl::Status FileError(const std::filesystem::path& path, absl::string_view cause) {
  return absl::InvalidArgumentError(absl::StrCat(path.string(), ": ", cause));
}

absl::Status MakeWriteError(const std::filesystem::path& path, std::error_code error) {
  return FileError(path, absl::StrCat("cannot write: ", error.message()));
}

absl::StatusOr<InputFile> InputFile::Open(const std::filesystem::path& path, size_t header_size) {
  FileDescriptor descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOCTTY));
  if (!descriptor.is_open()) return MakeReadError(path, GetLastError());
  InputFile file(path, std::move(descriptor));
  if (absl::Status status = file.ReadUntilSize(header_size); !status.ok()) return status;
  return file;
}

absl::StatusOr<std::vector<uint8_t>> InputFile::ReadAll(std::optional<uint64_t> max_mebibytes) && {
  const uint64_t max_size = max_mebibytes ? *max_mebibytes << 20 : INT64_MAX;
  const auto make_size_error = [&] {
    return FileError(path_, absl::StrCat("larger than the limit of ", max_size >> 20, " MiB"));
  };
  struct stat metadata = {};
  if (fstat(descriptor_.get(), &metadata) != 0) return MakeReadError(path_, GetLastError());
  if (S_ISREG(metadata.st_mode)) {
    if (std::cmp_greater(metadata.st_size, max_size)) return make_size_error();
    if (absl::Status status = ReserveCapacity(metadata.st_size); !status.ok()) return status;
  }
  if (absl::Status status = ReadUntilSize(max_size + 1); !status.ok()) return status;
  if (bytes_.size() > max_size) return make_size_error();
  return std::move(bytes_);
}

absl::Status InputFile::ReadUntilSize(uint64_t size) {
  std::array<uint8_t, 1 << 16> chunk;
  while (bytes_.size() < size) {
    const ssize_t count = read(descriptor_.get(), chunk.data(),
                               std::min<uint64_t>(chunk.size(), size - bytes_.size()));
    if (count == 0) break;
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) return MakeReadError(path_, GetLastError());
    if (const uint64_t new_size = bytes_.size() + count; new_size > bytes_.capacity()) {
      absl::Status status = ReserveCapacity(std::min(2 * new_size, size));
      if (!status.ok()) return status;
    }
    bytes_.append_range(std::span(chunk).first(count));
  }
  return absl::OkStatus();
}

absl::Status InputFile::ReserveCapacity(uint64_t capacity) {
  constexpr uint64_t kMaxUncheckedBytes = 1 << 20;  // the check itself reads several files
  if (capacity > kMaxUncheckedBytes) {
    absl::Status status = CheckFitsInHostMemory("reading " + path_.string(), capacity);
    if (!status.ok()) return status;
  }
  bytes_.reserve(capacity);
  return absl::OkStatus();
}

absl::StatusOr<std::vector<uint8_t>> ReadFile(const std::filesystem::path& path,
                                              uint64_t max_mebibytes) {
  absl::StatusOr<InputFile> file = InputFile::Open(path);
  if (!file.ok()) return file.status();
  return (*std::move(file)).ReadAll(max_mebibytes);
}

}  // namespace spillway::harness
