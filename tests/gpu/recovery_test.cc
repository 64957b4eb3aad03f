// Recovery on a real GPU, from injected faults and from real ones.
#include <cuda_runtime_api.h>
#include <dlfcn.h>

#include <atomic>
#include <cstdlib>
#include <functional>
#include <memory>
#include <vector>

#include "tests/gpu/bad_kernels.h"
#include "tests/gpu/gpu_test.h"
#include "tests/support/drills.h"
#include "tests/support/status_matchers.h"

namespace spillway::test {
namespace {

using std::chrono::milliseconds;

class GpuRecoveryTest : public GpuTest {
 protected:
  // Large enough that every rung is reached by some budget that is a multiple of 32 MiB.
  static const Drills& Large() {
    static const Relay kProblem(1 << 18);
    static const Drills kDrills(kProblem);
    return kDrills;
  }

  const Relay problem_{1 << 10};
  const Drills drills_{problem_};
};

class GpuMatrixTest : public GpuRecoveryTest, public testing::WithParamInterface<Rung> {};

TEST_P(GpuMatrixTest, LargeMatrix) {
  const Drills& drills = GetParam() == Rung::kResident ? drills_ : Large();
  ASSERT_OK_AND_ASSIGN(ProverOptions options, drills.FindOptionsForRung({}, GetParam()));
  for (const FaultKind kind : kFaultKinds) {
    options.watchdog = milliseconds(kind == FaultKind::kStall ? 250 : 10000);
    EXPECT_OK(drills.Matrix(options, kind));
  }
}

INSTANTIATE_TEST_SUITE_P(FromEachRung, GpuMatrixTest,
                         testing::Values(Rung::kResident, Rung::kEvict, Rung::kSpill, Rung::kHost),
                         [](const auto& rung) { return GetRungName(rung.param); });

TEST_F(GpuRecoveryTest, SurvivesAFailedAllocation) {
  EXPECT_OK(drills_.CheckEveryAllocation({}, FaultKind::kOom, 7));
}

TEST_F(GpuRecoveryTest, LargeSweepOfBudgets) { EXPECT_OK(Large().CheckBudgets({}, 16)); }

TEST_F(GpuRecoveryTest, LargeNumberOfProvesUnderATightBudget) {
  ASSERT_OK_AND_ASSIGN(const ProverOptions options, Large().FindOptionsForRung({}, Rung::kSpill));
  EXPECT_OK(Large().ProveConcurrently(MakeQuietProver(options), 64));
}

TEST_F(GpuRecoveryTest, PinsNoMoreThanAllowed) {
  for (const uint64_t limit : {0, 1 << 20, 5 << 20}) {
    const Prover prover =
        MakeQuietProver({.strategy = StrategyChoice::kGpu, .pinned_limit = limit});
    EXPECT_OK(Large().Prove(prover));
    EXPECT_EQ(prover.counters().pinned_bytes, limit < (4 << 20) ? 0 : 4 << 20);
    prover.ReleaseIdleMemory();
    EXPECT_EQ(prover.counters().device_bytes, 0);
  }
}

TEST_F(GpuRecoveryTest, UsesTheCallersStreamAllocatorAndMemory) {
  cudaStream_t caller_stream = nullptr;
  ASSERT_EQ(cudaStreamCreate(&caller_stream), cudaSuccess);
  std::atomic<int64_t> held = 0;
  const DeviceAllocator allocator = {[&](uint64_t bytes, void* stream) {
                                       void* data = nullptr;
                                       EXPECT_EQ(stream, caller_stream);
                                       EXPECT_EQ(cudaMallocAsync(&data, bytes, caller_stream),
                                                 cudaSuccess);
                                       held += bytes;
                                       return data;
                                     },
                                     [&](void* data, uint64_t bytes, void* /*stream*/) {
                                       EXPECT_EQ(cudaFreeAsync(data, caller_stream), cudaSuccess);
                                       held -= bytes;
                                     }};
  const uint64_t bytes = problem_.sent.size_bytes();
  const std::span cells(static_cast<uint64_t*>(allocator.allocate(bytes, caller_stream)),
                        problem_.sent.size());
  ASSERT_EQ(
      cudaMemcpyAsync(cells.data(), problem_.sent.data(), bytes, cudaMemcpyDefault, caller_stream),
      cudaSuccess);
  const Shard traces = {Trace::OnDevice(Trace().AddColumnMajor(cells, Relay::kWidth)),
                        problem_.shards[0][1]};
  Report report;
  ASSERT_OK_AND_ASSIGN(const Proof proof,
                       MakeQuietProver({.cuda_stream = caller_stream,
                                        .device_allocator = allocator,
                                        .faults = {{.site = Site::kDeep, .sticky = true}}})
                           .Prove(drills_.key(), traces, {}, {.report = &report}));
  EXPECT_TRUE(proof == drills_.expected());
  EXPECT_GT(report.peak_device_bytes, 0);
  allocator.free(cells.data(), bytes, caller_stream);
  EXPECT_EQ(held, 0);
  EXPECT_EQ(cudaStreamDestroy(caller_stream), cudaSuccess);
}

TEST_F(GpuRecoveryTest, LargeFullDeviceFallsBackToHost) {
  const Prover prover = MakeQuietProver({});
  std::vector<void*> taken;
  for (uint64_t bytes = uint64_t{1} << 36; bytes >= 1 << 20; bytes /= 2) {
    for (void* data = nullptr; cudaMalloc(&data, bytes) == cudaSuccess;) taken.push_back(data);
  }
  cudaGetLastError();
  Report report;
  EXPECT_OK(drills_.Prove(prover, {.report = &report}));
  EXPECT_EQ(FindLowestRung(report), Rung::kHost);
  for (void* const data : taken) EXPECT_EQ(cudaFree(data), cudaSuccess);
  EXPECT_OK(drills_.Prove(prover, {.report = &report}));
  EXPECT_EQ(report.steps.back().strategy, "gpu");
}

// Lets a program fork workers after a host prove, and then initialize CUDA in each worker.
TEST(DriverDeathTest, IsNotLoadedUntilAGpuIsAskedFor) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto loads_driver = [] {
    Payments().Prove({.strategy = StrategyChoice::kHost}).value();
    return dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD) != nullptr;
  };
  EXPECT_EXIT(std::exit(loads_driver() ? 1 : 0), testing::ExitedWithCode(0), "");
}

