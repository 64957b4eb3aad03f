#include "gpu/runtime/gpu_detection.h"

#include <gtest/gtest.h>

#include <filesystem>

#include "tests/support/status_matchers.h"
#include "tests/support/temporary_directory.h"

namespace spillway::test {
namespace {

TEST(GpuDetectionTest, GivesARemedyOnlyWhereThereIsACard) {
  const test::TemporaryDirectory root;
  std::filesystem::create_directories(root.path() / "sys/bus/pci/devices/0");
  root.Write("sys/bus/pci/devices/0/class", "0x030200\n");
  root.Write("sys/bus/pci/devices/0/vendor", "0x8086\n");
  EXPECT_THAT(ExplainNoUsableGpu("its driver is old", root.path()),
              Fails(absl::StatusCode::kNotFound, "no NVIDIA GPU"));
  root.Write("sys/bus/pci/devices/0/vendor", "0x10de\n");
  EXPECT_THAT(ExplainNoUsableGpu("its driver is old", root.path()),
              IsFailedPrecondition("its driver is old"));
}

}  // namespace
}  // namespace spillway::test
