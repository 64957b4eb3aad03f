#include "gpu/runtime/context.h"

#include <chrono>
#include <cstdint>
#include <span>
#include <thread>
#include <utility>

#include "stark/strategy/device_thread.h"
#include "util/status_macros.h"

namespace spillway::gpu {
namespace {

constexpr uint64_t kOperationsPerEvent = 4;
constexpr size_t kMaxPendingEvents = 64;
// A wait busy-polls for kBusyWait, after which sleeping between polls adds little latency.
constexpr auto kBusyWait = std::chrono::milliseconds(20);
constexpr auto kPollInterval = std::chrono::microseconds(50);

absl::StatusOr<bool> IsReached(const Event& event) {
  const cudaError_t answer = cudaEventQuery(event.get());
  if (answer == cudaErrorNotReady) return false;
  RETURN_IF_ERROR(Check(answer, "running kernels"));
  return true;
}

void Pause(std::chrono::steady_clock::time_point waiting_since) {
  if (std::chrono::steady_clock::now() - waiting_since > kBusyWait)
    std::this_thread::sleep_for(kPollInterval);
}

void RetireProgressEvent(Context& context) {
  context.spare_events.push_back(std::move(context.progress_events.front()));
  context.progress_events.pop_front();
  DeviceThread::Heartbeat();
}

// Waits until at most `max_count` progress events are pending.
absl::Status WaitForProgressEvents(Context& context, size_t max_count) {
  const auto start = std::chrono::steady_clock::now();
  while (context.progress_events.size() > max_count) {
    ASSIGN_OR_RETURN(const bool reached, IsReached(context.progress_events.front()));
    if (reached)
      RetireProgressEvent(context);
    else
      Pause(start);
  }
  return absl::OkStatus();
}

absl::Status AddProgressEvent(Context& context) {
  if (context.spare_events.empty()) {
    ASSIGN_OR_RETURN(Event event, MakeEvent());
    context.spare_events.push_back(std::move(event));
  }
  RETURN_IF_ERROR(Check(cudaEventRecord(context.spare_events.back().get(), context.stream.get()),
                        "running kernels"));
  context.progress_events.push_back(std::move(context.spare_events.back()));
  context.spare_events.pop_back();
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<DeviceMemory> Context::Send(std::span<const std::byte> bytes) {
  ASSIGN_OR_RETURN(DeviceMemory memory, pool.Allocate(bytes.size()));
  // cudaMemcpyAsync has finished reading a pageable source when it returns.
  RETURN_IF_ERROR(Check(cudaMemcpyAsync(memory.get(), bytes.data(), bytes.size(),
                                        cudaMemcpyHostToDevice, stream.get()),
                        "sending a kernel's arguments"));
  return memory;
}

absl::StatusOr<uint32_t*> Context::BadCellFlag() {
  if (bad_cell == nullptr) {
    ASSIGN_OR_RETURN(DeviceMemory flag, pool.Allocate(sizeof(uint32_t)));
    RETURN_IF_ERROR(
        Check(cudaMemsetAsync(flag.get(), 0, sizeof(uint32_t), stream.get()), "clearing a flag"));
    bad_cell = std::move(flag);
  }
  return static_cast<uint32_t*>(bad_cell.get());
}

absl::Status Context::RecordProgressEvent() {
  if (++operations % kOperationsPerEvent != 0) return absl::OkStatus();
  RETURN_IF_ERROR(WaitForProgressEvents(*this, kMaxPendingEvents));
  return AddProgressEvent(*this);
}

absl::Status Context::Await(const Event& event) {
  for (const auto start = std::chrono::steady_clock::now();; Pause(start)) {
    ASSIGN_OR_RETURN(const bool reached, IsReached(event));
    if (reached) return absl::OkStatus();
    if (!progress_events.empty() && IsReached(progress_events.front()).value_or(false))
      RetireProgressEvent(*this);
  }
}

absl::Status Context::SynchronizeStream() {
  RETURN_IF_ERROR(AddProgressEvent(*this));
  return WaitForProgressEvents(*this, 0);
}

absl::Status Context::Drain() {
  RETURN_IF_ERROR(SynchronizeStream());
  uint32_t bad = 0;
  if (const DeviceMemory flag = std::move(bad_cell)) {
    // cudaMemcpyAsync to pageable memory is synchronous.
    RETURN_IF_ERROR(
        Check(cudaMemcpyAsync(&bad, flag.get(), sizeof(bad), cudaMemcpyDeviceToHost, stream.get()),
              "running kernels"));
  }
  return bad == 0 ? absl::OkStatus()
                  : absl::InvalidArgumentError("a cell is not below the modulus 2^64 - 2^32 + 1");
}

}  // namespace spillway::gpu
