// Synchronous host implementations of the operations in stark/strategy/operations.h. An operation
// that needs scratch memory allocates it from `pool` before it writes any output.
#ifndef SPILLWAY_FALLBACK_HOST_KERNELS_H_
#define SPILLWAY_FALLBACK_HOST_KERNELS_H_

#include "absl/status/status.h"
#include "fallback/host/memory_pool.h"
#include "stark/strategy/operations.h"

namespace spillway::host {

// copy_kernels.cc
void Run(const Upload& operation);
void Run(const Download& operation);
void Run(const Clear& operation);
void Run(const Pack& operation);
void Run(const Gather& operation);
absl::Status Run(const Generate& operation, MemoryPool& pool);

// hash_kernels.cc
void Run(const HashRows& operation);
void Run(const HashLevels& operation);
void Run(const Grind& operation);

// interpreter.cc
absl::Status Run(const Evaluate& operation, MemoryPool& pool);

// logup_kernels.cc
absl::Status Run(const CountLookups& operation, MemoryPool& pool);
void Run(const RunningSum& operation);

// sum_kernels.cc
void Run(const InnerProducts& operation);
void Run(const Combine& operation);

// row_kernels.cc
void Run(const Powers& operation);
void Run(const Weights& operation);
void Run(const DeepQuotient& operation);
void Run(const Fold& operation);

}  // namespace spillway::host

#endif  // SPILLWAY_FALLBACK_HOST_KERNELS_H_
