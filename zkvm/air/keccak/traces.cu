// Instantiates the row generators: for the host, and for the GPU too when nvcc compiles this file.
#include <cstdint>
#include <span>

#include "spillway/row_generator.cuh"
#include "spillway/trace.h"
#include "zkvm/air/keccak/permutation_rows.h"
#include "zkvm/air/keccak/sponge_rows.h"

namespace spillway::keccak_air {
namespace {

template <class Rows, class Record>
Trace Expand(Rows rows, std::span<const Record> log, uint64_t rows_per_record) {
  return Trace::Generated(log.size() * rows_per_record,
                          MakeDeviceRowGenerator(rows, log, rows.GetCellTypes()));
}

}  // namespace

Trace MakePermutationTrace(std::span<const TaggedState> inputs) {
  return Expand(PermutationRows(), inputs, kRowsPerPermutation);
}

Trace MakeAbsorbTrace(std::span<const Absorption> blocks) {
  return Expand(AbsorbRows(), blocks, 1);
}

Trace MakeSqueezeTrace(std::span<const TaggedState> final_states) {
  return Expand(SqueezeRows(), final_states, 1);
}

}  // namespace spillway::keccak_air
