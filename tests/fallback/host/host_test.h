// Runs a host strategy on each SIMD target. It uses process memory, so tests pass plain arrays.
#ifndef SPILLWAY_TESTS_FALLBACK_HOST_HOST_TEST_H_
#define SPILLWAY_TESTS_FALLBACK_HOST_HOST_TEST_H_

#include <gtest/gtest.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>

#include <cstdint>
#include <memory>

#include "absl/status/status.h"
#include "fallback/host/host_strategy.h"
#include "tests/field/each_target.h"
#include "tests/field/test_values.h"

namespace spillway {

class HostTest : public EachTarget {
 protected:
  void Submit(const Operation& operation) {
    arena_.execute([&] { EXPECT_EQ(host_->Submit(operation), absl::OkStatus()); });
    EXPECT_EQ(host_->Finish(), absl::OkStatus());
  }

  // A fixed thread count, so that work is partitioned identically on every machine.
  static constexpr int kThreads = 4;
  tbb::global_control limit_{tbb::global_control::max_allowed_parallelism, kThreads};
  tbb::task_arena arena_{kThreads};

  std::unique_ptr<Strategy> host_ = MakeHostStrategy(UINT64_MAX);
  TestValues values_;
};

}  // namespace spillway

#endif  // SPILLWAY_TESTS_FALLBACK_HOST_HOST_TEST_H_
