// The GPU's interpreter, run on the host.
#include "gpu/jit/bytecode.h"

#include <gtest/gtest.h>

#include "tests/support/random_program.h"

namespace spillway::gpu {
namespace {

void Interpret(const Evaluate& evaluate) {
  const Bytecode code = Assemble(*evaluate.program);
  const Script script(code, evaluate);
  std::vector<Fp> files(2 * code.file_words);
  for (uint32_t row = 0; row < evaluate.rows.value(); ++row) {
    RowInterpreter<2>(script.At(script.bytes().data()), &files[row % 2], row).Run();
  }
}

TEST(BytecodeTest, RunsRandomPrograms) {
  TestValues values;
  for (int i = 0; i < 200; ++i) {
    const int steps = std::array{0, 5, 20, 100, 1000}[i % 5];
    test::ExpectMatchesRowByRow(test::RandomEvaluate(values, PowerOfTwo::FromLog(i % 4), steps),
                                values, Interpret);
  }
}

// The program sums 1,000 cells twice, so each cell's two reads are far apart.
TEST(BytecodeTest, LoadsACellAgainRatherThanHoldItForLong) {
  constexpr uint32_t kCells = 1000;
  Program program;
  for (uint32_t i = 0; i < kCells; ++i) {
    program.instructions.push_back({Opcode::kLoad, ValueKind::kBase, 0, 0, i});
  }
  for (uint32_t i = 0; i < 2 * kCells; ++i) {
    program.instructions.push_back({Opcode::kAdd, ValueKind::kBase, kCells + i - 1, i % kCells});
  }
  EXPECT_LE(Assemble(program).file_words, 3);
}

}  // namespace
}  // namespace spillway::gpu
