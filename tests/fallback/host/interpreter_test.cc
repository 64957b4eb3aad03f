#include <gtest/gtest.h>

#include <cstdint>
#include <memory>
#include <vector>

#include "stark/strategy/program.h"
#include "tests/fallback/host/host_test.h"
#include "tests/support/random_program.h"

namespace spillway {
namespace {

using enum Opcode;
using enum ValueKind;

class InterpreterTest : public HostTest {
 protected:
  void ExpectRuns(const Evaluate& operation) {
    test::ExpectMatchesRowByRow(operation, values_, [this](const Evaluate& run) { Submit(run); });
  }

  void ExpectRandomProgramRuns(int log_rows, int steps) {
    ExpectRuns(test::RandomEvaluate(values_, PowerOfTwo::FromLog(log_rows), steps));
  }
};
SPILLWAY_TEST_ON_EACH_TARGET(InterpreterTest);

TEST_P(InterpreterTest, RunsRandomProgramsAtEveryHeight) {
  for (int log_rows = 0; log_rows <= 13; ++log_rows) {
    for (const int steps : {0, 5, 20, 100}) ExpectRandomProgramRuns(log_rows, steps);
  }
}

TEST_P(InterpreterTest, RunsLongRandomPrograms) {
  for (int i = 0; i < 40; ++i) ExpectRandomProgramRuns(i % 8, 1000);
}

// The rows of a block share one batch inversion, so a zero must not affect the other rows.
TEST_P(InterpreterTest, BatchInversionHandlesZero) {
  const auto rows = PowerOfTwo::FromLog(9);
  uint64_t* const column = values_.Matrix(1, rows.value())[0];
  for (const uint64_t row : {0, 77, 511}) column[row] = 0;
  const Program program = {
      {{kLoad, kBase}, {kInverse, kBase, 0}, {kStore, kBase, 1}}, {false}, 0, 1};
  ExpectRuns({std::make_shared<Program>(program), rows, {{{column}, rows}}});
}

}  // namespace
}  // namespace spillway
