// Every operation writes the same bytes on the GPU as on the host, and modifies no other memory.
#include <algorithm>
#include <cstring>

#include "fallback/host/host_strategy.h"
#include "gpu/gpu_strategy.h"
#include "stark/hash/hash.h"
#include "tests/field/test_values.h"
#include "tests/gpu/gpu_test.h"
#include "tests/support/random_lookups.h"
#include "tests/support/random_program.h"
#include "tests/support/status_matchers.h"

namespace spillway::test {
namespace {

constexpr std::array kHashes = {Hash::kBlake3, Hash::kKeccak256};

// A bump allocator of columns over one strategy's copy of the random test memory.
class Memory {
 public:
  explicit Memory(void* words) : next_(static_cast<uint64_t*>(words)) {}

  WordColumns Matrix(uint64_t columns, uint64_t rows) {
    return {std::exchange(next_, next_ + columns * rows), rows};
  }
  uint64_t* Words(uint64_t count) { return Matrix(1, count).data; }
  std::vector<const uint64_t*> WordList(uint64_t columns, uint64_t rows) {
    std::vector<const uint64_t*> list(columns);
    std::ranges::generate(list, [&] { return Words(rows); });
    return list;
  }
  // The columns cycle through the four cell types.
  std::vector<Column> MixedColumns(uint64_t count, uint64_t rows) {
    std::vector<Column> columns(count);
    for (uint64_t c = 0; c < count; ++c) columns[c] = {Words(rows), CellType(8 >> c % 4)};
    return columns;
  }

 private:
  uint64_t* next_;
};

class OperationTest : public GpuTest {
 protected:
  void SetUp() override {
    GpuTest::SetUp();
    if (IsSkipped() || HasFatalFailure()) return;
    ASSERT_OK_AND_ASSIGN(gpu_, MakeGpuStrategy(0, {}));
  }

  // `make` allocates at most `words` words. The first `scratch` words are not compared.
  void Compare(uint64_t words, const std::function<Operation(Memory&)>& make,
               uint64_t scratch = 0) {
    CompareFrom(values_.Canonical(words + 64), make, scratch);
  }

  void CompareFrom(std::vector<uint64_t> expected, const std::function<Operation(Memory&)>& make,
                   uint64_t scratch = 0) {
    std::vector<uint64_t> actual(expected.size());
    const uint64_t bytes = expected.size() * sizeof(uint64_t);
    ASSERT_OK_AND_ASSIGN(const Buffer buffer, gpu_->Allocate(bytes));
    Memory there(buffer.get());
    ASSERT_OK(gpu_->Submit(Upload{{{buffer.get(), expected.data(), bytes}}}));
    ASSERT_OK(gpu_->Submit(make(there)));
    ASSERT_OK(gpu_->Submit(Download{{{actual.data(), buffer.get(), bytes}}}));
    ASSERT_OK(gpu_->Finish());
    Memory here(expected.data());
    ASSERT_OK(host_->Submit(make(here)));
    std::copy_n(expected.begin(), scratch, actual.begin());
    EXPECT_EQ(std::ranges::mismatch(actual, expected).in1 - actual.begin(), std::ssize(actual));
  }

  void CompareExtend(int log_rows, uint64_t width, uint64_t cosets) {
    SCOPED_TRACE(log_rows);
    const PowerOfTwo rows = PowerOfTwo::FromLog(log_rows);
    std::vector<Fp> shifts(cosets);
    std::ranges::generate(shifts, [&] { return values_.Generic(); });
    Compare(rows.value() * width * (1 + cosets), [&](Memory& memory) {
      return Extend{rows, memory.MixedColumns(width, rows.value()), shifts,
                    memory.Matrix(width * cosets, rows.value())};
    });
  }

