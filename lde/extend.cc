// Schedules the stages of lde/stage.h.
//
// The inner stages of a block, which fits in L2, run depth first on one thread: interpolation on
// the way down, then evaluation on every coset. Each stage that spans more than a block is a pass
// over memory. Its twiddles would be as large as a column, so each task computes a few and applies
// them to every column. A column is interpolated in the buffer of its last coset.
#include "lde/extend.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <optional>
#include <span>

#include "field/product_sum.h"
#include "lde/cells.h"
#include "lde/stage.h"
#include "lde/stage_kernels.h"
#include "util/parallel.h"

namespace spillway {
namespace {

constexpr PowerOfTwo kLargeBlock = PowerOfTwo::FromLog(16);
constexpr PowerOfTwo kSmallBlock = kLargeBlock / kRadix;  // if large blocks leave threads idle
constexpr uint64_t kPassTwiddles = 4096;                  // per task of a pass; they fit in L1
constexpr uint64_t kTaskCells = 1 << 13;                  // the minimum size of a task

// Every stage of a span has radix kRadix, except the outermost, which has the remaining factor.
Stage GetOutermostStage(PowerOfTwo points, PowerOfTwo span) {
  const auto radix = PowerOfTwo::FromLog((span.log() - 1) % kRadix.log() + 1);
  return {points, radix, span / radix};
}

PowerOfTwo BlockOf(PowerOfTwo rows, uint64_t columns) {
  const PowerOfTwo large = std::min(rows, kLargeBlock);
  const uint64_t blocks = columns * (rows / large).value();
  return GetWorkerCount(2 * blocks) > blocks ? std::min(rows, kSmallBlock) : large;
}

// A table holds the twiddles of a block's stages, outermost first.
uint64_t CountTableWords(PowerOfTwo block) {
  uint64_t words = 0;
  for (PowerOfTwo span = block; span > kRadix; span = GetOutermostStage(block, span).stride) {
    words += span.value();
  }
  return words;
}

class StagedExtension {
 public:
  // The workspace holds a table for each coset, one for interpolation, and the innermost twiddles.
  StagedExtension(PowerOfTwo rows, std::span<const Column> columns, std::span<const Fp> shifts,
                  WordColumns out, uint64_t* workspace)
      : rows_(rows),
        block_(BlockOf(rows, columns.size())),
        columns_(columns),
        shifts_(shifts),
        out_(out),
        tables_{workspace, CountTableWords(block_)},
        innermost_(tables_[shifts.size() + 1], shifts.size() * kRadix.value()) {}

  bool Run() {
    MakeTables();
    ExtendSpans(rows_);
    return canonical_;
  }

 private:
  // A direction is the index of a twiddle table: one for each coset, then one for interpolation.
  uint64_t interpolation() const { return shifts_.size(); }
  std::optional<Fp> GetShift(uint64_t direction) const {
    return direction == interpolation() ? std::nullopt : std::optional(shifts_[direction]);
  }
  WordColumns GetCosets(uint64_t column) const { return out_.FromColumn(column * shifts_.size()); }

  void MakeTables() {
    ParallelRanges(shifts_.size() + 1, CeilDiv(kTaskCells, block_.value()),
                   [&](uint64_t begin, uint64_t end) {
                     for (uint64_t direction = begin; direction < end; ++direction) {
                       MakeTable(direction);
                     }
                   });
  }

  void MakeTable(uint64_t direction) {
    uint64_t* twiddles = tables_[direction];
    Stage stage = GetOutermostStage(rows_, block_);
    for (; stage.stride >= kRadix; stage = GetOutermostStage(rows_, stage.stride)) {
      kernels_.make_twiddles(stage, GetShift(direction), 0, stage.stride.value(), twiddles);
      twiddles += (stage.radix * stage.stride).value();
    }
    if (direction == interpolation()) return;
    for (uint64_t k = 0; k < kRadix.value(); ++k) {
      innermost_[direction * kRadix.value() + k] =
          EvaluationTwiddle(stage, shifts_[direction], k, 0).value();
    }
  }

  // Runs the outermost stage of `span` and all of its inner stages, on every column.
  void ExtendSpans(PowerOfTwo span) {
    if (span == block_) {
      const uint64_t blocks = (rows_ / block_).value();
      ParallelRanges(columns_.size() * blocks, CeilDiv(kTaskCells, block_.value()),
                     [&](uint64_t begin, uint64_t end) {
                       for (uint64_t i = begin; i < end; ++i) {
                         ExtendBlock(i / blocks, i % blocks * block_.value(), block_, 0);
                       }
                     });
      return;
    }
    const Stage stage = GetOutermostStage(rows_, span);
    RunPass(stage, interpolation(), 1);
    ExtendSpans(stage.stride);
    RunPass(stage, 0, shifts_.size());
  }

