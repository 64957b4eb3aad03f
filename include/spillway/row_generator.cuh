// Runs a row generator on the GPU as well, so that only its log is transferred over PCIe. With a
// compiler other than nvcc, this header gives a host-only generator.
#ifndef SPILLWAY_ROW_GENERATOR_CUH_
#define SPILLWAY_ROW_GENERATOR_CUH_

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "spillway/row_generator.h"

namespace spillway {

#ifdef __CUDACC__
// One thread owns one row, so a warp's stores to a column are adjacent.
template <class Functor, class Record>
__global__ void GenerateRows(Functor functor, RowBatch batch) {
  const uint64_t i = uint64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i >= batch.rows) return;
  functor(static_cast<const Record*>(batch.log), batch.first_row + i, RowWriter(batch.columns, i));
}
#endif

template <class Functor, class Record>
RowGenerator MakeDeviceRowGenerator(Functor functor, std::span<const Record> log,
                                    std::vector<CellType> cell_types) {
  RowGenerator generator = MakeRowGenerator(functor, log, std::move(cell_types));
#ifdef __CUDACC__
  generator.on_device = [functor](const RowBatch& batch, void* stream) {
    constexpr unsigned kThreads = 128;
    const auto blocks = static_cast<unsigned>((batch.rows + kThreads - 1) / kThreads);
    GenerateRows<Functor, Record>
        <<<blocks, kThreads, 0, static_cast<cudaStream_t>(stream)>>>(functor, batch);
    return static_cast<int>(cudaGetLastError());
  };
#endif
  return generator;
}

}  // namespace spillway

#endif  // SPILLWAY_ROW_GENERATOR_CUH_
