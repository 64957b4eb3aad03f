// Random Programs, and their expected results.

#ifndef SPILLWAY_TESTS_SUPPORT_RANDOM_PROGRAM_H_
#define SPILLWAY_TESTS_SUPPORT_RANDOM_PROGRAM_H_

#include "absl/functional/function_ref.h"
#include "stark/strategy/operations.h"
#include "tests/field/test_values.h"

namespace spillway::test {

// The result has no outputs. `values` owns its inputs, which cover every type; some repeat.
Evaluate RandomEvaluate(TestValues& values, PowerOfTwo rows, int steps);

// Allocates host outputs for `operation`, calls `run`, and compares them with EvaluateRow.
void ExpectMatchesRowByRow(Evaluate operation, TestValues& values,
                           absl::FunctionRef<void(const Evaluate&)> run);

}  // namespace spillway::test

#endif  // SPILLWAY_TESTS_SUPPORT_RANDOM_PROGRAM_H_
