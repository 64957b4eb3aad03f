// The host strategy: Highway for SIMD, chosen at run time, and oneTBB for threads. An operation has
// finished when Submit returns, and uses up to GetThreadLimit() threads.
#ifndef SPILLWAY_FALLBACK_HOST_HOST_STRATEGY_H_
#define SPILLWAY_FALLBACK_HOST_HOST_STRATEGY_H_

#include <cstdint>
#include <memory>

#include "fallback/host/memory_pool.h"
#include "stark/strategy/strategy.h"

namespace spillway {

// Released buffers are cached for reuse. Cached and in-use buffers together stay within
// `memory_limit` bytes; an allocation that would exceed it returns kResourceExhausted.
std::unique_ptr<Strategy> MakeHostStrategy(
    uint64_t memory_limit, MemoryPool::AvailableBytesFunction get_available_bytes = nullptr);
std::unique_ptr<Strategy> MakeHostStrategy(std::shared_ptr<MemoryPool> pool);

}  // namespace spillway

#endif  // SPILLWAY_FALLBACK_HOST_HOST_STRATEGY_H_
