// A parsed command line, and the workload that it names.
#ifndef SPILLWAY_HARNESS_COMMAND_REQUEST_H_
#define SPILLWAY_HARNESS_COMMAND_REQUEST_H_

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "harness/digest.h"
#include "harness/workloads/wide_workload.h"
#include "harness/workloads/workload.h"
#include "spillway/options.h"
#include "spillway/verifier.h"
#include "spillway/zkvm.h"

namespace spillway::harness {

enum class Subcommand : uint8_t { kProve, kVerify, kRun, kKey, kDrill, kDevices };
enum class WorkloadKind : uint8_t { kWide, kKeccak, kElf, kBlock };

struct WorkloadArguments {
  WorkloadKind kind = WorkloadKind::kWide;

  // wide. Only `verify --key` may omit log_rows and width.
  std::optional<int> log_rows;
  std::optional<int> width;
  uint64_t seed = 0;
  TraceMemory trace_memory = TraceMemory::kPageable;

  // elf. Only `verify --key` may omit elf_path.
  std::optional<std::string> elf_path;
  std::optional<std::string> input_path;
  std::optional<std::string> expected_output_path;

  std::optional<std::string> input_directory;  // keccak and block
  std::optional<Digest> block_hash;            // verify block
  zkvm::GuestOptions guest;                    // elf and block
};

struct OutputPaths {
  std::optional<std::string> proof;
  std::optional<std::string> key;
  std::optional<std::string> guest_output;
  std::optional<std::string> report;
  std::optional<std::string> timeline;
};

struct Request {
  Subcommand subcommand = Subcommand::kDevices;
  WorkloadArguments workload;
  OutputPaths output_paths;
  ProverOptions prover;
  Parameters parameters;  // verify uses only security_bits, as the minimum
  bool no_mpi = false;

  // prove
  int repeat_count = 1;
  std::optional<std::chrono::duration<double>> timeout;  // for each repetition

  // verify
  std::optional<std::string> proof_path;
  std::optional<std::string> key_path;
  std::optional<Digest> key_digest;  // set if and only if key_path is

  bool midway = false;   // drill
  bool profile = false;  // run
};

// "wide", "keccak", "elf" or "block".
std::string GetWorkloadName(WorkloadKind kind);

// Every file that the command line names as an input, directly or through a directory.
std::vector<std::string> ListInputPaths(const Request& request);

// The time at which a prove that starts now exceeds the request's timeout.
std::optional<std::chrono::steady_clock::time_point> ComputeDeadline(const Request& request);

// Requires the ELF file or the shape, for the workloads that have one.
WorkloadOrError LoadWorkload(const Request& request);

// Also calls Workload::Prepare.
WorkloadOrError LoadAndPrepareWorkload(const Request& request);

}  // namespace spillway::harness

#endif  // SPILLWAY_HARNESS_COMMAND_REQUEST_H_
