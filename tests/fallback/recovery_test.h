// The fixture for recovery tests: a small problem, and options for a simulated device.

#ifndef SPILLWAY_TESTS_FALLBACK_RECOVERY_TEST_H_
#define SPILLWAY_TESTS_FALLBACK_RECOVERY_TEST_H_

#include <gtest/gtest.h>

#include <chrono>
#include <utility>
#include <vector>

#include "tests/support/drills.h"
#include "tests/support/status_matchers.h"

namespace spillway::test {

class RecoveryTest : public testing::Test {
 protected:
  static ProverOptions Simulated(const std::vector<const char*>& faults = {}) {
    ProverOptions options = {.strategy = StrategyChoice::kSimulated,
                             .watchdog = std::chrono::milliseconds(5),
                             .threads = 1};
    for (const char* const fault : faults) options.faults.push_back(ParseFault(fault).value());
    return options;
  }

  const Relay problem_{512};
  const Drills drills_{problem_};
};

}  // namespace spillway::test

#endif  // SPILLWAY_TESTS_FALLBACK_RECOVERY_TEST_H_
