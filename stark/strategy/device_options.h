// The part of ProverOptions that configures one device, real or simulated.
#ifndef SPILLWAY_STARK_STRATEGY_DEVICE_OPTIONS_H_
#define SPILLWAY_STARK_STRATEGY_DEVICE_OPTIONS_H_

#include <chrono>
#include <cstdint>
#include <optional>

#include "spillway/options.h"

namespace spillway {

struct DeviceOptions {
  std::optional<uint64_t> memory_limit;
  std::chrono::duration<double> timeout = ProverOptions().watchdog;  // see DeviceThread
  uint64_t pinned_limit = UINT64_MAX;
  void* stream = nullptr;
  std::optional<DeviceAllocator> allocator;
  bool uses_memory_pool = true;  // if the device supports them; false selects cudaMalloc
};

}  // namespace spillway

#endif  // SPILLWAY_STARK_STRATEGY_DEVICE_OPTIONS_H_
