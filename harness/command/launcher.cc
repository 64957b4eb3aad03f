#include "harness/command/launcher.h"

#include <cstdlib>
#include <initializer_list>
#include <optional>

#include "absl/strings/numbers.h"

namespace spillway::harness {
namespace {

// The value of the first of these environment variables that holds a number.
std::optional<uint32_t> ReadVariable(std::initializer_list<const char*> names) {
  for (const char* name : names) {
    const char* text = std::getenv(name);
    if (uint32_t value = 0; text != nullptr && absl::SimpleAtoi(text, &value)) return value;
  }
  return std::nullopt;
}

// SLURM_NTASKS alone is the size of the allocation: a batch script or an interactive shell has it
// too, and runs once, as task 0.
uint32_t CountSrunTasks() {
  constexpr uint32_t kMaxOrdinaryStepId =
      0xFFFFFFF0;  // batch and interactive steps have higher ids
  if (ReadVariable({"SLURM_PROCID"}).value_or(0) == 0) {
    const std::optional<uint32_t> step_id = ReadVariable({"SLURM_STEP_ID", "SLURM_STEPID"});
    const bool is_shell = step_id > kMaxOrdinaryStepId || ReadVariable({"SLURM_PTY_PORT"});
    if (is_shell || (!step_id && !ReadVariable({"SLURM_STEP_NUM_TASKS"}))) return 1;
  }
  return ReadVariable({"SLURM_STEP_NUM_TASKS", "SLURM_NTASKS"}).value_or(1);
}

}  // namespace

// Open MPI's and MPICH's variables take precedence over Slurm's, because inside an allocation their
// launchers use srun to start one daemon on each host.
LauncherEnvironment ReadLauncherEnvironment() {
  const std::optional<uint32_t> world_size = ReadVariable({"OMPI_COMM_WORLD_SIZE", "PMI_SIZE"});
  return {
      .has_mpi = world_size || ReadVariable({"PMIX_RANK"}),
      .process_count = world_size.value_or(CountSrunTasks()),
      .local_rank = ReadVariable({"OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID", "SLURM_LOCALID"})
                        .value_or(0)};
}

}  // namespace spillway::harness
