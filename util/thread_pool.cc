#include "util/thread_pool.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>
#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <exception>
#include <memory>
#include <thread>
#include <utility>

#include "absl/base/thread_annotations.h"
#include "absl/cleanup/cleanup.h"
#include "absl/synchronization/mutex.h"

namespace spillway {
namespace {

// Arena slots beyond one for each core. Callers that find none free wait for one.
constexpr int kExtraSlotCount = 256;
constexpr auto kThreadStartRetryDelay = std::chrono::seconds(1);

thread_local int thread_limit = 0;  // 0 if there is no ScopedThreadLimit
thread_local bool is_in_pool = false;

// Never destroyed, since its threads never exit.
class ThreadPool {
 public:
  // A forked child has none of its parent's threads, so it gets a new pool.
  static ThreadPool& GetInstance() {
    static std::atomic<ThreadPool*> instance = nullptr;
    [[maybe_unused]] static const int kRegistered =
        pthread_atfork(nullptr, nullptr, [] { instance = nullptr; });
    ThreadPool* pool = instance;
    if (pool != nullptr) return *pool;
    auto created = std::make_unique<ThreadPool>();
    return instance.compare_exchange_strong(pool, created.get()) ? *created.release() : *pool;
  }

  void Run(absl::FunctionRef<void()> function) {
    const ScopedThreadLimit limit(GetThreadLimit());
    const int helper_count = thread_limit - 1;
    const int total_count = requested_thread_count_ += helper_count;
    is_in_pool = true;
    const absl::Cleanup leave = [&] {
      is_in_pool = false;
      requested_thread_count_ -= helper_count;
    };
    if (total_count > thread_count_) StartThreads(total_count);
    arena_.execute([&] { tbb::this_task_arena::isolate(function); });
  }

 private:
  void StartThreads(int requested_count) {
    const auto max_parallelism = static_cast<int>(std::min<size_t>(
        tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism),
        slot_count_ - kExtraSlotCount / 2));
    const int target_count = std::min(requested_count, max_parallelism - 1);
    const absl::MutexLock lock(&mutex_);
    if (std::chrono::steady_clock::now() < retry_time_) return;
    try {
      for (; thread_count_ < target_count; ++thread_count_) {
        std::thread(&ThreadPool::ExecuteTasks, this).detach();
      }
    } catch (const std::exception&) {
      retry_time_ = std::chrono::steady_clock::now() + kThreadStartRetryDelay;
    }
  }

  // A thread that waits in an arena executes its tasks, and sleeps while there are none.
  void ExecuteTasks() {
    is_in_pool = true;
    thread_limit = tbb::info::default_concurrency();
    try {
      arena_.execute([] {
        tbb::task_group group;
        const tbb::task_handle never_run = group.defer([] {});
        group.wait();
      });
    } catch (const std::exception&) {  // oneTBB could not allocate this thread's state
      --thread_count_;
    }
  }

  const int slot_count_ = tbb::info::default_concurrency() + kExtraSlotCount;
  // Every slot is reserved for threads that oneTBB does not own.
  tbb::task_arena arena_{slot_count_, static_cast<unsigned>(slot_count_)};
  std::atomic<int> requested_thread_count_ = 0;  // summed over the calls of Run in progress
  std::atomic<int> thread_count_ = 0;
  absl::Mutex mutex_;
  std::chrono::steady_clock::time_point retry_time_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace

ScopedThreadLimit::ScopedThreadLimit(int max_thread_count)
    : previous_limit_(std::exchange(thread_limit, max_thread_count)) {}

ScopedThreadLimit::~ScopedThreadLimit() { thread_limit = previous_limit_; }

int GetThreadLimit() {
  return thread_limit > 0 ? thread_limit : tbb::this_task_arena::max_concurrency();
}

void RunOnThreadPool(absl::FunctionRef<void()> function) {
  if (is_in_pool) {
    tbb::this_task_arena::isolate(function);
  } else {
    ThreadPool::GetInstance().Run(function);
  }
}

}  // namespace spillway
