// The protocol for one shard, from the prover's side.

#ifndef SPILLWAY_STARK_PROVER_ROUNDS_H_
#define SPILLWAY_STARK_PROVER_ROUNDS_H_

#include <memory>

#include "absl/status/statusor.h"
#include "spillway/verifier.h"
#include "stark/protocol/transcript.h"
#include "stark/protocol/words.h"
#include "stark/prover/plan.h"
#include "stark/prover/proving_data.h"
#include "stark/prover/step_runner.h"
#include "stark/tiles/tile.h"

namespace spillway {

// Does not validate the traces: invalid traces give a proof that fails verification.
class ShardProver {
 public:
  // `shard` must not be empty. Only the statement's public values are read.
  static absl::StatusOr<std::unique_ptr<ShardProver>> Make(const ProvingData& data,
                                                           const Statement& statement,
                                                           ShardPlan shard, TileStore& store,
                                                           StepRunner& runner);

  virtual ~ShardProver() = default;

  // Runs the first step. Finish may be called without it, on a new ShardProver for the shard.
  virtual absl::StatusOr<Commitment> CommitMain() = 0;

  // Runs the remaining steps, and returns the rest of the shard's proof.
  virtual absl::StatusOr<Words> Finish(const BusChallenges& bus, Transcript transcript) = 0;
};

// The number of StepRunner::Run calls for a shard of this shape.
int CountSteps(const ShardShape& shape);

}  // namespace spillway

#endif  // SPILLWAY_STARK_PROVER_ROUNDS_H_
