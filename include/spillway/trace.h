// The prover's cells for one table. A trace borrows its memory, which must stay valid and
// unchanged until Prove returns. Every cell must be below kModulus.
#ifndef SPILLWAY_TRACE_H_
#define SPILLWAY_TRACE_H_

#include <concepts>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <ranges>
#include <span>
#include <vector>

#include "spillway/row_generator.h"
#include "spillway/status.h"

namespace spillway {

// An array of uint8_t, uint16_t, uint32_t or uint64_t that outlives the expression naming it.
template <class Range>
concept CellArray = std::ranges::contiguous_range<Range> && std::ranges::borrowed_range<Range> &&
                    std::unsigned_integral<std::ranges::range_value_t<Range>>;

// A borrowed view of one column's cells.
struct ColumnView {
  const void* data = nullptr;
  CellType type = CellType::kU64;
  uint64_t rows = 0;
  uint64_t stride = 1;  // cells from one row to the next
};

class Trace {
 public:
  // Fills the host array `cells` with one whole column of a device trace, in that column's type.
  using Rebuild = std::function<absl::Status(uint32_t column, void* cells)>;

  Trace() = default;  // no rows: the table is absent

  // Each Add method appends columns, so cell types and layouts can be mixed.
  Trace& Add(const ColumnView& column);
  template <CellArray Cells>
  Trace& AddColumn(Cells&& cells) {
    return AddColumnMajor(cells, 1);
  }
  // `width` whole columns, one after another.
  template <CellArray Cells>
  Trace& AddColumnMajor(Cells&& cells, uint64_t width) {
    return AddMatrix(MakeColumnView(cells), width, /*row_major=*/false);
  }
  // Whole rows of `width` cells, one after another.
  template <CellArray Cells>
  Trace& AddRowMajor(Cells&& cells, uint64_t width) {
    return AddMatrix(MakeColumnView(cells), width, /*row_major=*/true);
  }

  // Reads `columns` from the memory of the prover's first GPU. Writes to them must have finished,
  // or be queued on CUDA's default stream (legacy or per-thread) or on ProverOptions::cuda_stream.
  //
  // The host needs the cells when the device declines a step. It takes them from `host_copy` or
  // `rebuild` if given, and otherwise from the device, which fails if the device is lost.
  static Trace OnDevice(const Trace& columns);
  static Trace OnDevice(const Trace& columns, const Trace& host_copy);
  static Trace OnDevice(const Trace& columns, Rebuild rebuild);

  static Trace Generated(uint64_t rows, RowGenerator generator);

  // For the library's use.
  struct Sources {
    absl::Status first_error;
    std::vector<ColumnView> host;
    std::vector<ColumnView> device;
    Rebuild rebuild;
    std::shared_ptr<const RowGenerator> generator;
    uint64_t generated_rows = 0;
    std::shared_ptr<void> device_owner;  // from Prover::CopyToDevice; points to the device
  };
  explicit Trace(Sources sources) : sources_(std::move(sources)) {}
  const Sources& sources() const { return sources_; }

 private:
  template <class Cells>
  static ColumnView MakeColumnView(const Cells& cells) {
    return {std::ranges::data(cells), CellType{sizeof(*std::ranges::data(cells))},
            std::ranges::size(cells)};
  }
  Trace& AddMatrix(const ColumnView& cells, uint64_t width, bool row_major);

  Sources sources_;
};

// One trace for each table that has main columns, except lookup tables, in the order of AddTable.
using Shard = std::vector<Trace>;

}  // namespace spillway

#endif  // SPILLWAY_TRACE_H_
