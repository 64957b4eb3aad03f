#include "harness/command/job.h"

#ifdef SPILLWAY_HAS_MPI
#include <mpi.h>
#endif

#include <algorithm>
#include <nlohmann/json.hpp>
#include <span>
#include <vector>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "harness/command/launcher.h"
#include "spillway/prover.h"

namespace spillway::harness {
namespace {

#ifdef SPILLWAY_HAS_MPI

constexpr char kMpiRemedy[] =
    "start them with `srun --mpi=pmix`, or with the mpirun of the MPI library that spillway links";

// MPI's errors are fatal by default, so none is returned.
std::vector<Ranks::Bytes> AllGather(int rank, int rank_count, std::span<const uint8_t> message) {
  constexpr uint64_t kMaxChunkBytes = 1 << 30;  // MPI's counts have the type int
  std::vector<Ranks::Bytes> messages(rank_count);
  messages[rank].assign_range(message);
  for (int sender = 0; sender < rank_count; ++sender) {
    uint64_t size = messages[sender].size();
    MPI_Bcast(&size, 1, MPI_UINT64_T, sender, MPI_COMM_WORLD);
    messages[sender].resize(size);
    for (uint64_t offset = 0; offset < size; offset += kMaxChunkBytes) {
      MPI_Bcast(&messages[sender][offset], std::min(size - offset, kMaxChunkBytes), MPI_BYTE,
                sender, MPI_COMM_WORLD);
    }
  }
  return messages;
}

Job InitializeMpi() {
  int thread_support = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &thread_support);
  int rank = 0;
  int rank_count = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &rank_count);
  Job job;
  job.ranks = {
      static_cast<uint32_t>(rank), static_cast<uint32_t>(rank_count),
      [=](std::span<const uint8_t> message) { return AllGather(rank, rank_count, message); }};

  MPI_Comm host = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, rank, MPI_INFO_NULL, &host);
  int local_rank = 0;
  int local_rank_count = 0;
  MPI_Comm_rank(host, &local_rank);
  MPI_Comm_size(host, &local_rank_count);
  MPI_Comm_free(&host);
  if (local_rank_count > 1) job.local_rank = local_rank;
  return job;
}

void FinalizeMpi(int exit_code) {
  int is_initialized = 0;
  MPI_Initialized(&is_initialized);
  if (is_initialized == 0) return;
  if (exit_code != 0) MPI_Abort(MPI_COMM_WORLD, exit_code);
  MPI_Finalize();
}

#else

constexpr char kMpiRemedy[] = "this build has no MPI, so install libopenmpi-dev and rebuild";

Job InitializeMpi() { return {}; }
void FinalizeMpi(int /*exit_code*/) {}

#endif

}  // namespace

Job MakeIndependentJob() {
  const LauncherEnvironment launcher = ReadLauncherEnvironment();
  return launcher.process_count > 1 ? Job{.local_rank = launcher.local_rank} : Job();
}

absl::StatusOr<Job> JoinJob() {
  const LauncherEnvironment launcher = ReadLauncherEnvironment();
  Job job = launcher.has_mpi ? InitializeMpi() : Job();
  if (job.ranks.count > 1 || launcher.process_count <= 1) return job;
  return absl::InvalidArgumentError(absl::StrFormat(
      "the launcher started %d processes that MPI does not connect, so each would prove every "
      "shard. For one proof, %s. For independent proofs, pass --no-mpi or set SPILLWAY_NO_MPI=1",
      launcher.process_count, kMpiRemedy));
}

void LeaveJob(int exit_code) { FinalizeMpi(exit_code); }

absl::Status CheckRanksAgree(const Ranks& ranks, const std::map<std::string, std::string>& values) {
  using Values = std::map<std::string, std::string>;
  if (ranks.count == 1) return absl::OkStatus();
  const auto messages = ranks.all_gather(nlohmann::json::to_cbor(values));
  if (!messages.ok()) return messages.status();
  const auto expected_values = nlohmann::json::from_cbor(messages->front()).get<Values>();
  for (uint32_t rank = 1; rank < ranks.count; ++rank) {
    std::vector<std::string> differences;
    for (const auto& [name, value] : nlohmann::json::from_cbor((*messages)[rank]).get<Values>()) {
      // Ranks have different names only if they have different workloads, which is a value too.
      const auto expected = expected_values.find(name);
      if (expected == expected_values.end() || expected->second == value) continue;
      differences.push_back(absl::StrFormat("%s is %s on rank 0 and %s on rank %d", name,
                                            expected->second, value, rank));
    }
    if (!differences.empty()) {
      return absl::InvalidArgumentError(absl::StrFormat(
          "MPI ranks differ: %s. All ranks make one proof; for independent proofs, pass --no-mpi",
          absl::StrJoin(differences, "; ")));
    }
  }
  return absl::OkStatus();
}

ProverOptions AssignGpu(ProverOptions options, const Job& job) {
  if (!job.local_rank || options.strategy == StrategyChoice::kHost) return options;
  if (!options.gpus.empty()) {
    if (job.ranks.count > 1) options.gpus = {options.gpus[*job.local_rank % options.gpus.size()]};
  } else if (options.strategy != StrategyChoice::kSimulated) {
    const int gpu_count = CountDevices().value_or(0);
    if (gpu_count > 0) options.gpus = {static_cast<int>(*job.local_rank % gpu_count)};
  }
  return options;
}

}  // namespace spillway::harness
