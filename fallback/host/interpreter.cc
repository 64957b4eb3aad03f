// Runs a BlockProgram. Each step is a short SIMD loop over a block of rows, which amortizes the
// dispatch cost, and the block is small enough for the registers to stay in cache.
#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "fallback/host/block_program.h"
#include "fallback/host/kernels.h"
#include "field/extension.h"
#include "lde/cells.h"
#include "util/parallel.h"
#include "util/status_macros.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "fallback/host/interpreter.cc"
#include "hwy/foreach_target.h"
// Per-target headers come after foreach_target.h.
#include "field/cell_sum-inl.h"
#include "field/fp_vector-inl.h"
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace spillway::HWY_NAMESPACE {
namespace {

using host::BlockProgram;
using host::Step;
using host::StepKind;

constexpr uint64_t kRegisterFileBytes = 32 << 10;
constexpr uint64_t kMinBlockRows = 64;
constexpr uint64_t kMaxBlockRows = 256;
constexpr uint64_t kMaxTaskRows = 4096;
constexpr uint64_t kLineBytes = 64;

static_assert(host::kMaxDotTerms <= kMaxCellTerms);

// The address of a value's words. A constant is a single vector, and has `mask` == 0.
struct Operand {
  FpVector operator[](uint64_t i) const { return FpVector::Load(words + (i & mask)); }

  const uint64_t* words;
  uint64_t mask;
};

// One thread's interpreter state, aligned to a cache line to avoid false sharing.
class alignas(kLineBytes) Interpreter {
 public:
  static uint64_t ScratchWords(const BlockProgram& program, uint64_t block_rows) {
    return program.constants.size() * kLanes + program.registers * block_rows;
  }

  // `block_rows` is a power of two, and exceeds the table's row count only to fill one vector.
  Interpreter(const Evaluate& operation, const BlockProgram& program, uint64_t block_rows,
              uint64_t* scratch)
      : operation_(operation), program_(program), block_rows_(block_rows) {
    for (const Fp constant : program.constants) {
      std::fill_n(scratch, kLanes, constant.value());
      slots_.push_back({{scratch, 0}, scratch});
      scratch += kLanes;
    }
    for (uint32_t i = 0; i < program.registers; ++i, scratch += block_rows) {
      slots_.push_back({{scratch, ~uint64_t{0}}, scratch});
    }
  }

  void Run(uint64_t begin, uint64_t end) {
    for (row_ = begin; row_ < end; row_ += block_rows_) {
      for (const Step& step : program_.steps) Execute(step, &program_.operand_slots[step.first]);
    }
  }

 private:
  // A load may point `value` at the input itself, and leave `storage` unused.
  struct Slot {
    Operand value;
    uint64_t* storage;
  };

  struct CubicOperand {
    Cubic<FpVector> operator[](uint64_t i) const { return {c[0][i], c[1][i], c[2][i]}; }
    Operand c[kExtensionDegree];
  };

  struct CubicResult {
    void Store(const Cubic<FpVector>& value, uint64_t i) const {
      for (int k = 0; k < kExtensionDegree; ++k) value.c[k].Store(c[k] + i);
    }
    uint64_t* c[kExtensionDegree];
  };

  Operand Read(uint32_t slot_index) const { return slots_[slot_index].value; }
  uint64_t* Write(uint32_t slot_index) {
    slots_[slot_index].value.words = slots_[slot_index].storage;
    return slots_[slot_index].storage;
  }
  CubicOperand ReadCubic(const uint32_t* at) const {
    return {Read(at[0]), Read(at[1]), Read(at[2])};
  }
  CubicResult WriteCubic(const uint32_t* at) { return {Write(at[0]), Write(at[1]), Write(at[2])}; }

  void Execute(const Step& step, const uint32_t* at) {
    switch (step.kind) {
      case StepKind::kLoad:
        return Load(operation_.inputs[step.argument], row_, at[0]);
      case StepKind::kLoadNext:
        return Load(operation_.inputs[step.argument], row_ + 1, at[0]);
      case StepKind::kAdd:
        return Map(at, [](const FpVector& a, const FpVector& b) HWY_ATTR { return a + b; });
      case StepKind::kSubtract:
        return Map(at, [](const FpVector& a, const FpVector& b) HWY_ATTR { return a - b; });
      case StepKind::kMultiply:
        return Map(at, [](const FpVector& a, const FpVector& b) HWY_ATTR { return a * b; });
      case StepKind::kMultiplySmall:
        return Map(
            at, [](const FpVector& a, const FpVector& b) HWY_ATTR { return MultiplySmall(a, b); });
      case StepKind::kMultiplyCubic:
        return MultiplyCubic(at);
      case StepKind::kAdjugate:
        return AdjugateEach(at);
      case StepKind::kConstantTerm:
        return ConstantTermOfEach(at);
      case StepKind::kInvert:
        return Invert(at);
      case StepKind::kDot:
        return Dot(step, at);
      case StepKind::kStore:
        return Store(Read(at[0]), operation_.outputs[step.argument] + row_, /*add=*/false);
      case StepKind::kAddTo:
        return Store(Read(at[0]), operation_.outputs[step.argument] + row_, /*add=*/true);
    }
  }

  SPILLWAY_KERNEL void Load(const ProgramInput& input, uint64_t row, uint32_t slot_index) {
    const uint64_t rows = block_rows_;
    const uint64_t last = input.rows.value() - 1;
    const uint64_t first = row & last;
    uint64_t* to = Write(slot_index);
    VisitCells(input.column, [&]<class Cell>(const Cell* cells) HWY_ATTR {
      if (first + rows > last + 1) {
        for (uint64_t i = 0; i < rows; ++i) to[i] = cells[(first + i) & last];
        return;
      }
      // A program reads more streams than the hardware prefetcher can track.
      const Cell* ahead = cells + ((first + rows) & last);
      for (uint64_t i = 0; i < rows; i += kLineBytes / sizeof(Cell)) {
        __builtin_prefetch(ahead + i, 0, 2);
      }
      if constexpr (sizeof(Cell) == sizeof(uint64_t)) {
        slots_[slot_index].value.words = cells + first;
      } else {
        for (uint64_t i = 0; i < rows; i += kLanes) Words::Load(cells + first + i).Store(to + i);
      }
    });
  }

  SPILLWAY_KERNEL void Store(Operand value, uint64_t* to, bool add) const {
    const uint64_t rows = std::min(block_rows_, operation_.rows.value());
    uint64_t i = 0;
    for (; i + kLanes <= rows; i += kLanes) {
      (add ? FpVector::Load(to + i) + value[i] : value[i]).Store(to + i);
    }
    for (; i < rows; ++i) to[i] = (Fp(add ? to[i] : 0) + Fp(value.words[i])).value();
  }

  template <class Function>
  SPILLWAY_KERNEL void Map(const uint32_t* at, const Function& function) {
    const Operand a = Read(at[0]);
    const Operand b = Read(at[1]);
    uint64_t* to = Write(at[2]);
    for (uint64_t i = 0, rows = block_rows_; i < rows; i += kLanes) {
      function(a[i], b[i]).Store(to + i);
    }
  }

  SPILLWAY_KERNEL void MultiplyCubic(const uint32_t* at) {
    const CubicOperand a = ReadCubic(at);
    const CubicOperand b = ReadCubic(at + kExtensionDegree);
    const CubicResult to = WriteCubic(at + 2 * kExtensionDegree);
    for (uint64_t i = 0, rows = block_rows_; i < rows; i += kLanes) to.Store(a[i] * b[i], i);
  }

  SPILLWAY_KERNEL void AdjugateEach(const uint32_t* at) {
    const CubicOperand a = ReadCubic(at);
    const CubicResult to = WriteCubic(at + kExtensionDegree);
    for (uint64_t i = 0, rows = block_rows_; i < rows; i += kLanes) to.Store(Adjugate(a[i]), i);
  }

  SPILLWAY_KERNEL void ConstantTermOfEach(const uint32_t* at) {
    const CubicOperand a = ReadCubic(at);
    const CubicOperand b = ReadCubic(at + kExtensionDegree);
    uint64_t* to = Write(at[2 * kExtensionDegree]);
    for (uint64_t i = 0, rows = block_rows_; i < rows; i += kLanes) {
      ConstantTerm(a[i], b[i]).Store(to + i);
    }
  }

  // Batch inversion, with one field inversion per block. A zero is replaced by 1 and yields 0.
  SPILLWAY_KERNEL void Invert(const uint32_t* at) {
    const Operand a = Read(at[0]);
    uint64_t* to = Write(at[1]);
    const uint64_t count = block_rows_ / kLanes;
    const Words one(uint64_t{1});
    const auto plus_if_zero = [&](uint64_t i, const FpVector& value, uint64_t term) HWY_ATTR {
      return FpVector::FromCanonical(
          AddIfLess(value.words(), Words(term), a[i * kLanes].words(), one));
    };
    FpVector values[kMaxBlockRows / kLanes];
    FpVector scratch[kMaxBlockRows / kLanes];
    for (uint64_t i = 0; i < count; ++i) values[i] = plus_if_zero(i, a[i * kLanes], 1);
    InvertAll(values, scratch, count);
    for (uint64_t i = 0; i < count; ++i) plus_if_zero(i, values[i], -1).Store(to + i * kLanes);
  }

  SPILLWAY_KERNEL void Dot(const Step& step, const uint32_t* at) {
    const host::Dot& dot = program_.dots[step.argument];
    const uint32_t count = step.operands;
    Operand terms[host::kMaxDotTerms];
    for (uint32_t t = 0; t < count; ++t) terms[t] = Read(at[t]);
    const CellFactor* factors = dot.factors.data();
    const CellSum start(dot.start);
    const CubicResult to = WriteCubic(at + count);
    for (uint64_t i = 0, rows = block_rows_; i < rows; i += kLanes) {
      CellSum sum = start;
      for (uint32_t t = 0; t < count; ++t) sum.Add<uint64_t>(factors[t], terms[t][i].words());
      to.Store(sum.Reduce(), i);
    }
  }

  const Evaluate& operation_;
  const BlockProgram& program_;
  const uint64_t block_rows_;
  std::vector<Slot> slots_;
  uint64_t row_ = 0;
};

absl::Status Interpret(const Evaluate& operation, MemoryPool& pool) {
  const BlockProgram program = host::Lower(*operation.program, operation.parameters);
  const uint64_t rows = operation.rows.value();
  const uint64_t fitting = kRegisterFileBytes / sizeof(uint64_t) / (program.registers + 1);
  const uint64_t block_rows = std::max(
      kLanes, std::min(rows, std::clamp(std::bit_floor(fitting), kMinBlockRows, kMaxBlockRows)));

  const uint64_t task_rows = ChooseGrainSize(rows, kMaxBlockRows, kMaxTaskRows);
  const uint64_t tasks = CeilDiv(rows, task_rows);
  const uint64_t workers = GetWorkerCount(tasks);
  const uint64_t words =
      RoundUpTo(Interpreter::ScratchWords(program, block_rows), kLineBytes / sizeof(uint64_t));
  ASSIGN_OR_RETURN(const Buffer scratch, pool.Allocate(workers * words * sizeof(uint64_t)));
  std::vector<Interpreter> interpreters;
  interpreters.reserve(workers);
  for (uint64_t worker = 0; worker < workers; ++worker) {
    interpreters.emplace_back(operation, program, block_rows,
                              static_cast<uint64_t*>(scratch.get()) + worker * words);
  }
  ParallelTasks(tasks, [&](uint64_t worker, uint64_t task) {
    interpreters[worker].Run(task * task_rows, std::min(rows, (task + 1) * task_rows));
  });
  return absl::OkStatus();
}

}  // namespace
}  // namespace spillway::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace spillway {

HWY_EXPORT(Interpret);

absl::Status host::Run(const Evaluate& operation, MemoryPool& pool) {
  return HWY_DYNAMIC_DISPATCH(Interpret)(operation, pool);
}

}  // namespace spillway
#endif
