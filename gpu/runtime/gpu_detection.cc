#include "gpu/runtime/gpu_detection.h"

#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>
#include <system_error>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"

namespace spillway {
namespace {

namespace fs = std::filesystem;

std::string FirstWord(const fs::path& file) {
  std::string word;
  std::ifstream(file) >> word;
  return word;
}

bool HasNvidiaGpu(const fs::path& root) {
  std::error_code error;
  if (fs::exists(root / "proc/driver/nvidia", error) || fs::exists(root / "dev/nvidiactl", error)) {
    return true;
  }
  // Without a driver, the GPU is still on the PCI bus, with NVIDIA's vendor ID and a display class.
  for (fs::directory_iterator device(root / "sys/bus/pci/devices", error), end; device != end;
       device.increment(error)) {
    if (FirstWord(device->path() / "vendor") == "0x10de" &&
        FirstWord(device->path() / "class").starts_with("0x03")) {
      return true;
    }
  }
  return false;
}

}  // namespace

absl::Status ExplainNoUsableGpu(std::string_view remedy, const fs::path& root) {
  if (!HasNvidiaGpu(root)) return absl::NotFoundError("this machine has no NVIDIA GPU");
  return absl::FailedPreconditionError(
      absl::StrCat("this machine has an NVIDIA GPU, but ", std::string(remedy)));
}

}  // namespace spillway
