// Launches the interpreter of gpu/jit/bytecode.h.
#include <algorithm>
#include <cstdint>

#include "gpu/jit/bytecode.h"
#include "gpu/kernels/kernels.h"
#include "gpu/kernels/launch.cuh"

namespace spillway::gpu {
namespace {

constexpr uint32_t kThreads = 64;
constexpr uint32_t kResidentBlocks = 16;  // on one multiprocessor, which caps registers at 64
constexpr uint64_t kMaxSharedBytes = 48 << 10;
constexpr uint64_t kScratchBytes = 32 << 20;  // for larger register files; fits in L2

// A thread processes rows in a grid-stride loop. A block's register files are interleaved.
template <bool kFilesAreShared>
__global__ void __launch_bounds__(kThreads, kResidentBlocks)
    InterpretRows(const __grid_constant__ Script::View script, uint32_t rows, WordColumns scratch) {
  extern __shared__ uint64_t shared[];
  Fp* const files = reinterpret_cast<Fp*>(kFilesAreShared ? shared : scratch[blockIdx.x]);
  for (uint32_t row = ThreadInGrid(); row < rows; row += gridDim.x * kThreads) {
    RowInterpreter<kThreads>(script, files + threadIdx.x, row).Run();
  }
}

}  // namespace

absl::Status Enqueue(Context& context, const Script& script, uint32_t file_words, PowerOfTwo rows) {
  ASSIGN_OR_RETURN(const DeviceMemory sent, context.Send(script.bytes()));
  const uint64_t block_words = uint64_t{file_words} * kThreads;
  const uint64_t block_bytes = block_words * sizeof(uint64_t);
  const uint64_t blocks = CeilDiv(rows.value(), kThreads);
  if (block_bytes <= kMaxSharedBytes) {
    return Launch(context, InterpretRows<true>,
                  {dim3(blocks), kThreads, static_cast<uint32_t>(block_bytes)},
                  script.At(sent.get()), rows.value(), WordColumns());
  }
  const uint64_t fitting = std::clamp<uint64_t>(kScratchBytes / block_bytes, 1, blocks);
  ASSIGN_OR_RETURN(const DeviceMemory scratch, context.pool.Allocate(fitting * block_bytes));
  return Launch(context, InterpretRows<false>, {dim3(fitting), kThreads}, script.At(sent.get()),
                rows.value(), WordColumns{static_cast<uint64_t*>(scratch.get()), block_words});
}

}  // namespace spillway::gpu
