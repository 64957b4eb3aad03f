#include "fallback/recovery/resources.h"

#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "fallback/injection/simulated_strategy.h"
#include "fallback/recovery/prover_options.h"
#include "gpu/gpu_strategy.h"
#include "util/exceptions.h"
#include "util/status_macros.h"

namespace spillway {

Resources::Resources(ProverOptions given, const Wrapper& wrap)
    : options(ApplyDefaults(std::move(given))),
      usable(ValidateOptions(options)),
      host_pool(std::make_shared<MemoryPool>(options.host_memory_limit.value_or(UINT64_MAX),
                                             AvailableHostBytes)) {
  if (!usable.ok() || options.strategy == StrategyChoice::kHost) return;
  const absl::Status opened = CatchExceptions([&] { return OpenDevices(wrap); });
  if (absl::IsInvalidArgument(opened)) {
    usable = opened;
  } else if (device_pool.size() == 0 && options.lowest_rung < Rung::kHost) {
    usable = absl::UnavailableError(opened.message());
  } else if (!opened.ok() && !absl::IsNotFound(opened) &&
             (options.lowest_rung == Rung::kHost || device_pool.health().devices_in_service > 0)) {
    const Health health = device_pool.health();
    options.log(absl::StrCat(
        opened.message(),
        health.devices_in_service == 0 ? "; proving on the host" : "; proving without it",
        health.state == HealthState::kQuarantined ? " until it can be opened" : ""));
  }
}

// Tries to open every selected device, and returns the first error.
absl::Status Resources::OpenDevices(const Wrapper& wrap) {
  ASSIGN_OR_RETURN(const std::vector<int> chosen, SelectDeviceIndices(options));
  const bool simulates = options.strategy == StrategyChoice::kSimulated;
  const DeviceOptions each = {
      .memory_limit = options.vram_limit,
      .timeout = options.watchdog,
      .pinned_limit =
          options.refuse_pinning ? 0 : options.pinned_limit.value_or(UINT64_MAX) / chosen.size(),
      .stream = options.cuda_stream,
      .allocator = options.device_allocator};
  absl::Status status;
  for (const int index : chosen) {
    const auto open = [=,
                       threads = options.threads]() -> absl::StatusOr<std::unique_ptr<Strategy>> {
      ASSIGN_OR_RETURN(std::unique_ptr<Strategy> device, simulates
                                                             ? MakeSimulatedStrategy(each, threads)
                                                             : MakeGpuStrategy(index, each));
      if (wrap) return wrap(std::move(device));
      return device;
    };
    status.Update(
        device_pool.Add(absl::StrCat(simulates ? "simulated device " : "GPU ", index), open));
  }
  return status;
}

TileStore Resources::MakeTileStore() const {
  TileStore store(cache);
  if (options.tile_cells != 0) store.ApplySettings({.cell_count = options.tile_cells});
  return store;
}

void Resources::Count(absl::FunctionRef<void(Counters&)> change) {
  const std::lock_guard lock(mutex_);
  change(counters_);
}

Counters Resources::counters() {
  Counters now;
  Count([&](const Counters& totals) { now = totals; });
  const MemoryUse devices = device_pool.memory_use();
  now.faults_fired = device_pool.faults_fired();
  now.device_bytes = devices.reserved;
  now.pinned_bytes = devices.pinned;
  now.host_bytes = host->memory_use().reserved;
  return now;
}

}  // namespace spillway
