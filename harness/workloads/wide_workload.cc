#include "harness/workloads/wide_workload.h"

#include <oneapi/tbb/parallel_pipeline.h>

#include <algorithm>
#include <random>
#include <span>
#include <utility>
#include <vector>

#include "absl/strings/str_format.h"
#include "harness/host_memory.h"
#include "harness/workloads/pinning.h"
#include "spillway/field.h"
#include "util/thread_pool.h"

namespace spillway::harness {
namespace {

// Value is Fp or Expr. `row` is followed by its first three cells again, so no index wraps.
template <class Value>
Value ComputeNextCell(const Value* row, size_t j) {
  return row[j] * row[j + 1] * row[j + 2] + row[j + 3];
}

template <class Value>
void AppendWraparoundCells(Value* row, size_t width) {
  for (size_t j = 0; j < 3; ++j) row[width + j] = row[j];
}

// Fills `cells` column by column. Rows depend on one another, so one thread computes them, a tile
// at a time, while others transpose finished tiles and take the page faults.
void GenerateTrace(std::span<const uint64_t> first_row, uint64_t row_count, uint64_t* cells) {
  struct Tile {
    uint64_t first_row_index = 0;
    uint64_t row_count = 0;
    const Fp* cells = nullptr;
  };
  constexpr size_t kTileCells = 1 << 16;
  constexpr size_t kTilesInFlight = 32;
  const size_t width = first_row.size();
  const size_t stride = width + 3;
  const uint64_t rows_per_tile = std::max<uint64_t>(8, kTileCells / stride);

  // Tiles reuse the slots of a ring buffer, so the computing thread takes no more page faults.
  const size_t cells_per_tile = (rows_per_tile + 1) * stride;
  std::vector<Fp> ring(std::min(kTilesInFlight, row_count / rows_per_tile + 1) * cells_per_tile);
  std::vector<Fp> next_row(first_row.begin(), first_row.end());
  uint64_t generated_row_count = 0;
  const auto compute = [&](tbb::flow_control& control) {
    if (generated_row_count == row_count) {
      control.stop();
      return Tile();
    }
    Fp* row = &ring[generated_row_count / rows_per_tile % kTilesInFlight * cells_per_tile];
    const Tile tile = {.first_row_index = generated_row_count,
                       .row_count = std::min(rows_per_tile, row_count - generated_row_count),
                       .cells = row};
    std::ranges::copy(next_row, row);
    for (uint64_t i = 0; i < tile.row_count; ++i, row += stride) {
      AppendWraparoundCells(row, width);
      for (size_t j = 0; j < width; ++j) row[stride + j] = ComputeNextCell(row, j);
    }
    next_row.assign(row, row + width);
    generated_row_count += tile.row_count;
    return tile;
  };
  const auto transpose = [&](const Tile& tile) {
    for (size_t j = 0; j < width; ++j) {
      uint64_t* column = cells + j * row_count + tile.first_row_index;
      for (uint64_t i = 0; i < tile.row_count; ++i) column[i] = tile.cells[i * stride + j].value();
    }
    return tile;
  };
  const auto release = [](const Tile&) {};  // in order, so that the oldest slot is the free one
  tbb::parallel_pipeline(
      kTilesInFlight, tbb::make_filter<void, Tile>(tbb::filter_mode::serial_in_order, compute) &
                          tbb::make_filter<Tile, Tile>(tbb::filter_mode::parallel, transpose) &
                          tbb::make_filter<Tile, void>(tbb::filter_mode::serial_in_order, release));
}

class WideWorkload : public AirWorkload {
 public:
  explicit WideWorkload(const WideOptions& options)
      : options_(options), row_count_(uint64_t{1} << options.log_rows) {
    Table& table = air_.AddTable("wide");
    table.SetHeight(row_count_);
    std::vector<Expr> row = table.Columns("x", options.width);
    row.resize(options.width + 3);
    AppendWraparoundCells(row.data(), options.width);

    std::mt19937_64 random(options.seed);  // the standard fixes its output
    std::vector<Expr> starts;
    std::vector<Expr> steps;
    for (int j = 0; j < options.width; ++j) {
      statement_.public_values.push_back(Fp(random()).value());
      starts.push_back(row[j] - air_.Public(absl::StrFormat("first[%d]", j)));
      steps.push_back(row[j].Next() - ComputeNextCell(row.data(), j));
    }
    table.OnFirstRow("starts at the public row", starts);
    table.OnTransition("steps", steps);
  }

  const Air& air() const override { return air_; }
  Statement statement() const override { return statement_; }
  std::map<std::string, std::string> FingerprintInputs() const override {
    return {{"log-rows", std::to_string(options_.log_rows)},
            {"width", std::to_string(options_.width)},
            {"seed", std::to_string(options_.seed)}};
  }

  absl::Status Prepare() override {
    const uint64_t count = row_count_ * options_.width;
    absl::Status status = CheckFitsInHostMemory(
        absl::StrFormat("a trace of 2^%d x %d cells", options_.log_rows, options_.width),
        count * sizeof(uint64_t));
    if (!status.ok()) return status;
    cells_ = std::make_unique_for_overwrite<uint64_t[]>(count);
    RunOnThreadPool([&] { GenerateTrace(statement_.public_values, row_count_, cells_.get()); });
    traces_ = {Trace().AddColumnMajor(std::span(cells_.get(), count), options_.width)};
    if (options_.trace_memory != TraceMemory::kPinned) return absl::OkStatus();
    pinning_ = PinHostMemory(std::as_writable_bytes(std::span(cells_.get(), count)));
    return pinning_.status();
  }

  absl::Status Upload(const Prover& prover) override {
    if (options_.trace_memory != TraceMemory::kDevice) return absl::OkStatus();
    absl::StatusOr<Trace> trace = prover.CopyToDevice(traces_[0]);
    if (!trace.ok()) return trace.status();
    traces_ = {*std::move(trace)};
    return absl::OkStatus();
  }

  absl::StatusOr<Proof> ProveWithKey(const Prover& prover, const ProvingKey& key,
                                     const ProveOptions& options) override {
    return prover.Prove(key, traces_, statement_, options);
  }

 private:
  WideOptions options_;
  uint64_t row_count_;
  Air air_;
  Statement statement_;
  std::unique_ptr<uint64_t[]> cells_;
  absl::StatusOr<std::shared_ptr<void>> pinning_;
  Shard traces_;
};

}  // namespace

AirWorkloadOrError MakeWideWorkload(const WideOptions& options) {
  if (options.log_rows < 0 || options.log_rows > WideOptions::kMaxLogRows || options.width < 1 ||
      options.width > WideOptions::kMaxWidth) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "wide requires log_rows from 0 to %d and width from 1 to %d, got %d and %d",
        WideOptions::kMaxLogRows, WideOptions::kMaxWidth, options.log_rows, options.width));
  }
  return std::make_unique<WideWorkload>(options);
}

}  // namespace spillway::harness
