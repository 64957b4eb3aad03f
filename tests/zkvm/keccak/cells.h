#ifndef SPILLWAY_TESTS_ZKVM_KECCAK_CELLS_H_
#define SPILLWAY_TESTS_ZKVM_KECCAK_CELLS_H_

#include <cstdint>
#include <vector>

#include "spillway/row_generator.h"
#include "spillway/trace.h"

namespace spillway::keccak_air {

// A generated trace's cells, for a test to modify.
class Cells {
 public:
  explicit Cells(const Trace& generated) {
    const RowGenerator& generator = *generated.sources().generator;
    const uint64_t row_count = generated.sources().generated_rows;
    columns_.assign(generator.cell_types.size(), std::vector<uint64_t>(row_count));
    std::vector<OutputColumn> outputs;
    outputs.reserve(columns_.size());
    for (auto& column : columns_) outputs.push_back({column.data(), CellType::kU64});
    generator.on_host({generator.log.data(), 0, row_count, outputs.data()});
  }

  size_t width() const { return columns_.size(); }
  size_t rows() const { return columns_[0].size(); }
  std::vector<uint64_t>& operator[](size_t column) { return columns_[column]; }

  Trace trace() const {
    Trace trace;
    for (const auto& column : columns_) trace.AddColumn(column);
    return trace;
  }

 private:
  std::vector<std::vector<uint64_t>> columns_;
};

}  // namespace spillway::keccak_air

#endif  // SPILLWAY_TESTS_ZKVM_KECCAK_CELLS_H_
