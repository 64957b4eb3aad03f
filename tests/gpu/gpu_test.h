// Tests that need a real GPU. Where there is none they skip and say why, or fail if the
// environment has SPILLWAY_REQUIRE_GPU=1.
#ifndef SPILLWAY_TESTS_GPU_GPU_TEST_H_
#define SPILLWAY_TESTS_GPU_GPU_TEST_H_

#include <gtest/gtest.h>

#include <cstdlib>
#include <string_view>

#include "spillway/prover.h"

namespace spillway::test {

class GpuTest : public testing::Test {
 protected:
  void SetUp() override {
    static const absl::Status kPresence = CountDevices().status();
    if (kPresence.ok()) return;
    const char* const required =
        std::getenv("SPILLWAY_REQUIRE_GPU");  // NOLINT(concurrency-mt-unsafe)
    if (required != nullptr && std::string_view(required) == "1") {
      FAIL() << "SPILLWAY_REQUIRE_GPU=1, but " << kPresence.message();
    }
    GTEST_SKIP() << kPresence.message();
  }
};

}  // namespace spillway::test

#endif  // SPILLWAY_TESTS_GPU_GPU_TEST_H_
