// The rounds define each step's computation, and a StepRunner schedules it on a device or the host.

#ifndef SPILLWAY_STARK_PROVER_STEP_RUNNER_H_
#define SPILLWAY_STARK_PROVER_STEP_RUNNER_H_

#include <cstdint>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "spillway/report.h"
#include "stark/prover/plan.h"
#include "stark/tiles/workspace.h"

namespace spillway {

class StepRunner {
 public:
  // A failed step may be retried, so it must overwrite its results, never accumulate into them.
  using Body = absl::FunctionRef<absl::Status(Workspace&)>;

  virtual ~StepRunner() = default;

  // Called before a shard's tiles are defined, and returns their settings. It may wait for memory.
  virtual absl::StatusOr<TileSettings> Admit(const ShardPlan& /*shard*/,
                                             const ShardShape& /*shape*/) {
    return TileSettings();
  }

  virtual absl::Status Run(Site site, uint32_t shard, Body body) = 0;
};

}  // namespace spillway

#endif  // SPILLWAY_STARK_PROVER_STEP_RUNNER_H_
