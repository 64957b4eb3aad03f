// Creates and operates a prover, and sets up keys. Proving is in prove.cc.
#include "spillway/c/prover.h"

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "bindings/c/boundary.h"
#include "bindings/c/handles.h"
#include "bindings/c/options.h"
#include "spillway/prover.h"

namespace spillway::c {
namespace {

std::optional<DeviceAllocator> ConvertAllocator(spillway_allocator c_options) {
  if (c_options.allocate == nullptr && c_options.free == nullptr) return std::nullopt;
  if (c_options.allocate == nullptr || c_options.free == nullptr) {
    ThrowInvalidArgument("device_allocator must set both allocate and free");
  }
  return DeviceAllocator{std::bind_front(c_options.allocate, c_options.user),
                         std::bind_front(c_options.free, c_options.user)};
}

ProverOptions ConvertProverOptions(const spillway_prover_options& c_options) {
  using enum StrategyChoice;
  ProverOptions options = {
      .strategy = ConvertEnum(c_options.strategy, {kAuto, kGpu, kHost, kSimulated}, "strategy"),
      .gpus = CopyArray(c_options.gpus, c_options.gpu_count, "gpus"),
      .vram_limit = ConvertLimit(c_options.vram_limit),
      .host_memory_limit = ConvertLimit(c_options.host_memory_limit),
      .pinned_limit = ConvertLimit(c_options.pinned_limit),
      .lowest_rung =
          ConvertEnum(c_options.lowest_rung,
                      {Rung::kHost, Rung::kSpill, Rung::kEvict, Rung::kResident}, "lowest_rung"),
      .threads = c_options.threads,
      .tile_cells = c_options.tile_cells,
      .cuda_stream = c_options.cuda_stream,
      .device_allocator = ConvertAllocator(c_options.device_allocator),
      .refuse_pinning = c_options.refuse_pinning};
  if (c_options.watchdog_seconds != 0) {
    options.watchdog = std::chrono::duration<double>(c_options.watchdog_seconds);
  }
  for (const char* fault : MakeSpan(c_options.faults, c_options.fault_count, "faults")) {
    options.faults.push_back(ValueOrThrow(ParseFault(&RequireNonNull(fault, "a fault"))));
  }
  if (c_options.log != nullptr) {
    options.log = [log = c_options.log, user = c_options.user](std::string_view line) {
      log(user, std::string(line).c_str());
    };
  }
  return options;
}

static_assert(static_cast<int>(HealthState::kNeedsReset) == SPILLWAY_NEEDS_RESET &&
              static_cast<int>(HealthState::kNeedsRestart) == SPILLWAY_NEEDS_RESTART &&
              static_cast<int>(HealthState::kQuarantined) == SPILLWAY_QUARANTINED);

}  // namespace

extern "C" {

spillway_code spillway_prover_new(const spillway_prover_options* options, spillway_prover** prover,
                                  spillway_error* error) {
  return TranslateExceptions(error, [&] {
    spillway_prover*& out = ResetOutput(prover, "prover");
    out = new spillway_prover{Prover(ConvertProverOptions(GetOrDefault(options)))};
  });
}

void spillway_prover_free(spillway_prover* prover) { delete prover; }

spillway_code spillway_setup(const spillway_prover* prover, const spillway_air* air,
                             const spillway_parameters* parameters, spillway_proving_key** key,
                             spillway_error* error) {
  return TranslateExceptions(error, [&] {
    spillway_proving_key*& out = ResetOutput(key, "key");
    const ProvingKey proving_key = ValueOrThrow(
        RequireNonNull(prover, "prover").prover.Setup(GetAir(air), ConvertParameters(parameters)));
    out = new spillway_proving_key{proving_key, {proving_key.verifying_key()}};
  });
}

const spillway_verifying_key* spillway_verifying_key_of(const spillway_proving_key* key) {
  return key != nullptr ? &key->verifying : nullptr;
}

void spillway_proving_key_free(spillway_proving_key* key) { delete key; }

spillway_code spillway_prover_health(const spillway_prover* prover, spillway_health* health,
                                     spillway_error* error) {
  return TranslateExceptions(error, [&] {
    spillway_health& out = ResetOutput(health, "health");
    const Health current = RequireNonNull(prover, "prover").prover.health();
    out = {static_cast<uint32_t>(current.state), current.devices_in_service};
    CopyText(current.detail, out.detail);
  });
}

spillway_code spillway_prover_counters(const spillway_prover* prover, spillway_counters* counters,
                                       spillway_error* error) {
  return TranslateExceptions(error, [&] {
    spillway_counters& out = ResetOutput(counters, "counters");
    const Counters current = RequireNonNull(prover, "prover").prover.counters();
    const auto count = [&](Action action) {
      return current.recoveries[static_cast<size_t>(action)];
    };
    out = {.proves_finished = current.proves_finished,
           .proves_failed = current.proves_failed,
           .proves_cancelled = current.proves_cancelled,
           .device_steps = current.device_steps,
           .host_steps = current.host_steps,
           .retries = count(Action::kRetry),
           .evictions = count(Action::kEvict),
           .spills = count(Action::kSpill),
           .host_fallbacks = count(Action::kHost),
           .requeues = count(Action::kRequeue),
           .faults_fired = current.faults_fired,
           .proves_running = current.proves_running,
           .device_bytes = current.device_bytes,
           .host_bytes = current.host_bytes,
           .pinned_bytes = current.pinned_bytes};
  });
}

spillway_code spillway_prover_finish_compiling(const spillway_prover* prover,
                                               spillway_error* error) {
  return TranslateExceptions(
      error, [&] { ThrowIfError(RequireNonNull(prover, "prover").prover.FinishCompiling()); });
}

spillway_code spillway_prover_reset(const spillway_prover* prover, spillway_error* error) {
  return TranslateExceptions(
      error, [&] { ThrowIfError(RequireNonNull(prover, "prover").prover.Reset()); });
}

spillway_code spillway_prover_release_idle_memory(const spillway_prover* prover,
                                                  spillway_error* error) {
  return TranslateExceptions(error,
                             [&] { RequireNonNull(prover, "prover").prover.ReleaseIdleMemory(); });
}

spillway_code spillway_list_devices(void (*visit)(void* user, const spillway_device* device),
                                    void* user, spillway_error* error) {
  return TranslateExceptions(error, [&] {
    RequireNonNull(visit, "visit");
    for (const DeviceInfo& gpu : ValueOrThrow(ListDevices())) {
      const std::string problem(gpu.status.message());
      const spillway_device device = {gpu.index, gpu.name.c_str(), gpu.total_bytes,
                                      gpu.usable_bytes,
                                      gpu.status.ok() ? nullptr : problem.c_str()};
      visit(user, &device);
    }
  });
}

}  // extern "C"
}  // namespace spillway::c