// Each test runs in a child process, because it may leave the CUDA context unusable.
class GpuDeathTest : public GpuRecoveryTest {
 protected:
  // Proves with a row generator that calls `launch`, then without it. Exits with 0 on success.
  void ProveAndExit(const std::function<int(void*)>& launch, HealthState health) const {
    const auto copy = [](const uint64_t* cells, uint64_t row, RowWriter out) {
      for (uint32_t c = 0; c < Relay::kWidth; ++c) out.Set(c, cells[(c << 10) + row]);
    };
    RowGenerator generator = MakeRowGenerator(copy, std::span<const uint64_t>(problem_.sent),
                                              std::vector(Relay::kWidth, CellType::kU64));
    generator.on_device = [launch](const RowBatch&, void* stream) { return launch(stream); };
    const Shard traces = {Trace::Generated(1 << 10, generator), problem_.shards[0][1]};
    bool well = true;
    {
      const Prover prover(
          {.watchdog = milliseconds(health == HealthState::kNeedsReset ? 300 : 10000)});
      well = prover.Prove(drills_.key(), traces, {}).value_or(Proof()) == drills_.expected() &&
             prover.health().state == health && drills_.Prove(prover).ok();
    }
    std::exit(well ? 0 : 1);
  }
};

TEST_F(GpuDeathTest, LargeTrappedKernel) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(ProveAndExit(LaunchTrap, HealthState::kNeedsRestart), testing::ExitedWithCode(0),
              "r1.main: CUDA failed.*continued on the host");
}

TEST_F(GpuDeathTest, LargeSlowKernel) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto sleep = [](void* stream) { return LaunchSleep(stream, 6000); };
  EXPECT_EXIT(ProveAndExit(sleep, HealthState::kNeedsReset), testing::ExitedWithCode(0),
              "flight record");
}

}  // namespace
}  // namespace spillway::test
