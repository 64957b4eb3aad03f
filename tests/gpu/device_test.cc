// Contexts, errors, streams and allocation on a real GPU.
#include <cuda_runtime_api.h>

#include <algorithm>
#include <memory>
#include <vector>

#include "fallback/recovery/resources.h"
#include "gpu/gpu_strategy.h"
#include "gpu/runtime/cuda_handles.h"
#include "gpu/runtime/driver_contexts.h"
#include "tests/gpu/bad_kernels.h"
#include "tests/gpu/gpu_test.h"
#include "tests/support/child_process.h"
#include "tests/support/drills.h"
#include "tests/support/status_matchers.h"

namespace spillway::test {
namespace {

class GpuDeviceTest : public GpuTest {
 protected:
  GpuDeviceTest() { GTEST_FLAG_SET(death_test_style, "threadsafe"); }

  const Relay problem_{1 << 10};
  const Drills drills_{problem_};
};
using GpuDeviceDeathTest = GpuDeviceTest;

TEST_F(GpuDeviceDeathTest, OnlyAProverLeavesAContextAndOnlyOnItsGpus) {
  const auto run_child = [&] {
    ASSERT_OK_AND_ASSIGN(const std::vector<DeviceInfo> devices, ListDevices());
    for (const DeviceInfo& device : devices) {
      EXPECT_OK(device.status);
      EXPECT_GT(device.usable_bytes, 0);
      EXPECT_FALSE(gpu::HasPrimaryContext(device.index).value());
    }
    const int last_index = devices.back().index;
    const Prover prover({.strategy = StrategyChoice::kGpu, .gpus = {last_index}});
    EXPECT_OK(ListDevices().value().back().status);
    EXPECT_OK(drills_.Prove(prover));
    for (const DeviceInfo& device : devices) {
      EXPECT_EQ(gpu::HasPrimaryContext(device.index).value(), device.index == last_index);
    }
  };
  EXPECT_EXIT(RunAndExit(run_child), testing::ExitedWithCode(0), "");
}

TEST_F(GpuDeviceDeathTest, LargeProbeDecidesWhetherAnErrorIsSticky) {
  const auto expect_code = [](absl::StatusCode code) {
    for (const cudaError_t error :
         {cudaErrorContained, cudaErrorMpsClientTerminated, cudaErrorExternalDevice,
          cudaErrorTensorMemoryLeak, cudaErrorDevicesUnavailable}) {
      EXPECT_EQ(gpu::Check(error, "testing").code(), code) << cudaGetErrorName(error);
    }
  };
  const auto run_child = [&] {
    ASSERT_OK(gpu::SelectDevice(0));
    expect_code(absl::StatusCode::kInternal);
    ASSERT_EQ(LaunchTrap(nullptr), cudaSuccess);
    ASSERT_NE(cudaDeviceSynchronize(), cudaSuccess);
    expect_code(absl::StatusCode::kUnavailable);
    EXPECT_EQ(MakeQuietProver({.gpus = {0}}).health().state, HealthState::kNeedsRestart);
  };
  EXPECT_EXIT(RunAndExit(run_child), testing::ExitedWithCode(0), "");
}

// A temporary context holds all of the memory, as another process would, so that the prover cannot
// create its own context.
TEST_F(GpuDeviceDeathTest, LargeFullGpuIsQuarantinedAndLaterUsed) {
  const auto run_child = [&] {
    ASSERT_OK_AND_ASSIGN(std::shared_ptr<void> other_context, gpu::CreateTemporaryContext(0));
    for (uint64_t bytes = uint64_t{1} << 36; bytes >= 1 << 20; bytes /= 2) {
      for (void* data = nullptr; cudaMalloc(&data, bytes) == cudaSuccess;) {
      }
    }
    const Prover prover = MakeQuietProver({.gpus = {0}});
    EXPECT_EQ(prover.health().state, HealthState::kQuarantined);
    EXPECT_THAT(prover.health().detail, testing::HasSubstr("out of memory"));
    EXPECT_OK(drills_.Prove(prover));
    other_context.reset();
    while (prover.counters().device_steps == 0) ASSERT_OK(drills_.Prove(prover));
    EXPECT_EQ(prover.health().state, HealthState::kHealthy);
  };
  EXPECT_EXIT(RunAndExit(run_child), testing::ExitedWithCode(0), "");
}

TEST_F(GpuDeviceTest, WaitsForWritesOnTheDefaultStreams) {
  const Prover prover = MakeQuietProver({.strategy = StrategyChoice::kGpu, .gpus = {0}});
  ASSERT_OK(prover.Setup(problem_.air, problem_.parameters));
  const uint64_t bytes = problem_.sent.size_bytes();
  uint64_t* source = nullptr;
  ASSERT_EQ(cudaMalloc(reinterpret_cast<void**>(&source), 2 * bytes), cudaSuccess);
  ASSERT_EQ(cudaMemcpy(source, problem_.sent.data(), bytes, cudaMemcpyDefault), cudaSuccess);
  const std::span cells(source + problem_.sent.size(), problem_.sent.size());
  const Shard traces = {Trace::OnDevice(Trace().AddColumnMajor(cells, Relay::kWidth)),
                        problem_.shards[0][1]};
  // Loading a kernel synchronizes the device, which would hide a missing wait.
  ASSERT_OK(drills_.Prove(prover));
  for (cudaStream_t stream : {cudaStreamLegacy, cudaStreamPerThread, cudaStreamLegacy}) {
    ASSERT_EQ(cudaMemset(cells.data(), 0xFF, bytes), cudaSuccess);
    ASSERT_EQ(cudaDeviceSynchronize(), cudaSuccess);
    ASSERT_EQ(LaunchSleep(stream, 300), cudaSuccess);
    ASSERT_EQ(cudaMemcpyAsync(cells.data(), source, bytes, cudaMemcpyDefault, stream), cudaSuccess);
    const absl::StatusOr<Proof> proof = prover.Prove(drills_.key(), traces, {});
    EXPECT_OK(proof);
    EXPECT_TRUE(proof.value_or(Proof()) == drills_.expected());
  }
  EXPECT_EQ(cudaFree(source), cudaSuccess);
}

TEST_F(GpuDeviceTest, ProvesWithoutAMemoryPool) {
  const Relay large(1 << 16);
  const Drills drills(large);
  for (const uint64_t limit : {UINT64_MAX, uint64_t{32} << 20}) {
    const auto open_without_pool = [limit](std::unique_ptr<Strategy> /*replaced*/) {
      return MakeGpuStrategy(0, {.memory_limit = limit, .uses_memory_pool = false});
    };
    const Prover prover(std::make_unique<Resources>(
        ProverOptions{.gpus = {0}, .log = [](std::string_view) {}}, open_without_pool));
    Report report;
    EXPECT_OK(drills.Prove(prover, {.report = &report}));
    EXPECT_EQ(report.steps.front().strategy, "gpu");
    EXPECT_EQ(report.recoveries.empty(), limit == UINT64_MAX);
    EXPECT_FALSE(std::ranges::contains(report.recoveries, Site::kSelfCheck, &Recovery::site));
    prover.ReleaseIdleMemory();
    EXPECT_EQ(prover.counters().device_bytes, 0);
  }
}

}  // namespace
}  // namespace spillway::test
