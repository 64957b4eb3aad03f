// Launches faulty kernels on `stream`, which is a cudaStream_t. Each returns a cudaError_t.

#ifndef SPILLWAY_TESTS_GPU_BAD_KERNELS_H_
#define SPILLWAY_TESTS_GPU_BAD_KERNELS_H_

#include <cstdint>

namespace spillway::test {

// Causes a sticky error, which makes the process's CUDA context unusable.
int LaunchTrap(void* stream);

// Runs for `milliseconds`, and then terminates normally.
int LaunchSleep(void* stream, uint64_t milliseconds);

}  // namespace spillway::test

#endif  // SPILLWAY_TESTS_GPU_BAD_KERNELS_H_
