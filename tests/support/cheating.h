// A prover with no self-check, whose steps a test may tamper with.
#ifndef SPILLWAY_TESTS_SUPPORT_CHEATING_H_
#define SPILLWAY_TESTS_SUPPORT_CHEATING_H_

#include <functional>

#include "absl/status/statusor.h"
#include "stark/strategy/operations.h"
#include "tests/support/problem.h"

namespace spillway::test {

struct Cheat {
  // Called after each operation, whose outputs are in host memory.
  std::function<void(Site, const Operation&)> after;
};

absl::StatusOr<Proof> ProveUnchecked(const Problem& problem, const Cheat& cheat = {});

}  // namespace spillway::test

#endif  // SPILLWAY_TESTS_SUPPORT_CHEATING_H_
