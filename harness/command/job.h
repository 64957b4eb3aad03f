// The MPI processes that make one proof together, or else this process alone.
#ifndef SPILLWAY_HARNESS_COMMAND_JOB_H_
#define SPILLWAY_HARNESS_COMMAND_JOB_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "spillway/options.h"

namespace spillway::harness {

struct Job {
  Ranks ranks;
  // This process's index on its host, if it shares the host's GPUs with others of its launcher.
  std::optional<uint32_t> local_rank;
};

// A job of this process alone. Never initializes MPI.
Job MakeIndependentJob();

// Call it at most once. It initializes MPI only under a launcher. It fails if a launcher started
// several processes that cannot communicate, since each would then prove every shard.
absl::StatusOr<Job> JoinJob();

// A nonzero `exit_code` ends every rank with that code, since the others may be waiting for this
// one.
void LeaveJob(int exit_code);

// A collective call, with values by name. If any rank's differ from rank 0's, every rank returns
// kInvalidArgument with the names and both values.
absl::Status CheckRanksAgree(const Ranks& ranks, const std::map<std::string, std::string>& values);

// Restricts `options` to one GPU, chosen round-robin by local rank, and creates no CUDA context. An
// independent process keeps the GPUs that `options` names.
ProverOptions AssignGpu(ProverOptions options, const Job& job);

}  // namespace spillway::harness

#endif  // SPILLWAY_HARNESS_COMMAND_JOB_H_
