// Early returns for absl::Status, which Abseil does not export.
#ifndef SPILLWAY_UTIL_STATUS_MACROS_H_
#define SPILLWAY_UTIL_STATUS_MACROS_H_

#include <utility>

#include "absl/status/status.h"

#define RETURN_IF_ERROR(expression)                                    \
  if (absl::Status failure = (expression); !failure.ok()) [[unlikely]] \
  return failure

#define SPILLWAY_JOIN_TOKENS(a, b) a##b
#define SPILLWAY_JOIN(a, b) SPILLWAY_JOIN_TOKENS(a, b)

// ASSIGN_OR_RETURN(const int size, Measure()) declares `size`, or returns Measure's error.
#define ASSIGN_OR_RETURN(target, expression) \
  SPILLWAY_ASSIGN_OR_RETURN(SPILLWAY_JOIN(result_of_line_, __LINE__), target, expression)

// NOLINTBEGIN(bugprone-macro-parentheses): `target` may be a declaration
#define SPILLWAY_ASSIGN_OR_RETURN(result, target, expression) \
  auto result = (expression);                                 \
  if (!result.ok()) [[unlikely]]                              \
    return std::move(result).status();                        \
  target = *std::move(result)
// NOLINTEND(bugprone-macro-parentheses)

#endif  // SPILLWAY_UTIL_STATUS_MACROS_H_
