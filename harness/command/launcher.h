// What mpirun or srun tells this process through its environment. Needs no MPI library.
#ifndef SPILLWAY_HARNESS_COMMAND_LAUNCHER_H_
#define SPILLWAY_HARNESS_COMMAND_LAUNCHER_H_

#include <cstdint>

namespace spillway::harness {

struct LauncherEnvironment {
  bool has_mpi = false;  // whether the launcher offers MPI a connection to the other processes
  uint32_t process_count = 1;  // started together with this one, which is included
  uint32_t local_rank = 0;     // this process's index among those on its host
};

LauncherEnvironment ReadLauncherEnvironment();

}  // namespace spillway::harness

#endif  // SPILLWAY_HARNESS_COMMAND_LAUNCHER_H_
