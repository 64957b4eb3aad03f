// Host kernels with device semantics: separate, limited memory, and a queue that runs on its own
// thread and reports failures asynchronously. For fault drills; it is never faster than the host.
#ifndef SPILLWAY_FALLBACK_INJECTION_SIMULATED_STRATEGY_H_
#define SPILLWAY_FALLBACK_INJECTION_SIMULATED_STRATEGY_H_

#include <memory>

#include "stark/strategy/device_options.h"
#include "stark/strategy/strategy.h"

namespace spillway {

std::unique_ptr<Strategy> MakeSimulatedStrategy(const DeviceOptions& options, int threads);

}  // namespace spillway

#endif  // SPILLWAY_FALLBACK_INJECTION_SIMULATED_STRATEGY_H_
