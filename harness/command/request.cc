#include "harness/command/request.h"

#include <array>
#include <filesystem>
#include <utility>

#include "harness/workloads/block_workload.h"
#include "harness/workloads/guest_workload.h"
#include "harness/workloads/keccak_workload.h"

namespace spillway::harness {

std::string GetWorkloadName(WorkloadKind kind) {
  constexpr std::array kNames = {"wide", "keccak", "elf", "block"};
  return kNames[std::to_underlying(kind)];
}

std::vector<std::string> ListInputPaths(const Request& request) {
  const WorkloadArguments& workload = request.workload;
  std::vector<std::string> paths;
  for (const auto& path : {workload.elf_path, workload.input_path, workload.expected_output_path,
                           request.proof_path, request.key_path}) {
    if (path) paths.push_back(*path);
  }
  if (workload.input_directory) {
    const std::filesystem::path directory = *workload.input_directory;
    paths.push_back(directory / "witness.json");
    if (workload.kind == WorkloadKind::kBlock) paths.push_back(directory / "block.rlp");
  }
  return paths;
}

std::optional<std::chrono::steady_clock::time_point> ComputeDeadline(const Request& request) {
  if (!request.timeout) return std::nullopt;
  return std::chrono::steady_clock::now() +
         std::chrono::ceil<std::chrono::nanoseconds>(*request.timeout);
}

WorkloadOrError LoadWorkload(const Request& request) {
  const WorkloadArguments& workload = request.workload;
  const zkvm::ExecuteOptions execute_options = {.guest = workload.guest,
                                                .deadline = ComputeDeadline(request),
                                                .memory_limit = request.prover.host_memory_limit};
  switch (workload.kind) {
    case WorkloadKind::kWide:
      return MakeWideWorkload({.log_rows = *workload.log_rows,
                               .width = *workload.width,
                               .seed = workload.seed,
                               .trace_memory = workload.trace_memory});
    case WorkloadKind::kKeccak:
      return LoadKeccakWorkload(*workload.input_directory);
    case WorkloadKind::kElf:
      return LoadElfWorkload(
          {*workload.elf_path, workload.input_path, workload.expected_output_path},
          execute_options);
    case WorkloadKind::kBlock: {
      const bool reads_block =
          request.subcommand != Subcommand::kVerify && request.subcommand != Subcommand::kKey;
      const bool dry_run = request.subcommand != Subcommand::kRun;
      return LoadBlockWorkload(
          {reads_block ? workload.input_directory : std::nullopt, workload.block_hash, dry_run},
          execute_options);
    }
  }
  std::unreachable();
}

WorkloadOrError LoadAndPrepareWorkload(const Request& request) {
  WorkloadOrError workload = LoadWorkload(request);
  const absl::Status status = workload.ok() ? (*workload)->Prepare() : workload.status();
  return status.ok() ? std::move(workload) : status;
}

}  // namespace spillway::harness
