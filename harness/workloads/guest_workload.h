// A RISC-V program exits 0 on some input, with a public output.
#ifndef SPILLWAY_HARNESS_WORKLOADS_GUEST_WORKLOAD_H_
#define SPILLWAY_HARNESS_WORKLOADS_GUEST_WORKLOAD_H_

#include <cstddef>
#include <optional>
#include <string>

#include "harness/workloads/workload.h"
#include "spillway/zkvm.h"

namespace spillway::harness {

inline constexpr size_t kProfiledFunctionCount = 60;

struct ElfFiles {
  std::string program;
  std::optional<std::string> input;  // each is empty if it is not named
  std::optional<std::string> expected_output;
};

// Run uses all of `options`, and Prove uses `options.guest`.
WorkloadOrError LoadElfWorkload(const ElfFiles& files, const zkvm::ExecuteOptions& options);

// The statement of any program with this output, for a verifier that has a key and no ELF file.
absl::StatusOr<Statement> LoadElfStatement(const std::optional<std::string>& expected_output_path);

}  // namespace spillway::harness

#endif  // SPILLWAY_HARNESS_WORKLOADS_GUEST_WORKLOAD_H_
