// Measures wall time since its construction.

#ifndef SPILLWAY_HARNESS_STOPWATCH_H_
#define SPILLWAY_HARNESS_STOPWATCH_H_

#include <chrono>

namespace spillway::harness {

class Stopwatch {
 public:
  double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

}  // namespace spillway::harness

#endif  // SPILLWAY_HARNESS_STOPWATCH_H_
