// The operations whose kernels are compiled ahead of time. Each Enqueue runs on the device thread,
// and returns once its work is on the stream.
#ifndef SPILLWAY_GPU_KERNELS_KERNELS_H_
#define SPILLWAY_GPU_KERNELS_KERNELS_H_

#include <span>

#include "absl/status/status.h"
#include "gpu/jit/bytecode.h"
#include "gpu/runtime/context.h"
#include "stark/strategy/operations.h"

namespace spillway::gpu {

// kFailedPrecondition if the library has no code that the current device can run.
absl::Status CheckKernelImage();

// Copies within device memory, in one launch.
absl::Status EnqueueCopies(Context& context, std::span<const Copy> copies);

absl::Status Enqueue(Context& context, const Clear& clear);
absl::Status Enqueue(Context& context, const Pack& pack);
absl::Status Enqueue(Context& context, const Generate& generate);
absl::Status Enqueue(Context& context, const Gather& gather);

absl::Status Enqueue(Context& context, const Extend& extend);

absl::Status Enqueue(Context& context, const HashRows& hash);
absl::Status Enqueue(Context& context, const HashLevels& hash);
absl::Status Enqueue(Context& context, const Grind& grind);

absl::Status Enqueue(Context& context, const CountLookups& lookups);
absl::Status Enqueue(Context& context, const RunningSum& sum);
absl::Status Enqueue(Context& context, const InnerProducts& products);
absl::Status Enqueue(Context& context, const Combine& combine);

absl::Status Enqueue(Context& context, const Script& script, uint32_t file_words, PowerOfTwo rows);

absl::Status Enqueue(Context& context, const Powers& powers);
template <RowOperation Operation>
absl::Status Enqueue(Context& context, const Operation& operation);

}  // namespace spillway::gpu

#endif  // SPILLWAY_GPU_KERNELS_KERNELS_H_
