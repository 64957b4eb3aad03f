// The device-or-host interface: memory, and a queue of operations on it.
#ifndef SPILLWAY_STARK_STRATEGY_STRATEGY_H_
#define SPILLWAY_STARK_STRATEGY_STRATEGY_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "stark/strategy/operations.h"

namespace spillway {

// Memory allocated by a strategy, which must outlive the buffer. A buffer may be released, from any
// thread, while operations that use it are still queued.
using Buffer = std::unique_ptr<void, std::function<void(void*)>>;

inline constexpr uint64_t kBufferAlignment = 256;

// Sizes in bytes, including the strategy's internal tables.
struct MemoryUse {
  uint64_t reserved = 0;  // in use, or idle and cached
  uint64_t peak = 0;      // the maximum in use at once
  uint64_t pinned = 0;    // pinned host memory
};

// Any call may fail, and then leaves every operation's inputs intact:
//   kResourceExhausted   out of memory; the same call may be made again once memory is freed
//   kInternal            a launch, copy or compile failed, and the device may still be good
//   kUnavailable         the device is lost, and so are the contents of its memory
//   kAborted             the device is hung, and has been abandoned with its memory
//
// A device strategy runs one step at a time: only one thread may use it from the first Allocate or
// Submit until Finish. Its other methods, Compile, and the host strategy are thread-safe.
class Strategy {
 public:
  virtual ~Strategy() = default;

  // "gpu", "simulated" or "host".
  virtual std::string_view name() const = 0;

  // For a GPU, its product name.
  virtual std::string model() const { return std::string(name()); }

  // At least one byte, aligned to kBufferAlignment, with unspecified contents.
  virtual absl::StatusOr<Buffer> Allocate(uint64_t bytes) = 0;

  // Operations take effect in the order submitted, perhaps after this returns.
  virtual absl::Status Submit(Operation operation) = 0;

  // Makes later operations wait for the work that the process has queued on this device's default
  // streams, which may be writing the caller's device traces.
  virtual absl::Status OrderAfterDefaultStream() { return absl::OkStatus(); }

  // Waits for all operations, and returns the first failure that Submit has not already returned.
  virtual absl::Status Finish() = 0;

  // The total bytes that it could hold now: reserved plus free memory, capped by its limit.
  virtual uint64_t Capacity() = 0;

  // Frees idle memory, and the internal tables that can be rebuilt.
  virtual void Trim() = 0;

  virtual MemoryUse memory_use() const = 0;

  // A human-readable log of the device's most recent calls and whether they finished.
  virtual std::string GetFlightRecord() const { return ""; }
};

inline bool IsDeviceGone(const absl::Status& failure) {
  return absl::IsUnavailable(failure) || absl::IsAborted(failure);
}

// Base class for decorators that override some methods of another strategy.
class ForwardingStrategy : public Strategy {
 public:
  explicit ForwardingStrategy(std::unique_ptr<Strategy> inner) : inner_(std::move(inner)) {}

  std::string_view name() const override { return inner_->name(); }
  std::string model() const override { return inner_->model(); }
  absl::StatusOr<Buffer> Allocate(uint64_t bytes) override { return inner_->Allocate(bytes); }
  absl::Status Submit(Operation operation) override { return inner_->Submit(std::move(operation)); }
  absl::Status OrderAfterDefaultStream() override { return inner_->OrderAfterDefaultStream(); }
  absl::Status Finish() override { return inner_->Finish(); }
  uint64_t Capacity() override { return inner_->Capacity(); }
  void Trim() override { inner_->Trim(); }
  MemoryUse memory_use() const override { return inner_->memory_use(); }
  std::string GetFlightRecord() const override { return inner_->GetFlightRecord(); }

  Strategy& inner() const { return *inner_; }

 private:
  std::unique_ptr<Strategy> inner_;
};

}  // namespace spillway

#endif  // SPILLWAY_STARK_STRATEGY_STRATEGY_H_
