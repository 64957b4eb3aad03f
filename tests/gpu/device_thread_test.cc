// The watchdog abandons a hung thread, but not a slow, starved or suspended one.
#include "stark/strategy/device_thread.h"

#include <gtest/gtest.h>
#include <pthread.h>
#include <sched.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <future>
#include <memory>
#include <thread>

#include "tests/support/status_matchers.h"

namespace spillway::test {
namespace {

using std::chrono_literals::operator""ms;  // NOLINT(misc-unused-using-decls): it is used
using testing::HasSubstr;

absl::Status Nothing() { return absl::OkStatus(); }

TEST(DeviceThreadTest, AbandonsAStuckThreadWhichThenRunsOnlyItsCleanups) {
  std::promise<void> wake;
  std::promise<void> cleaned;
  std::atomic<bool> ran = false;
  DeviceThread thread(20ms);
  const auto stick = [woken = wake.get_future().share()] {
    woken.wait();
    return Nothing();
  };
  EXPECT_THAT(thread.Call("Stick", stick), Fails(absl::StatusCode::kAborted, "no progress"));
  EXPECT_THAT(thread.GetFlightRecord(),
              testing::ContainsRegex("Stick.*not finished.*has not moved"));
  const auto run = [&] {
    ran = true;
    return Nothing();
  };
  EXPECT_FALSE(thread.Call("Late", run).ok());
  thread.Post("Free", [&] { cleaned.set_value(); });

  wake.set_value();
  cleaned.get_future().wait();
  EXPECT_FALSE(ran);
  EXPECT_THAT(thread.GetFlightRecord(), HasSubstr("has moved since"));
}

TEST(DeviceThreadTest, AbandonsAThreadThatSpins) {
  std::atomic<bool> released = false;
  DeviceThread thread(20ms);
  const auto spin = [&] {
    while (!released) {
    }
    return Nothing();
  };
  EXPECT_EQ(thread.Call("Spin", spin).code(), absl::StatusCode::kAborted);
  released = true;
}

TEST(DeviceThreadTest, WaitsAsLongAsTheDeviceMakesProgress) {
  const auto crawl = [] {
    for (int i = 0; i < 100; ++i, DeviceThread::Heartbeat()) std::this_thread::sleep_for(4ms);
    return Nothing();
  };
  EXPECT_OK(DeviceThread(200ms).Call("Crawl", crawl));
}

// The task needs 30 ms of CPU time at SCHED_IDLE, on a core where another thread runs for 400 ms.
TEST(DeviceThreadTest, StarvedThreadDoesNotTimeOut) {
  const auto work = [](Seconds time) {
    const ThreadView self = ThreadView::ForCurrentThread();
    for (const Seconds end = self.cpu_time() + time; self.cpu_time() < end;) {
    }
  };
  cpu_set_t one;
  CPU_ZERO(&one);
  CPU_SET(sched_getcpu(), &one);
  std::jthread hog;
  const auto starve = [&] {
    pthread_setaffinity_np(pthread_self(), sizeof(one), &one);
    hog = std::jthread(work, 400ms);
    const sched_param none = {};
    pthread_setschedparam(pthread_self(), SCHED_IDLE, &none);
    work(30ms);
    const sched_param usual = {};
    pthread_setschedparam(pthread_self(), SCHED_OTHER, &usual);
    return Nothing();
  };
  EXPECT_OK(DeviceThread(100ms).Call("Starve", starve));
}

TEST(DeviceThreadDeathTest, SuspendedProcessDoesNotTimeOut) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto suspend = [] {
    const pid_t self = getpid();
    if (fork() == 0) {
      kill(self, SIGSTOP);
      std::this_thread::sleep_for(600ms);
      _exit(kill(self, SIGCONT));
    }
    wait(nullptr);
    std::this_thread::sleep_for(20ms);
    return Nothing();
  };
  EXPECT_EXIT(std::exit(DeviceThread(300ms).Call("Suspend", suspend).ok() ? 0 : 1),
              testing::ExitedWithCode(0), "");
}

TEST(DeviceThreadDeathTest, ExitDoesNotWaitForAStuckThread) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto stick = [] {
    pause();
    return Nothing();
  };
  EXPECT_EXIT(std::exit(DeviceThread(20ms).Call("Stick", stick).ok() ? 1 : 0),
              testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace spillway::test
