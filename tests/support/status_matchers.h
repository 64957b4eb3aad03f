#ifndef SPILLWAY_TESTS_SUPPORT_STATUS_MATCHERS_H_
#define SPILLWAY_TESTS_SUPPORT_STATUS_MATCHERS_H_

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "util/status_macros.h"

namespace spillway::test {

inline absl::Status GetStatus(const absl::Status& status) { return status; }
template <class T>
absl::Status GetStatus(const absl::StatusOr<T>& result) {
  return result.status();
}

// These matchers take the result of GetStatus, which gtest prints readably.
inline auto Fails(absl::StatusCode code, const std::string& text) {
  const auto message = [](const absl::Status& status) { return std::string(status.message()); };
  return testing::AllOf(testing::Property(&absl::Status::code, code),
                        testing::ResultOf(message, testing::HasSubstr(text)));
}
inline auto IsInvalidArgument(const std::string& text) {
  return Fails(absl::StatusCode::kInvalidArgument, text);
}
inline auto IsFailedPrecondition(const std::string& text = "") {
  return Fails(absl::StatusCode::kFailedPrecondition, text);
}

}  // namespace spillway::test

#define EXPECT_OK(expression) EXPECT_EQ(::spillway::test::GetStatus(expression), absl::OkStatus())
#define ASSERT_OK(expression) ASSERT_EQ(::spillway::test::GetStatus(expression), absl::OkStatus())

// NOLINTBEGIN(bugprone-macro-parentheses): `target` may be a declaration
#define ASSERT_OK_AND_ASSIGN(target, expression)                \
  auto SPILLWAY_JOIN(result_of_line_, __LINE__) = (expression); \
  ASSERT_OK(SPILLWAY_JOIN(result_of_line_, __LINE__));          \
  target = *std::move(SPILLWAY_JOIN(result_of_line_, __LINE__))
// NOLINTEND(bugprone-macro-parentheses)

#endif  // SPILLWAY_TESTS_SUPPORT_STATUS_MATCHERS_H_
