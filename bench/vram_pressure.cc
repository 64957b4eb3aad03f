// Runs a command beside a process that holds most of GPU 0.
//
//   vram_pressure steady|restless FREE_BYTES COMMAND...
//
// It allocates all but FREE_BYTES. With `restless`, it also repeatedly allocates and frees a random
// part of the remainder while the command runs. Its exit code is the command's.
#include <cuda_runtime_api.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <cstdint>
#include <iostream>
#include <random>
#include <string_view>
#include <thread>

#include "absl/strings/numbers.h"

namespace {

uint64_t GetFreeBytes() {
  size_t free = 0;
  size_t total = 0;
  cudaMemGetInfo(&free, &total);
  return free;
}

void AllocateAndFreeRandomly(const std::stop_token& stop) {
  std::mt19937_64 random(1);
  const auto pause = [&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(random() % 200));
  };
  uint64_t allocation_count = 0;
  for (; !stop.stop_requested(); pause()) {
    void* allocation = nullptr;
    if (cudaMalloc(&allocation, GetFreeBytes() / 8 * (1 + random() % 8)) != cudaSuccess) continue;
    ++allocation_count;
    pause();
    cudaFree(allocation);
  }
  std::cerr << "vram_pressure: allocated and freed memory " << allocation_count << " times\n";
}

}  // namespace

int main(int argc, char** argv) {
  double target_free_bytes = 0;
  const bool restless = argc > 3 && std::string_view(argv[1]) == "restless";
  if (argc <= 3 || (!restless && std::string_view(argv[1]) != "steady") ||
      !absl::SimpleAtod(argv[2], &target_free_bytes) || !(target_free_bytes >= 0)) {
    std::cerr << "usage: vram_pressure steady|restless FREE_BYTES COMMAND...\n";
    return 2;
  }
  void* allocation = nullptr;
  const auto free = static_cast<double>(GetFreeBytes());
  if (free <= target_free_bytes ||
      cudaMalloc(&allocation, static_cast<uint64_t>(free - target_free_bytes)) != cudaSuccess) {
    std::cerr << "vram_pressure: GPU 0 has " << free << " bytes free, and the allocation failed\n";
    return 2;
  }
  std::cerr << "vram_pressure: left " << GetFreeBytes() << " bytes free\n";
  std::jthread thread;
  if (restless) thread = std::jthread(AllocateAndFreeRandomly);

  pid_t child = 0;
  int status = 0;
  if (posix_spawnp(&child, argv[3], nullptr, nullptr, argv + 3, environ) != 0) {
    std::cerr << "vram_pressure: cannot run " << argv[3] << '\n';
    return 2;
  }
  waitpid(child, &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : 1;
}
