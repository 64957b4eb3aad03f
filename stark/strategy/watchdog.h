// Distinguishes a thread that is blocked on a hung device from one that the OS has not scheduled.
//
// The waiting thread counts time without progress in polling intervals (slices). A suspended
// process is charged one slice however long it is stopped, and a runnable thread is charged only
// for the CPU time that it receives.

#ifndef SPILLWAY_STARK_STRATEGY_WATCHDOG_H_
#define SPILLWAY_STARK_STRATEGY_WATCHDOG_H_

#include <sys/types.h>

#include <chrono>
#include <ctime>
#include <optional>
#include <string>

namespace spillway {

using Seconds = std::chrono::duration<double>;

// The scheduler state and CPU time of one thread of this process.
class ThreadView {
 public:
  static ThreadView ForCurrentThread();

  bool is_runnable() const;
  Seconds cpu_time() const;

 private:
  pid_t id_ = 0;
  clockid_t clock_ = 0;
};

// Measures one period without progress.
class Watchdog {
 public:
  static Seconds GetPollInterval(Seconds timeout);

  // Accounts for one `slice` that took `elapsed` of wall time. Returns the total charged so far.
  Seconds Charge(const ThreadView& thread, Seconds slice, Seconds elapsed);

  std::string Describe() const;

 private:
  Seconds charged_ = {};
  Seconds elapsed_ = {};
  std::optional<Seconds> cpu_time_;
};

}  // namespace spillway

#endif  // SPILLWAY_STARK_STRATEGY_WATCHDOG_H_