  void RunPass(const Stage& stage, uint64_t first_direction, uint64_t directions) {
    const uint64_t count = kPassTwiddles / stage.radix.value();
    const uint64_t pieces = stage.stride.value() / count;
    ParallelTasks(directions * pieces, [&](uint64_t /*worker*/, uint64_t task) {
      const uint64_t direction = first_direction + task / pieces;
      const uint64_t offset = task % pieces * count;
      alignas(64) std::array<uint64_t, kPassTwiddles> twiddles;
      kernels_.make_twiddles(stage, GetShift(direction), offset, count, twiddles.data());
      const uint64_t span = (stage.radix * stage.stride).value();
      for (uint64_t row = offset; row < rows_.value(); row += span) {
        for (uint64_t column = 0; column < columns_.size(); ++column) {
          const uint64_t prefetch_distance =
              column + 1 < columns_.size() ? shifts_.size() * out_.stride : kPrefetchDistance;
          Apply({stage, count, twiddles.data(), prefetch_distance}, direction, column, row);
        }
      }
    });
  }

  // `word_offset` is where this span's twiddles start in each table.
  void ExtendBlock(uint64_t column, uint64_t row, PowerOfTwo span, uint64_t word_offset) {
    const Stage stage = GetOutermostStage(rows_, span);
    const uint64_t stride = stage.stride.value();
    Apply({stage, stride, tables_[interpolation()] + word_offset}, interpolation(), column, row);
    if (stage.stride == kRadix) {
      const WordColumns cosets = GetCosets(column).FromRow(row);
      kernels_.run_innermost(cosets[shifts_.size() - 1], span.value(), innermost_, cosets);
    } else {
      for (uint64_t k = 0; k < stage.radix.value(); ++k) {
        ExtendBlock(column, row + k * stride, stage.stride, word_offset + span.value());
      }
    }
    for (uint64_t coset = 0; coset < shifts_.size(); ++coset) {
      Apply({stage, stride, tables_[coset] + word_offset}, coset, column, row);
    }
  }

  void Apply(const Groups& groups, uint64_t direction, uint64_t column, uint64_t row) {
    const WordColumns cosets = GetCosets(column).FromRow(row);
    uint64_t* last = cosets[shifts_.size() - 1];
    if (direction != interpolation()) {
      kernels_.evaluate(groups, cosets[direction]);
    } else if (groups.stage.radix * groups.stage.stride < rows_) {
      kernels_.interpolate(groups, last);
    } else {
      const Column next = Skip(columns_[(column + 1) % columns_.size()], row);
      if (!kernels_.interpolate_cells(groups, Skip(columns_[column], row), next, last)) {
        canonical_ = false;
      }
    }
  }

  const StageKernels& kernels_ = GetStageKernels();
  const PowerOfTwo rows_;
  const PowerOfTwo block_;
  const std::span<const Column> columns_;
  const std::span<const Fp> shifts_;
  const WordColumns out_;
  const WordColumns tables_;
  const std::span<uint64_t> innermost_;
  std::atomic<bool> canonical_ = true;
};

// Columns too short to fill a vector with groups. Row i of a coset is the sum over j of cell j
// times L(shift g^(i - j)), where L(y) = (1 + y)(1 + y^2)...(1 + y^(n/2)) / n.
bool ExtendDirectly(PowerOfTwo rows, std::span<const Column> columns, std::span<const Fp> shifts,
                    WordColumns out, uint64_t* workspace) {
  const uint64_t n = rows.value();
  const Fp root = RootOfUnity(rows);
  const Fp scale = Inverse(Fp(n));
  const WordColumns lagrange = {workspace, n};
  for (uint64_t coset = 0; coset < shifts.size(); ++coset) {
    Fp point = shifts[coset];
    for (uint64_t i = 0; i < n; ++i, point = point * root) {
      Fp value = scale;
      Fp power = point;
      for (int j = 0; j < rows.log(); ++j, power = power * power) value = value + value * power;
      lagrange[coset][i] = value.value();
    }
  }

  std::atomic<bool> canonical = true;
  ParallelRanges(columns.size(), kTaskCells / (n * n), [&](uint64_t begin, uint64_t end) {
    std::array<Fp, kMinStagedPoints.value()> cells;
    for (uint64_t column = begin; column < end; ++column) {
      for (uint64_t j = 0; j < n; ++j) {
        cells[j] = Fp(columns[column][j]);
        if (cells[j].value() != columns[column][j]) canonical = false;
      }
      for (uint64_t coset = 0; coset < shifts.size(); ++coset) {
        for (uint64_t i = 0; i < n; ++i) {
          ProductSum<Fp> sum;
          for (uint64_t j = 0; j < n; ++j) {
            sum.Add(cells[j], Fp::FromCanonical(lagrange[coset][(i - j) & (n - 1)]));
          }
          out[column * shifts.size() + coset][i] = sum.Reduce().value();
        }
      }
    }
  });
  return canonical;
}

}  // namespace

uint64_t CountExtendWorkspaceWords(PowerOfTwo rows, uint64_t shifts) {
  if (rows < kMinStagedPoints) return shifts * rows.value();
  return (shifts + 1) * CountTableWords(std::min(rows, kLargeBlock)) + shifts * kRadix.value();
}

bool ExtendColumns(PowerOfTwo rows, std::span<const Column> columns, std::span<const Fp> shifts,
                   WordColumns out, uint64_t* workspace) {
  if (rows < kMinStagedPoints) return ExtendDirectly(rows, columns, shifts, out, workspace);
  return StagedExtension(rows, columns, shifts, out, workspace).Run();
}

}  // namespace spillway
