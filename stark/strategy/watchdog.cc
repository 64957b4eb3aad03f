#include "stark/strategy/watchdog.h"

#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <utility>

#include "absl/strings/str_format.h"

namespace spillway {

ThreadView ThreadView::ForCurrentThread() {
  ThreadView view;
  view.id_ = gettid();
  pthread_getcpuclockid(pthread_self(), &view.clock_);
  return view;
}

// The state follows the thread's name, which is in parentheses and may hold any character.
bool ThreadView::is_runnable() const {
  std::string stat;
  std::getline(std::ifstream(absl::StrFormat("/proc/self/task/%d/stat", id_)), stat);
  const size_t name_end = stat.rfind(')');
  return name_end != std::string::npos && stat.compare(name_end, 3, ") R") == 0;
}

Seconds ThreadView::cpu_time() const {
  timespec time = {};
  clock_gettime(clock_, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

Seconds Watchdog::GetPollInterval(Seconds timeout) { return std::min(timeout / 16, Seconds(0.25)); }

Seconds Watchdog::Charge(const ThreadView& thread, Seconds slice, Seconds elapsed) {
  const Seconds now = thread.cpu_time();
  const Seconds ran = now - std::exchange(cpu_time_, now).value_or(now);
  charged_ += thread.is_runnable() ? std::min(ran, slice) : slice;
  elapsed_ += elapsed;
  return charged_;
}

std::string Watchdog::Describe() const {
  return absl::StrFormat(
      "no progress for %.2f s, of which %.2f s is attributed to the host's scheduling",
      elapsed_.count(), std::max(elapsed_ - charged_, Seconds()).count());
}

}  // namespace spillway
