// Recovery checks for the simulated device and for a GPU. Each returns its first failure, so that a
// negative control can assert the cause.

#ifndef SPILLWAY_TESTS_SUPPORT_DRILLS_H_
#define SPILLWAY_TESTS_SUPPORT_DRILLS_H_

#include <cstdint>
#include <span>

#include "absl/status/statusor.h"
#include "spillway/prover.h"
#include "tests/support/problem.h"

namespace spillway::test {

// The lowest rung that a prove used.
Rung FindLowestRung(const Report& report);
const char* GetRungName(Rung rung);

class Drills {
 public:
  // `problem` outlives this, and must prove on the host.
  explicit Drills(const Problem& problem);

  // OK if the proof's bytes equal those of the host's proof.
  absl::Status Prove(const Prover& prover, const ProveOptions& options = {}) const;
  // Like the above, on a new prover that must stay within budget and fire a fault if it has any.
  absl::Status Prove(const ProverOptions& options, Report* report = nullptr) const;

  // Finds a memory budget under which a prove with no fault has `rung` as its lowest rung.
  absl::StatusOr<ProverOptions> FindOptionsForRung(ProverOptions options, Rung rung) const;

  // Injects `kind` at every site: one-shot and sticky, at the start and midway.
  absl::Status Matrix(ProverOptions options, FaultKind kind) const;
  // Injects `kind` at allocations 1, 1 + stride, ... up to the last: one-shot and sticky.
  absl::Status CheckEveryAllocation(ProverOptions options, FaultKind kind, uint64_t stride) const;
  // Proves under budgets from zero to twice the prove's peak memory.
  absl::Status CheckBudgets(ProverOptions options, uint64_t steps) const;
  absl::Status ProveConcurrently(const Prover& prover, int proves) const;

  const ProvingKey& key() const { return key_; }
  const Proof& expected() const { return expected_; }

 private:
  absl::StatusOr<uint64_t> MeasureResidentBytes(ProverOptions options) const;

  const Problem& problem_;
  ProvingKey key_;
  Proof expected_;
};

}  // namespace spillway::test

#endif  // SPILLWAY_TESTS_SUPPORT_DRILLS_H_
