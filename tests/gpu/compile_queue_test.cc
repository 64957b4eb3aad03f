// Compiling in the background, which needs no GPU.
#include "gpu/jit/compile_queue.h"

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <thread>

#include "tests/support/random_program.h"
#include "tests/support/status_matchers.h"
#include "tests/support/temporary_directory.h"

namespace spillway::gpu {
namespace {

constexpr int kCapability = 90;

class CompileQueueTest : public testing::Test {
 protected:
  // NOLINTBEGIN(concurrency-mt-unsafe): no worker is running
  void SetUp() override { setenv("XDG_CACHE_HOME", directory_.path().c_str(), /*replace=*/1); }
  void TearDown() override { unsetenv("XDG_CACHE_HOME"); }
  // NOLINTEND(concurrency-mt-unsafe)

  Program Draw(uint64_t cost) {
    Program program = *test::RandomEvaluate(values_, PowerOfTwo(), 10).program;
    program.cost = cost;
    return program;
  }

  static void Await(const Compilation& compilation) {
    while (!compilation.is_done()) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }

  CompileQueue& queue_ = CompileQueue::GetInstance();
  test::TemporaryDirectory directory_;
  TestValues values_;
};

TEST_F(CompileQueueTest, CompilesAndCachesRequestedSmallPrograms) {
  const Program program = Draw(kProgramCost);
  const auto brief = queue_.Find(program, kCapability);
  const auto slow = queue_.Find(Draw(10 * kProgramCost), kCapability);
  const auto unrequested = queue_.Find(Draw(1), kCapability);
  EXPECT_EQ(queue_.Find(program, kCapability), brief);
  EXPECT_FALSE(brief->is_done());

  queue_.RequestCompilation(slow, 2);
  queue_.RequestCompilation(brief, 1);
  Await(*brief);
  EXPECT_OK(brief->image().status());
  EXPECT_TRUE(Compilation(program, kCapability).is_done());
  EXPECT_FALSE(slow->is_done());

  EXPECT_OK(queue_.Finish());
  EXPECT_TRUE(slow->is_done());
  EXPECT_FALSE(unrequested->is_done());
}

TEST_F(CompileQueueTest, FinishReportsAFailure) {
  Program program = Draw(1);
  program.instructions.push_back({Opcode::kReduce, ValueKind::kCubic, 0});  // invalid: not a sum
  const auto compilation = queue_.Find(program, kCapability);
  queue_.RequestCompilation(compilation, 1);
  EXPECT_THAT(queue_.Finish(), test::Fails(absl::StatusCode::kInternal, "NVRTC"));
}

TEST_F(CompileQueueTest, ExitFinishesAKernelThatHasBegun) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const Program program = *test::RandomEvaluate(values_, PowerOfTwo(), 50).program;
  const auto exit_while_compiling = [&] {
    static std::shared_ptr<Compilation>& held =
        *new std::shared_ptr(queue_.Find(program, kCapability));
    static const auto& directory = directory_.path();
    std::atexit([] {  // runs after CompileQueue's atexit handler
      std::filesystem::remove_all(directory);
      std::_Exit(held->is_done() ? 0 : 1);
    });
    queue_.RequestCompilation(held, 1);
    while (held.use_count() == 1) std::this_thread::yield();
    std::exit(2);  // NOLINT(concurrency-mt-unsafe)
  };
  EXPECT_EXIT(exit_while_compiling(), testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace spillway::gpu
