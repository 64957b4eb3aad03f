// Runs tests/second_verifier/verify.py.
#ifndef SPILLWAY_TESTS_STARK_SECOND_VERIFIER_H_
#define SPILLWAY_TESTS_STARK_SECOND_VERIFIER_H_

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "spillway/verifier.h"
#include "tests/support/problem.h"

namespace spillway::test {

// The output line for each proof, at any security level: "accepted: BITS" or "rejected: REASON".
std::vector<std::string> RunSecondVerifier(const VerifyingKey& key, const Statement& statement,
                                           const std::vector<Proof>& proofs);

// The result of Verify at any security level. The test fails if the second verifier disagrees.
absl::Status VerifyWithBothVerifiers(const Problem& problem, const Proof& proof);

}  // namespace spillway::test

#endif  // SPILLWAY_TESTS_STARK_SECOND_VERIFIER_H_
