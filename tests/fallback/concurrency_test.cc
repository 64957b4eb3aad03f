// Concurrent proves on one prover. CI also runs these tests under ThreadSanitizer, which does not
// see oneTBB's synchronization, so each prove uses one thread.
#include <atomic>
#include <memory>
#include <stop_token>
#include <string>
#include <thread>

#include "fallback/recovery/resources.h"
#include "fallback/scheduling/weighted_semaphore.h"
#include "tests/fallback/recovery_test.h"

namespace spillway::test {
namespace {

using ConcurrencyTest = RecoveryTest;

TEST_F(ConcurrencyTest, SixtyFourProvesFinishUnderATightBudget) {
  ASSERT_OK_AND_ASSIGN(ProverOptions options,
                       drills_.FindOptionsForRung(Simulated(), Rung::kSpill));
  const Prover prover = MakeQuietProver(options);
  EXPECT_OK(drills_.ProveConcurrently(prover, 64));
  EXPECT_EQ(prover.counters().proves_finished, 64);
  EXPECT_EQ(prover.counters().host_steps, 0);

  options.lowest_rung = Rung::kResident;
  EXPECT_FALSE(drills_.ProveConcurrently(MakeQuietProver(options), 64).ok());
}

TEST_F(ConcurrencyTest, ProvesShareDevicesThatFailUnderThem) {
  ProverOptions options = Simulated({"lost@r2.tree#5", "stall@r4.fri#9:midway", "corrupt@r1.aux#7",
                                     "oom@r4.deep#12:sticky", "error@alloc#200"});
  options.gpus = {0, 1};
  const Prover prover = MakeQuietProver(options);
  const std::jthread maintenance_thread([&](const std::stop_token& stop) {
    for (; !stop.stop_requested(); std::this_thread::sleep_for(std::chrono::milliseconds(3))) {
      prover.ReleaseIdleMemory();
      if (prover.health().state == HealthState::kNeedsReset) {
        EXPECT_OK(prover.Reset());
      }
    }
  });
  EXPECT_OK(drills_.ProveConcurrently(prover, 32));
  EXPECT_GE(prover.counters().faults_fired, 5);
}

TEST_F(ConcurrencyTest, ProvesThatAllDescendShareAHostThatIsShort) {
  Report report;
  ASSERT_OK(drills_.Prove({.strategy = StrategyChoice::kHost, .threads = 1}, &report));
  ProverOptions options = Simulated({"error@alloc:sticky"});
  options.host_memory_limit = report.peak_host_bytes;
  EXPECT_OK(drills_.ProveConcurrently(MakeQuietProver(options), 16));
}

// Simulates another process holding all free memory for the next `readings_left` Capacity calls.
class ContendedDevice final : public ForwardingStrategy {
 public:
  ContendedDevice(std::unique_ptr<Strategy> device, std::atomic<int>& readings_left)
      : ForwardingStrategy(std::move(device)), readings_left_(readings_left) {}

  absl::StatusOr<Buffer> Allocate(uint64_t bytes) override {
    if (readings_left_ > 0) return absl::ResourceExhaustedError("another process holds the memory");
    return inner().Allocate(bytes);
  }
  uint64_t Capacity() override { return readings_left_-- > 0 ? 0 : uint64_t{1} << 30; }

 private:
  std::atomic<int>& readings_left_;
};

TEST_F(ConcurrencyTest, WaitsForDeviceMemoryUntilTimeout) {
  std::atomic<int> readings_left = 0;
  ProverOptions options = Simulated();
  options.log = [](std::string_view) {};
  const auto wrap = [&](std::unique_ptr<Strategy> device) {
    return std::make_unique<ContendedDevice>(std::move(device), readings_left);
  };
  const Prover prover(std::make_unique<Resources>(options, wrap));
  for (const auto& [readings, action] :
       {std::pair(1, Action::kRequeue), {1 << 30, Action::kHost}}) {
    const auto reduce_capacity = [&, stay = readings](const Step&, int done, int) {
      readings_left = done == 4 ? stay : 0;
    };
    Report report;
    ASSERT_OK(drills_.Prove(prover, {.report = &report, .on_step = reduce_capacity}));
    EXPECT_EQ(report.recoveries.back().action, action);
    EXPECT_EQ(report.steps.back().strategy, "simulated");
  }
}

class WeightedSemaphoreTest : public testing::Test {
 protected:
  // Queues `request` from a new thread, which appends `name` to order_ once it has the permit.
  void Queue(char name, const WeightedSemaphore::Request& request,
             const Interruption& interruption = {}) {
    const size_t before = semaphore_.waiting();
    threads_.emplace_back([=, this] {
      if (const auto permit = semaphore_.Acquire(request, interruption); permit.ok())
        order_ += name;
    });
    while (semaphore_.waiting() == before) std::this_thread::yield();
  }

  std::string Release(WeightedSemaphore::Permit permit) {
    permit.reset();
    threads_.clear();
    return order_;
  }

  WeightedSemaphore semaphore_;
  std::string order_;
  std::vector<std::jthread> threads_;
};

TEST_F(WeightedSemaphoreTest, ASmallJobWaitsOnlyForTheStepUnderWay) {
  WeightedSemaphore::Permit held = semaphore_.Acquire({.job_size = 1000}).value();
  Queue('A', {.job_size = 1000});
  Queue('B', {.job_size = 900});
  Queue('s', {.job_size = 10});
  EXPECT_EQ(Release(std::move(held)), "sAB");
}

TEST_F(WeightedSemaphoreTest, SmallJobsCannotStarveALargeOne) {
  WeightedSemaphore::Permit held = semaphore_.Acquire({.job_size = 1}).value();
  Queue('A', {.job_size = 1000});
  while (order_.empty()) {
    held.reset();
    held = semaphore_.Acquire({.job_size = 1}).value();
  }
  EXPECT_EQ(Release(std::move(held)), "A");
}

TEST_F(WeightedSemaphoreTest, PermitsOverlapAndCancellationDequeues) {
  WeightedSemaphore::Permit half =
      semaphore_.Acquire({WeightedSemaphore::kTotalWeight / 2}).value();
  EXPECT_OK(semaphore_.Acquire({WeightedSemaphore::kTotalWeight / 2}));
  std::stop_source stop;
  Queue('x', {}, {stop.get_token()});
  Queue('B', {1});
  stop.request_stop();
  threads_.clear();
  EXPECT_EQ(Release(std::move(half)), "B");
}

}  // namespace
}  // namespace spillway::test
