// The state that all proves of one Prover share.

#ifndef SPILLWAY_FALLBACK_RECOVERY_RESOURCES_H_
#define SPILLWAY_FALLBACK_RECOVERY_RESOURCES_H_

#include <unistd.h>

#include <functional>
#include <memory>
#include <mutex>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "fallback/host/host_strategy.h"
#include "fallback/host/memory_pool.h"
#include "fallback/scheduling/budget.h"
#include "fallback/scheduling/device_pool.h"
#include "fallback/scheduling/weighted_semaphore.h"
#include "spillway/prover.h"
#include "stark/strategy/strategy.h"
#include "stark/tiles/tile_cache.h"

namespace spillway {

struct Resources {
  // Lets a test wrap the Strategy of each device that the prover opens.
  using Wrapper =
      std::function<absl::StatusOr<std::unique_ptr<Strategy>>(std::unique_ptr<Strategy>)>;

  explicit Resources(ProverOptions given, const Wrapper& wrap = nullptr);

  void Count(absl::FunctionRef<void(Counters&)> change);
  Counters counters();

  // A store whose tiles are in `cache`, and have the size that `options` sets, if any.
  TileStore MakeTileStore() const;

  // True in a forked child, which has none of the threads and may have inherited locked mutexes.
  bool is_inherited() const { return getpid() != owner_pid; }

  const pid_t owner_pid = getpid();
  const ProverOptions options;  // with the defaults filled in
  absl::Status usable;          // if not OK, every call returns this error

  const std::shared_ptr<MemoryPool> host_pool;
  const std::unique_ptr<Strategy> host = MakeHostStrategy(host_pool);
  Budget host_budget{*host};
  WeightedSemaphore host_admission;
  WeightedSemaphore host_steps;  // held exclusively by a step retried after out-of-memory

  const std::shared_ptr<TileCache> cache = std::make_shared<TileCache>();
  DevicePool device_pool{cache, options.faults};

 private:
  absl::Status OpenDevices(const Wrapper& wrap);

  std::mutex mutex_;
  Counters counters_;
};

}  // namespace spillway

#endif  // SPILLWAY_FALLBACK_RECOVERY_RESOURCES_H_
