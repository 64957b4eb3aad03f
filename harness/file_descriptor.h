#ifndef SPILLWAY_HARNESS_FILE_DESCRIPTOR_H_
#define SPILLWAY_HARNESS_FILE_DESCRIPTOR_H_

#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <string_view>
#include <system_error>
#include <utility>

namespace spillway::harness {

// Owns the result of open, which is negative after a failure.
class FileDescriptor {
 public:
  explicit FileDescriptor(int descriptor = -1) : descriptor_(descriptor) {}
  FileDescriptor(FileDescriptor&& other) noexcept
      : descriptor_(std::exchange(other.descriptor_, -1)) {}
  FileDescriptor& operator=(FileDescriptor&& other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    return *this;
  }
  ~FileDescriptor() {
    if (is_open()) close(descriptor_);
  }

  bool is_open() const { return descriptor_ >= 0; }
  int get() const { return descriptor_; }

 private:
  int descriptor_;
};

inline std::error_code GetLastError() { return {errno, std::generic_category()}; }

// Continues after partial writes and signals, and waits if `descriptor` is non-blocking.
[[nodiscard]] inline std::error_code WriteAll(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = write(descriptor, bytes.data(), bytes.size());
    if (count >= 0) {
      bytes.remove_prefix(count);
    } else if (errno == EAGAIN) {
      pollfd request = {.fd = descriptor, .events = POLLOUT};
      poll(&request, 1, -1);
    } else if (errno != EINTR) {
      return GetLastError();
    }
  }
  return {};
}

}  // namespace spillway::harness

#endif  // SPILLWAY_HARNESS_FILE_DESCRIPTOR_H_
