// Generated constraint kernels compile. NVRTC needs no GPU.
#include "gpu/jit/nvrtc.h"

#include <gtest/gtest.h>

#include "gpu/jit/program_source.h"
#include "stark/prover/proving_data.h"
#include "tests/support/random_problem.h"
#include "tests/support/status_matchers.h"

namespace spillway::test {
namespace {

void ExpectCompiles(const Problem& problem, int capability) {
  ASSERT_OK_AND_ASSIGN(const ProvingKey key, problem.Key());
  for (const auto& program : key.data().AllPrograms()) {
    ASSERT_OK_AND_ASSIGN(
        const std::string image,
        gpu::CompileKernel(gpu::GenerateKernelSource(*program), capability, gpu::DiskCache("")));
    EXPECT_THAT(image, testing::HasSubstr(gpu::kProgramKernelName));
  }
}

TEST(NvrtcTest, CompilesEveryKindOfProgram) {
  ExpectCompiles(Payments(), 90);
  ExpectCompiles(RandomProblem(1), 80);
}

TEST(KernelSourceTest, DoesNotDependOnNames) {
  const auto generate_source = [](const std::string& name) {
    Problem problem;
    const Bus bus = problem.air.AddBus(name, 1);
    Table& table = problem.air.AddTable(name);
    const Expr column = table.Column(name);
    table.OnEveryRow(name, {column * column - problem.air.Public(name)});
    table.Send(bus, {column});
    table.Receive(bus, {column * column});
    std::string source;
    const ProvingKey key = problem.Key().value();
    for (const auto& program : key.data().AllPrograms())
      source += gpu::GenerateKernelSource(*program);
    return source;
  };
  EXPECT_THAT(generate_source("plain"), testing::HasSubstr(gpu::kProgramKernelName));
  EXPECT_EQ(generate_source("*/\"\n#error $0 %s\\"), generate_source("plain"));
}

TEST(NvrtcTest, GivesPtxForAGpuNewerThanItself) { ExpectCompiles(Payments(), 990); }

TEST(NvrtcTest, ReportsSourceThatDoesNotCompile) {
  EXPECT_THAT(gpu::CompileKernel("nonsense", 90, gpu::DiskCache("")).status(),
              Fails(absl::StatusCode::kInternal, "NVRTC"));
}

}  // namespace
}  // namespace spillway::test
