// Reads whole files. An error names the file and the cause. It is kResourceExhausted if the file
// does not fit in host memory, and otherwise kInvalidArgument.
#ifndef SPILLWAY_HARNESS_FILES_H_
#define SPILLWAY_HARNESS_FILES_H_

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "harness/file_descriptor.h"

namespace spillway::harness {

absl::Status FileError(const std::filesystem::path& path, absl::string_view cause);
absl::Status MakeWriteError(const std::filesystem::path& path, std::error_code error);

// A file or pipe whose header can be checked before the remainder is read.
class InputFile {
 public:
  // Opens `path`, and reads `header_size` bytes, or all that the file has if it is shorter.
  static absl::StatusOr<InputFile> Open(const std::filesystem::path& path, size_t header_size = 0);

  std::span<const uint8_t> header() const { return bytes_; }

  // Returns the contents, header included. A regular file takes one allocation of its size, and is
  // refused without being read if that size exceeds `max_mebibytes` or the available memory.
  absl::StatusOr<std::vector<uint8_t>> ReadAll(std::optional<uint64_t> max_mebibytes) &&;

 private:
  InputFile(std::filesystem::path path, FileDescriptor descriptor)
      : path_(std::move(path)), descriptor_(std::move(descriptor)) {}

  // Appends to bytes_ until it has `size` bytes or the file ends.
  absl::Status ReadUntilSize(uint64_t size);
  absl::Status ReserveCapacity(uint64_t capacity);

  std::filesystem::path path_;
  FileDescriptor descriptor_;
  std::vector<uint8_t> bytes_;
};

inline std::string_view AsStringView(std::span<const uint8_t> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

absl::StatusOr<std::vector<uint8_t>> ReadFile(const std::filesystem::path& path,
                                              uint64_t max_mebibytes);

}  // namespace spillway::harness

#endif  // SPILLWAY_HARNESS_FILES_H_
