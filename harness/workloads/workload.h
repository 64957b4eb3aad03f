// A statement with its inputs, and the operations that prove and verify it.
#ifndef SPILLWAY_HARNESS_WORKLOADS_WORKLOAD_H_
#define SPILLWAY_HARNESS_WORKLOADS_WORKLOAD_H_

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <ostream>
#include <span>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "spillway/air.h"
#include "spillway/prover.h"
#include "spillway/verifier.h"
#include "util/status_macros.h"

namespace spillway::harness {

class Workload {
 public:
  virtual ~Workload() = default;

  // Makes the key that later calls of Prove use.
  virtual absl::StatusOr<VerifyingKey> Setup(const Prover& prover,
                                             const Parameters& parameters) = 0;
  // The keys of this workload in earlier releases, where they differ from the key of Setup.
  virtual absl::StatusOr<std::vector<VerifyingKey>> DeriveReleasedKeys(
      const Prover& /*prover*/, const Parameters& /*parameters*/) const {
    return std::vector<VerifyingKey>();
  }
  // Derived from the inputs alone, as a verifier would.
  virtual Statement statement() const = 0;

  // A short value or digest for each input, by name. Two instances with equal fingerprints and
  // equal keys have the same traces.
  virtual std::map<std::string, std::string> FingerprintInputs() const { return {}; }

  // Untimed work before the proves: Prepare once, and Upload for each prover.
  virtual absl::Status Prepare() { return absl::OkStatus(); }
  virtual absl::Status Upload(const Prover& /*prover*/) { return absl::OkStatus(); }
  // The timed work. Setup must have succeeded.
  virtual absl::StatusOr<Proof> Prove(const Prover& prover, const ProveOptions& options) = 0;
  // Executes a program without proving it, and lists its costs in `profile` if that is given.
  virtual absl::Status Run(std::ostream* /*profile*/) {
    return absl::InvalidArgumentError("this workload has no program to run");
  }

  // The program's public output, after Run or Prove.
  virtual std::span<const uint8_t> output() const { return {}; }
  // A one-line summary of the result, or empty.
  virtual std::string result() const { return ""; }
  // The amount of work, by unit, such as "cycles".
  virtual std::map<std::string, uint64_t> work() const { return {}; }
};

using WorkloadOrError = absl::StatusOr<std::unique_ptr<Workload>>;

// A workload that defines its own AIR and traces.
class AirWorkload : public Workload {
 public:
  virtual const Air& air() const = 0;
  virtual absl::StatusOr<Proof> ProveWithKey(const Prover& prover, const ProvingKey& key,
                                             const ProveOptions& options) = 0;

  absl::StatusOr<VerifyingKey> Setup(const Prover& prover, const Parameters& parameters) final {
    ASSIGN_OR_RETURN(key_, prover.Setup(air(), parameters));
    return key_->verifying_key();
  }
  absl::StatusOr<Proof> Prove(const Prover& prover, const ProveOptions& options) final {
    return ProveWithKey(prover, *key_, options);
  }

 private:
  std::optional<ProvingKey> key_;
};

using AirWorkloadOrError = absl::StatusOr<std::unique_ptr<AirWorkload>>;

}  // namespace spillway::harness

#endif  // SPILLWAY_HARNESS_WORKLOADS_WORKLOAD_H_
