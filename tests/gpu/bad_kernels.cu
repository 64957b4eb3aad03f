#include <cuda/std/chrono>

#include "tests/gpu/bad_kernels.h"

namespace spillway::test {
namespace {

__global__ void Trap() { __trap(); }

__global__ void Sleep(cuda::std::chrono::milliseconds time) {
  using Clock = cuda::std::chrono::system_clock;
  for (const auto end = Clock::now() + time; Clock::now() < end;) __nanosleep(100000);
}

}  // namespace

int LaunchTrap(void* stream) {
  Trap<<<1, 1, 0, static_cast<cudaStream_t>(stream)>>>();
  return cudaGetLastError();
}

int LaunchSleep(void* stream, uint64_t milliseconds) {
  Sleep<<<1, 1, 0, static_cast<cudaStream_t>(stream)>>>(
      cuda::std::chrono::milliseconds(milliseconds));
  return cudaGetLastError();
}

}  // namespace spillway::test
