// The only thread that makes driver calls for a device. Any driver call can block indefinitely, so
// callers queue their calls here, and abandon the thread if it stops making progress.

#ifndef SPILLWAY_STARK_STRATEGY_DEVICE_THREAD_H_
#define SPILLWAY_STARK_STRATEGY_DEVICE_THREAD_H_

#include <chrono>
#include <functional>
#include <memory>
#include <string>
#include <thread>

#include "absl/status/status.h"
#include "stark/strategy/watchdog.h"

namespace spillway {

class DeviceThread {
 public:
  // A task may outlive its caller and this object, so it must own or share all data it accesses.
  using Task = std::function<absl::Status()>;

  // A `grace` that disables the timeout, for a slow task that cannot call Heartbeat.
  static constexpr Seconds kUnwatched = Seconds::max();

  // Waking a thread takes longer than a kernel launch, so the caller and the device thread spin for
  // `spin` before they sleep. Throws std::system_error if the thread cannot be created.
  explicit DeviceThread(Seconds timeout, Seconds spin = {});
  DeviceThread(const DeviceThread&) = delete;
  DeviceThread& operator=(const DeviceThread&) = delete;
  // Runs the queued tasks and joins the thread, or detaches the thread if it is hung.
  ~DeviceThread();

  // Runs `task` after the queued tasks, and returns its status. Once any task has made no progress
  // for `timeout` plus its `grace`, this and all later calls return kAborted. `label` must be a
  // string literal, and appears in the flight record.
  absl::Status Call(const char* label, Task task, Seconds grace = {});

  // Queues a job that cannot fail, such as a free. It runs even if an abandoned thread wakes up.
  void Post(const char* label, std::function<void()> job, Seconds grace = {});

  // Called by a waiting task to report that the device has made progress. Resets the watchdog.
  static void Heartbeat();

  // A multi-line description of the most recent tasks, their timings and the watchdog's state.
  std::string GetFlightRecord() const;

 private:
  struct Queue;

  std::shared_ptr<Queue> queue_;
  std::thread thread_;
};

}  // namespace spillway

#endif  // SPILLWAY_STARK_STRATEGY_DEVICE_THREAD_H_
