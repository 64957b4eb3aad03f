// Helpers to launch kernels and to pass them lists of any length.
#ifndef SPILLWAY_GPU_KERNELS_LAUNCH_CUH_
#define SPILLWAY_GPU_KERNELS_LAUNCH_CUH_

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>

#include "gpu/runtime/context.h"
#include "lde/column.h"
#include "util/parallel.h"
#include "util/status_macros.h"

namespace spillway::gpu {

inline constexpr uint32_t kWarpSize = 32;
inline constexpr uint32_t kBlockThreads = 256;  // the default block size
inline constexpr uint32_t kMaxGridY = 65535;

struct Grid {
  dim3 blocks;
  dim3 threads = kBlockThreads;
  uint32_t shared_bytes = 0;
};

inline Grid ThreadForEach(uint64_t items) { return {dim3(CeilDiv(items, kBlockThreads))}; }

__device__ inline uint64_t ThreadInGrid() {
  return uint64_t{blockIdx.x} * blockDim.x + threadIdx.x;
}

template <class... Parameters, class... Arguments>
absl::Status Launch(const Context& context, void (*kernel)(Parameters...), const Grid& grid,
                    const Arguments&... arguments) {
  constexpr uint32_t kDefaultSharedBytes = 48 << 10;
  if (grid.shared_bytes > kDefaultSharedBytes) {
    RETURN_IF_ERROR(Check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                               grid.shared_bytes),
                          "loading a kernel"));
  }
  const cudaLaunchConfig_t config = {grid.blocks, grid.threads, grid.shared_bytes,
                                     context.stream.get()};
  return Check(cudaLaunchKernelEx(&config, kernel, arguments...), "launching a kernel");
}

// A __grid_constant__ argument. Up to kInlineItems are stored inline, which avoids an upload.
template <class T>
struct List {
  static constexpr uint32_t kInlineItems = 1024 / sizeof(T);

  __device__ const T* data() const { return spilled != nullptr ? spilled : items; }

  const T* spilled;
  uint32_t size;
  T items[kInlineItems];
};

// Must stay alive until the kernels that read `list` have been launched.
template <class T>
struct SentList {
  List<T> list;
  DeviceMemory memory;
};

template <class T>
absl::StatusOr<SentList<T>> SendList(Context& context, std::span<const T> items) {
  SentList<T> sent = {};
  sent.list.size = items.size();
  if (items.size() <= List<T>::kInlineItems) {
    std::copy(items.begin(), items.end(), sent.list.items);
  } else {
    ASSIGN_OR_RETURN(sent.memory, context.Send(std::as_bytes(items)));
    sent.list.spilled = static_cast<const T*>(sent.memory.get());
  }
  return sent;
}

}  // namespace spillway::gpu

#endif  // SPILLWAY_GPU_KERNELS_LAUNCH_CUH_
