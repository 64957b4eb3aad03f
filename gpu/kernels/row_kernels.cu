// The operations of stark/protocol/row_operations.h.
#include <algorithm>
#include <cstdint>

#include "gpu/kernels/kernels.h"
#include "gpu/kernels/launch.cuh"

namespace spillway::gpu {
namespace {

// A thread owns one item.
template <RowOperation Operation>
__global__ void __launch_bounds__(kBlockThreads)
    RunItems(const __grid_constant__ Operation operation) {
  const uint64_t item = ThreadInGrid();
  if (item < operation.items) operation.template Run<Fp>(item);
}

// A thread writes powers in a grid-stride loop, so each power after its first costs one
// multiplication by `step`.
__global__ void __launch_bounds__(kBlockThreads) WritePowers(Powers powers, Fp step) {
  Fp power = Geometric<Fp>(powers.first, powers.ratio, ThreadInGrid());
  for (uint64_t i = ThreadInGrid(); i < powers.items; i += gridDim.x * kBlockThreads) {
    powers.out[i] = power.value();
    power = power * step;
  }
}

}  // namespace

absl::Status Enqueue(Context& context, const Powers& powers) {
  constexpr uint64_t kMaxThreadCount = 1 << 18;
  const Grid grid = ThreadForEach(std::min(powers.items, kMaxThreadCount));
  return Launch(context, WritePowers, grid, powers,
                Pow(powers.ratio, uint64_t{grid.blocks.x} * kBlockThreads));
}

template <RowOperation Operation>
absl::Status Enqueue(Context& context, const Operation& operation) {
  return Launch(context, RunItems<Operation>, ThreadForEach(operation.items), operation);
}

template absl::Status Enqueue(Context&, const Weights&);
template absl::Status Enqueue(Context&, const DeepQuotient&);
template absl::Status Enqueue(Context&, const Fold&);

absl::Status CheckKernelImage() {
  cudaFuncAttributes attributes = {};
  const cudaError_t error = cudaFuncGetAttributes(&attributes, WritePowers);
  const absl::Status status = Check(error, "loading a kernel");
  const bool is_unsupported =
      error == cudaErrorNoKernelImageForDevice || error == cudaErrorInvalidDeviceFunction ||
      error == cudaErrorUnsupportedPtxVersion || error == cudaErrorJitCompilerNotFound ||
      error == cudaErrorJitCompilationDisabled;
  return is_unsupported ? absl::FailedPreconditionError(status.message()) : status;
}

}  // namespace spillway::gpu