  std::unique_ptr<Strategy> gpu_;
  std::unique_ptr<Strategy> host_ = MakeHostStrategy(UINT64_MAX);
  TestValues values_;
};

TEST_F(OperationTest, ExtendAtEverySize) {
  for (int log = 0; log <= 18; ++log) CompareExtend(log, log < 8 ? 70 : 5, 1 + log % 8);
}

TEST_F(OperationTest, LargeExtendAtEverySize) {
  for (int log = 19; log <= 25; ++log) CompareExtend(log, log < 23 ? 4 : 1, 2);
}

TEST_F(OperationTest, ExtendRefusesACellThatIsNotBelowP) {
  for (const int log : {3, 12, 15}) {
    const PowerOfTwo rows = PowerOfTwo::FromLog(log);
    ASSERT_OK_AND_ASSIGN(const Buffer buffer, gpu_->Allocate(2 * rows.value() * sizeof(uint64_t)));
    const WordColumns words = {static_cast<uint64_t*>(buffer.get()), rows.value()};
    ASSERT_OK(gpu_->Submit(Clear{words[0], rows.value() * sizeof(uint64_t)}));
    ASSERT_OK(gpu_->Submit(Upload{{{words[0] + 5, &kModulus, sizeof(kModulus)}}}));
    ASSERT_OK(gpu_->Submit(Extend{rows, {{words[0]}}, {Fp(7)}, words.FromColumn(1)}));
    EXPECT_THAT(gpu_->Finish(), IsInvalidArgument("not below"));
    EXPECT_OK(gpu_->Finish());
  }
}

TEST_F(OperationTest, HashRowsInOnePartAndInMany) {
  constexpr uint64_t kRows = 300;
  for (const Hash hash : kHashes) {
    const uint32_t block = GetBlockWordCount(hash);
    for (const MessagePart part : std::vector<MessagePart>{{0, 1, 1},
                                                           {0, block, block},
                                                           {0, 128, 128},
                                                           {0, 2 * block, 700},
                                                           {block, 20 * block, 700},
                                                           {20 * block, 700, 700}}) {
      const uint32_t state = GetStateWordCount(hash, part.total);
      const auto make = [&](Memory& memory) {
        const WordColumns saved = memory.Matrix(state, kRows);
        return HashRows{hash, kRows, memory.WordList(part.end - part.begin, kRows),
                        part, saved, memory.Matrix(kDigestWords, kRows)};
      };
      Compare(kRows * (part.total + state + kDigestWords), make,
              part.end == part.total ? kRows * state : 0);
    }
  }
}

TEST_F(OperationTest, CountLookups) {
  constexpr uint32_t kLookups = 3;
  for (const uint64_t rows : {1, 100, 5000, 300001}) {
    std::vector<uint64_t> words(
        2 * kLookups * rows + 2 * kLookupSlots.value() + kLookupTableRows + 64,
        LookupIndex::kAbsent);
    const WordColumns pairs = {words.data(), rows};
    GenerateLookups(values_, kLookups, rows, pairs);
    IndexMultiplesOfThree(pairs[2 * kLookups]);
    CompareFrom(std::move(words), [&](Memory& memory) {
      return CountLookups{rows,
                          kLookups,
                          memory.Matrix(2 * kLookups, rows),
                          {memory.Words(2 * kLookupSlots.value()), kLookupSlots},
                          memory.Words(kLookupTableRows)};
    });
  }
}

TEST_F(OperationTest, HashLevels) {
  for (const Hash hash : kHashes) {
    for (const auto& [from, to] : {std::pair{1, 0}, {7, 3}, {11, 0}, {16, 15}, {19, 2}}) {
      const uint64_t rows = uint64_t{2} << from;
      const HashLevels levels = {hash, PowerOfTwo::FromLog(from), PowerOfTwo::FromLog(to)};
      Compare(2 * kDigestWords * rows, [&](Memory& memory) {
        HashLevels placed = levels;
        placed.trees = {memory.Matrix(kDigestWords, rows), memory.Matrix(kDigestWords, rows)};
        return placed;
      });
    }
  }
}

TEST_F(OperationTest, GrindFindsTheSmallestNonce) {
  for (const Hash hash : kHashes) {
    for (const int bits : {0, 1, 9, 18}) {
      Compare(1, [&](Memory& memory) { return Grind{hash, {1, 2, 3, 4}, bits, memory.Words(1)}; });
    }
  }
}

TEST_F(OperationTest, SumsOverRowsAndColumns) {
  for (const uint64_t rows : {1, 2, 256, 4096, 1 << 17}) {
    Compare(3 * rows + 3, [&](Memory& memory) {
      return RunningSum{PowerOfTwo::AtLeast(rows), memory.Matrix(3, rows), memory.Words(3)};
    });
    for (const uint64_t width : {1, 9, 70}) {
      Compare((width + 6) * (rows + 6), [&](Memory& memory) {
        std::vector weights = {memory.Matrix(3, rows), memory.Matrix(3, rows)};
        weights.resize(1 + width % 2);
        return InnerProducts{rows, memory.MixedColumns(width, rows), weights,
                             memory.Words(6 * width)};
      });
      std::vector<Fp3> coefficients(width);
      std::ranges::generate(coefficients, [&] { return values_.Extension(); });
      Compare((width + 3) * rows, [&](Memory& memory) {
        return Combine{rows, memory.MixedColumns(width, rows), coefficients,
                       memory.Matrix(3, rows)};
      });
    }
  }
}

TEST_F(OperationTest, PowersOfZeroToo) {
  for (const Fp ratio : {Fp(), values_.Generic()}) {
    for (const uint64_t rows : {1, 300, 1000001}) {
      Compare(rows, [&](Memory& memory) { return Powers{rows, Fp(5), ratio, memory.Words(rows)}; });
    }
  }
}

TEST_F(OperationTest, FoldAtEveryArity) {
  constexpr uint64_t kItems = 700;
  for (int log = 1; log <= kMaxFoldLog; ++log) {
    const Folding folding(PowerOfTwo::FromLog(log), values_.Extension());
    Compare(3 * kItems * 18, [&](Memory& memory) {
      return Fold{kItems,
                  folding,
                  Fp(5),
                  Fp(11),
                  memory.Matrix(3, kItems << log),
                  log % 2 == 0 ? memory.Matrix(3, kItems) : WordColumns(),
                  memory.Matrix(3, kItems)};
    });
  }
}

// The longest program's register file is too large for shared memory.
TEST_F(OperationTest, EvaluateInterpretedAndThenCompiled) {
  for (const auto& [log_rows, steps] : {std::pair{0, 5}, {5, 30}, {13, 30}, {15, 1000}}) {
    const Evaluate drawn = RandomEvaluate(values_, PowerOfTwo::FromLog(log_rows), steps);
    const auto program = std::make_shared<Program>(*drawn.program);
    program->cost = 10 * kProgramCost;  // so that only FinishGpuKernels compiles it
    const uint64_t rows = drawn.rows.value();
    const auto make = [&](Memory& memory) {
      Evaluate evaluate = drawn;
      evaluate.program = program;
      for (ProgramInput& input : evaluate.inputs) input.column.data = memory.Words(rows);
      evaluate.outputs.resize(program->output_count);
      for (uint64_t*& output : evaluate.outputs) output = memory.Words(rows);
      return evaluate;
    };
    const uint64_t words = rows * (drawn.inputs.size() + program->output_count);
    Compare(words, make);
    if (steps == 1000) continue;
    ASSERT_OK(FinishGpuKernels());
    Compare(words, make);
  }
}

TEST_F(OperationTest, PackAndGather) {
  constexpr uint64_t kRows = 1000;
  constexpr uint64_t kWidth = 45;
  Compare(2 * kRows * kWidth, [&](Memory& memory) {
    const uint64_t* const row_major = memory.Words(kRows * kWidth);
    Pack pack;
    for (uint64_t c = 0; c < kWidth; ++c) {
      pack.from.push_back({row_major + c, CellType(8 >> c % 4), kRows, kWidth});
      pack.to.push_back(memory.Words(kRows));
    }
    return pack;
  });
  Compare(2 * kRows * kWidth, [&](Memory& memory) {
    return Gather{memory.WordList(kWidth, kRows), {999, 0, 7, 7}, memory.Words(200), 50};
  });
}

// The last column of one Extend starts more than 2^32 cells into its output.
TEST_F(OperationTest, LargeOffsetsDoNotWrap) {
  constexpr PowerOfTwo kRows = PowerOfTwo::FromLog(22);
  constexpr uint64_t kWidth = 514;
  constexpr uint64_t kBytes = kRows.value() * sizeof(uint64_t);
  const absl::StatusOr<Buffer> buffer = gpu_->Allocate((2 * kWidth + 1) * kBytes);
  if (!buffer.ok()) GTEST_SKIP() << buffer.status().message();
  const WordColumns words = {static_cast<uint64_t*>(buffer->get()), kRows.value()};
  const std::vector<uint64_t> column = values_.Canonical(kRows.value());
  const std::vector shifts = {Fp(7), Fp(11)};
  std::vector<uint64_t> expected(2 * kRows.value());
  std::vector<uint64_t> actual(expected.size());
  ASSERT_OK(
      host_->Submit(Extend{kRows, {{column.data()}}, shifts, {expected.data(), kRows.value()}}));
  ASSERT_OK(gpu_->Submit(Upload{{{words[2 * kWidth], column.data(), kBytes}}}));
  ASSERT_OK(
      gpu_->Submit(Extend{kRows, std::vector(kWidth, Column{words[2 * kWidth]}), shifts, words}));
  ASSERT_OK(gpu_->Submit(Download{{{actual.data(), words[2 * kWidth - 2], 2 * kBytes}}}));
  EXPECT_TRUE(actual == expected);
}

}  // namespace
}  // namespace spillway::test
