#include "stark/strategy/device_thread.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <mutex>
#include <optional>
#include <system_error>
#include <utility>

#include "absl/strings/str_format.h"
#include "util/exceptions.h"

namespace spillway {
namespace {

using Clock = std::chrono::steady_clock;

// How long the destructor waits for an abandoned thread to make progress before detaching it.
constexpr auto kShutdownGracePeriod = std::chrono::milliseconds(100);

thread_local std::atomic<uint64_t>* own_progress = nullptr;

// A task that throws may have done half of its work, so it is not retried as an allocation failure.
absl::Status RunCatching(const DeviceThread::Task& task) {
  absl::Status returned;
  const absl::Status thrown = CatchExceptions([&] {
    returned = task();
    return absl::OkStatus();
  });
  return thrown.ok() ? returned : absl::InternalError(thrown.message());
}

}  // namespace

struct DeviceThread::Queue {
  struct Job {
    const char* label;
    std::function<void()> run;
    Seconds grace;
    bool has_caller;
  };
  struct Entry {
    const char* label = nullptr;
    Clock::time_point began;
    std::optional<Clock::time_point> ended;
  };

  // Does not yield, because on a busy host that would cost a whole time slice per call.
  void SpinUntil(const auto& condition) const {
    const auto until = Clock::now() + spin;
    while (!condition() && Clock::now() < until) {
    }
  }

  // Spins first: the lock is held only briefly, and a contended std::mutex sleeps immediately.
  std::unique_lock<std::mutex> Lock() {
    std::unique_lock lock(mutex, std::try_to_lock);
    SpinUntil([&] { return lock || lock.try_lock(); });
    if (!lock) lock.lock();
    return lock;
  }

  // Returns the value of `finished` that will mean the job is done.
  uint64_t Push(Job job) {
    const std::unique_lock lock = Lock();
    jobs.push_back(std::move(job));
    changed.notify_all();
    return ++submitted;
  }

  void Serve() {
    own_progress = &progress;
    std::unique_lock lock = Lock();
    view = ThreadView::ForCurrentThread();
    while (true) {
      lock.unlock();
      SpinUntil([this] { return submitted > finished; });
      lock = Lock();
      changed.wait(lock, [this] { return !jobs.empty() || stopping; });
      if (jobs.empty()) return;
      Job job = std::move(jobs.front());
      jobs.pop_front();
      Entry& entry = record[finished % record.size()] = {job.label, Clock::now()};
      grace = job.grace;
      const bool should_run = !job.has_caller || !abandoned;
      lock.unlock();
      if (should_run) job.run();
      job.run = nullptr;  // destroys the captures on this thread, before completion is signaled
      lock = Lock();
      entry.ended = Clock::now();
      ++progress;
      ++finished;
      changed.notify_all();
    }
  }

  // Waits until done() is true and returns nullopt, or times out and returns the expired watchdog.
  std::optional<Watchdog> Wait(std::unique_lock<std::mutex>& lock, const auto& done) {
    std::optional<Watchdog> watchdog;
    const Seconds slice = Watchdog::GetPollInterval(timeout);
    for (uint64_t seen = progress;;) {
      const Clock::time_point start = Clock::now();
      if (changed.wait_for(lock, slice, done)) return std::nullopt;
      if (progress != seen || !view) {
        seen = progress;
        watchdog.reset();
        continue;
      }
      if (!watchdog) watchdog.emplace();
      if (watchdog->Charge(*view, slice, Clock::now() - start) >= timeout + grace) return watchdog;
    }
  }

  absl::Status MakeTimeoutError() const {
    return absl::AbortedError(
        absl::StrFormat("the device made no progress for %.3g s", timeout.count()));
  }

  Seconds timeout;
  Seconds spin;
  std::mutex mutex;
  std::condition_variable changed;
  std::deque<Job> jobs;
  std::atomic<uint64_t> submitted = 0;
  std::atomic<uint64_t> finished = 0;
  std::atomic<uint64_t> progress = 0;  // jobs finished, and heartbeats
  std::optional<ThreadView> view;
  Seconds grace = {};  // of the job that is running
  std::array<Entry, 16> record;
  bool stopping = false;
  std::optional<Watchdog> abandoned;  // set to the expired watchdog on a timeout
  uint64_t progress_when_abandoned = 0;
};

DeviceThread::DeviceThread(Seconds timeout, Seconds spin) : queue_(std::make_shared<Queue>()) {
  queue_->timeout = timeout;
  queue_->spin = spin;
  try {
    thread_ = std::thread([queue = queue_] { queue->Serve(); });
  } catch (const std::system_error& error) {
    throw std::system_error(error.code(), "cannot create the device thread");
  }
}

DeviceThread::~DeviceThread() {
  Queue& queue = *queue_;
  std::unique_lock lock = queue.Lock();
  queue.stopping = true;
  queue.changed.notify_all();
  const auto moved = [&] { return queue.progress != queue.progress_when_abandoned; };
  const bool idle =
      (!queue.abandoned || queue.changed.wait_for(lock, kShutdownGracePeriod, moved)) &&
      !queue.Wait(lock, [&] { return queue.finished == queue.submitted; });
  lock.unlock();
  if (idle) {
    thread_.join();
  } else {
    thread_.detach();
  }
}

void DeviceThread::Post(const char* label, std::function<void()> job, Seconds grace) {
  queue_->Push({label, std::move(job), grace, /*has_caller=*/false});
}

absl::Status DeviceThread::Call(const char* label, Task task, Seconds grace) {
  Queue& queue = *queue_;
  const auto result = std::make_shared<absl::Status>();
  const uint64_t ticket =
      queue.Push({label, [result, task = std::move(task)] { *result = RunCatching(task); }, grace,
                  /*has_caller=*/true});
  queue.SpinUntil([&] { return queue.finished >= ticket; });

  std::unique_lock lock = queue.Lock();
  const auto over = [&] { return queue.finished >= ticket || queue.abandoned; };
  if (const std::optional<Watchdog> expired = queue.Wait(lock, over)) {
    queue.abandoned = expired;
    queue.progress_when_abandoned = queue.progress;
    queue.changed.notify_all();
  }
  return queue.abandoned ? queue.MakeTimeoutError() : *result;
}

void DeviceThread::Heartbeat() { ++*own_progress; }

std::string DeviceThread::GetFlightRecord() const {
  const Queue& queue = *queue_;
  const std::unique_lock lock = queue_->Lock();
  const auto milliseconds = [](Seconds time) { return 1e3 * time.count(); };
  std::string text =
      absl::StrFormat("%d calls submitted and %d finished; the last were:", queue.submitted.load(),
                      queue.finished.load());
  auto entries = queue.record;
  std::ranges::sort(entries, {}, &Queue::Entry::began);
  for (const auto& [label, began, ended] : entries) {
    if (label == nullptr) continue;
    absl::StrAppendFormat(
        &text, "\n  %-14s began %9.3f ms ago, %s", label, milliseconds(Clock::now() - began),
        ended ? absl::StrFormat("took %.3f ms", milliseconds(*ended - began)) : "not finished");
  }
  if (!queue.abandoned) return text;
  return absl::StrFormat("%s\n%s; the device has %smoved since", text, queue.abandoned->Describe(),
                         queue.progress == queue.progress_when_abandoned ? "not " : "");
}

}  // namespace spillway
