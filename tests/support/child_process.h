#ifndef SPILLWAY_TESTS_SUPPORT_CHILD_PROCESS_H_
#define SPILLWAY_TESTS_SUPPORT_CHILD_PROCESS_H_

#include <gtest/gtest.h>
#include <unistd.h>

#include <cstdlib>
#include <functional>
#include <iostream>

namespace spillway::test {

// For the statement of EXPECT_EXIT: exits with 0 if all of `body`'s expectations hold. A death
// test's child prints no failures by itself, so this writes them to standard error.
[[noreturn]] inline void RunAndExit(const std::function<void()>& body) {
  constexpr unsigned kTimeoutSeconds = 120;
  alarm(kTimeoutSeconds);
  body();
  const testing::TestResult& result =
      *testing::UnitTest::GetInstance()->current_test_info()->result();
  for (int i = 0; i < result.total_part_count(); ++i) std::cerr << result.GetTestPartResult(i);
  std::_Exit(result.Failed() ? 1 : 0);
}

}  // namespace spillway::test

#endif  // SPILLWAY_TESTS_SUPPORT_CHILD_PROCESS_H_
