#ifndef SPILLWAY_TESTS_SUPPORT_RANDOM_PROBLEM_H_
#define SPILLWAY_TESTS_SUPPORT_RANDOM_PROBLEM_H_

#include <cstdint>

#include "tests/support/problem.h"

namespace spillway::test {

// A random AIR with traces that satisfy it: tables of up to 2^max_log_rows rows, empty ones
// included, with every kind of column, constraint, bus use and trace layout, at random parameters.
Problem RandomProblem(uint64_t seed, int max_log_rows = 9);

}  // namespace spillway::test

#endif  // SPILLWAY_TESTS_SUPPORT_RANDOM_PROBLEM_H_
