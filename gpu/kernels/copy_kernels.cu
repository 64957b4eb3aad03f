// GPU kernels that copy, clear or generate cells.
#include <algorithm>
#include <cstdint>
#include <span>

#include "gpu/kernels/kernels.h"
#include "gpu/kernels/launch.cuh"

namespace spillway::gpu {
namespace {

constexpr uint64_t kCopyBytesPerThread = 32;
constexpr uint32_t kPackSide = kWarpSize;

// blockIdx.x selects the copy. The threads of its blocks copy its words in a grid-stride loop.
__global__ void CopyEach(const __grid_constant__ List<Copy> copies) {
  const Copy copy = copies.data()[blockIdx.x];
  const uint64_t first = uint64_t{blockIdx.y} * kBlockThreads + threadIdx.x;
  const uint64_t step = uint64_t{gridDim.y} * kBlockThreads;
  const bool aligned =
      (reinterpret_cast<uintptr_t>(copy.to) | reinterpret_cast<uintptr_t>(copy.from)) % 8 == 0;
  const uint64_t words = aligned ? copy.bytes / 8 : 0;
  for (uint64_t i = first; i < words; i += step) {
    static_cast<uint64_t*>(copy.to)[i] = static_cast<const uint64_t*>(copy.from)[i];
  }
  for (uint64_t i = 8 * words + first; i < copy.bytes; i += step) {
    static_cast<uint8_t*>(copy.to)[i] = static_cast<const uint8_t*>(copy.from)[i];
  }
}

// A block transposes a square of kPackSide rows and columns. A warp reads along a row and writes
// along a column, so that both the reads and the writes of a row-major trace are coalesced.
__global__ void PackSquares(const __grid_constant__ List<ColumnView> from,
                            const __grid_constant__ List<OutputColumn> to, uint64_t rows) {
  __shared__ uint64_t square[kPackSide][kPackSide + 1];
  const uint64_t first_row = uint64_t{blockIdx.x} * kPackSide;
  const uint32_t first_column = blockIdx.y * kPackSide;
  if (first_column + threadIdx.x < from.size) {
    const ColumnView view = from.data()[first_column + threadIdx.x];
    for (uint32_t r = threadIdx.y; r < kPackSide && first_row + r < rows; r += blockDim.y) {
      square[r][threadIdx.x] = Column{view.data, view.type}[(first_row + r) * view.stride];
    }
  }
  __syncthreads();
  if (first_row + threadIdx.x >= rows) return;
  const RowWriter writer(to.data(), first_row + threadIdx.x);
  for (uint32_t c = threadIdx.y; c < kPackSide && first_column + c < to.size; c += blockDim.y) {
    writer.Set(first_column + c, square[threadIdx.x][c]);
  }
}

// A thread owns one cell.
__global__ void GatherCells(const __grid_constant__ List<const uint64_t*> columns,
                            const __grid_constant__ List<uint64_t> rows, uint64_t* out,
                            uint64_t out_stride) {
  const uint64_t i = ThreadInGrid() / columns.size;
  const uint64_t column = ThreadInGrid() % columns.size;
  if (i < rows.size) out[i * out_stride + column] = columns.data()[column][rows.data()[i]];
}

}  // namespace

absl::Status EnqueueCopies(Context& context, std::span<const Copy> copies) {
  uint64_t longest = 1;
  for (const Copy& copy : copies) longest = std::max(longest, copy.bytes);
  const uint64_t blocks = CeilDiv(longest, kBlockThreads * kCopyBytesPerThread);
  ASSIGN_OR_RETURN(const auto sent, SendList(context, copies));
  return Launch(context, CopyEach, {dim3(copies.size(), std::min<uint64_t>(blocks, kMaxGridY))},
                sent.list);
}

absl::Status Enqueue(Context& context, const Clear& clear) {
  return Check(cudaMemsetAsync(clear.data, 0, clear.bytes, context.stream.get()), "clearing");
}

absl::Status Enqueue(Context& context, const Pack& pack) {
  std::vector<OutputColumn> outputs;
  for (size_t c = 0; c < pack.to.size(); ++c) outputs.push_back({pack.to[c], pack.from[c].type});
  ASSIGN_OR_RETURN(const auto from, SendList<ColumnView>(context, pack.from));
  ASSIGN_OR_RETURN(const auto to, SendList<OutputColumn>(context, outputs));
  const uint64_t rows = pack.from.front().rows;
  const Grid grid = {dim3(CeilDiv(rows, kPackSide), CeilDiv(outputs.size(), kPackSide)),
                     dim3(kPackSide, kBlockThreads / kPackSide)};
  return Launch(context, PackSquares, grid, from.list, to.list, rows);
}

absl::Status Enqueue(Context& context, const Generate& generate) {
  if (!generate.generator->on_device) {
    return absl::InternalError("this row generator was not compiled for the GPU");
  }
  ASSIGN_OR_RETURN(const DeviceMemory out, context.Send(std::as_bytes(std::span(generate.out))));
  const RowBatch batch = {generate.log, generate.first_row, generate.rows,
                          static_cast<const OutputColumn*>(out.get())};
  return Check(static_cast<cudaError_t>(generate.generator->on_device(batch, context.stream.get())),
               "launching a row generator");
}

absl::Status Enqueue(Context& context, const Gather& gather) {
  ASSIGN_OR_RETURN(const auto columns, SendList<const uint64_t*>(context, gather.columns));
  ASSIGN_OR_RETURN(const auto rows, SendList<uint64_t>(context, gather.rows));
  return Launch(context, GatherCells, ThreadForEach(gather.columns.size() * gather.rows.size()),
                columns.list, rows.list, gather.out, gather.out_stride);
}

}  // namespace spillway::gpu
