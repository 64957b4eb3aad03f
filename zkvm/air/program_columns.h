// The preprocessed columns that bind a key to one program. Each function adds them to `table`.
#ifndef SPILLWAY_ZKVM_AIR_PROGRAM_COLUMNS_H_
#define SPILLWAY_ZKVM_AIR_PROGRAM_COLUMNS_H_

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "spillway/air.h"
#include "zkvm/isa/program.h"

namespace spillway::machine {

// Adds preprocessed columns of one height, each from a function of the row index.
class PreprocessedColumnAdder {
 public:
  PreprocessedColumnAdder(Table& table, size_t row_count) : table_(table), row_count_(row_count) {}

  // The rows that pad the height to a power of two are zero.
  template <class CellFunction>
  Expr operator()(const char* name, const CellFunction& get_cell) const {
    std::vector<uint64_t> cells(std::bit_ceil(row_count_));
    for (size_t row = 0; row < row_count_; ++row) cells[row] = get_cell(row);
    return table_.Preprocessed(name, std::move(cells));
  }

 private:
  Table& table_;
  size_t row_count_;
};

// One row per instruction, in the order of BusId::kProgram's tuple.
std::vector<Expr> AddCodeColumns(Table& table, std::span<const Program::Code> code);

// One row per register. The same rows start the run, and list the zero-initialized regions.
struct RegisterColumns {
  Expr index;
  Expr initial_value;
  Expr is_first_row;
  Expr has_region;
  Expr region_begin;
  Expr region_end;
};
RegisterColumns AddRegisterColumns(Table& table, const Program& program);

// One row per word of the initial memory image.
struct ImageColumns {
  Expr is_present;
  Expr address;
  Expr low;
  Expr high;
  Expr is_read_only;
};
ImageColumns AddImageColumns(Table& table, std::span<const Program::ImageWord> image);

}  // namespace spillway::machine

#endif  // SPILLWAY_ZKVM_AIR_PROGRAM_COLUMNS_H_
