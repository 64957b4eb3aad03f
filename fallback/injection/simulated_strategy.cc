#include "fallback/injection/simulated_strategy.h"

#include <cstdint>
#include <cstring>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <variant>

#include "absl/strings/str_replace.h"
#include "fallback/host/host_strategy.h"
#include "spillway/prover.h"
#include "stark/strategy/device_thread.h"
#include "util/exceptions.h"
#include "util/status_macros.h"
#include "util/thread_pool.h"

namespace spillway {
namespace {

// Fills freed memory, so that reading a stale pointer changes the proof.
constexpr int kPoison = 0xA5;

// These operations run synchronously, so that Submit itself returns an out-of-memory error.
bool AllocatesScratchMemory(const Operation& operation) {
  return std::holds_alternative<Extend>(operation) || std::holds_alternative<Generate>(operation) ||
         std::holds_alternative<Evaluate>(operation) ||
         std::holds_alternative<CountLookups>(operation);
}

// Host kernels cannot hang, so the watchdog applies only to Callback operations.
class SimulatedStrategy final : public Strategy {
 public:
  SimulatedStrategy(const DeviceOptions& options, int threads)
      : machine_(std::make_shared<Machine>(options.memory_limit.value_or(UINT64_MAX), threads)),
        pins_(options.pinned_limit > 0),
        thread_(options.timeout) {}

  std::string_view name() const override { return "simulated"; }

  absl::StatusOr<Buffer> Allocate(uint64_t bytes) override {
    const auto held = std::make_shared<Buffer>();
    RETURN_IF_ERROR(Call("Allocate", [machine = machine_, held, bytes] {
      ASSIGN_OR_RETURN(*held, machine->kernels->Allocate(bytes));
      return absl::OkStatus();
    }));
    return Buffer(held->get(), [this, held, bytes](void* data) {
      const auto poison = [machine = machine_, held, data, bytes] {
        std::memset(data, kPoison, bytes);
        held->reset();
      };
      thread_.Post("Free", poison, DeviceThread::kUnwatched);
    });
  }

  absl::Status Submit(Operation operation) override {
    if (std::holds_alternative<Compile>(operation)) return absl::OkStatus();
    const char* const label = Name(operation);
    const bool watched = std::holds_alternative<Callback>(operation);
    // As in CUDA, a copy from pageable memory blocks its caller.
    const bool waits = AllocatesScratchMemory(operation) ||
                       std::holds_alternative<Download>(operation) ||
                       (!pins_ && std::holds_alternative<Upload>(operation));
    const auto run = [machine = machine_, queued = std::move(operation)] {
      RETURN_IF_ERROR(machine->failure);
      const ScopedThreadLimit limit(machine->thread_count);
      return machine->kernels->Submit(queued);
    };
    if (watched) return thread_.Call(label, run);
    if (waits) return Call(label, run);
    thread_.Post(
        label, [machine = machine_, run] { machine->failure = CatchExceptions(run); },
        DeviceThread::kUnwatched);
    return absl::OkStatus();
  }

  absl::Status Finish() override {
    return Call("Finish",
                [machine = machine_] { return std::exchange(machine->failure, absl::OkStatus()); });
  }

  uint64_t Capacity() override { return machine_->kernels->Capacity(); }

  void Trim() override {
    Call("Trim", [machine = machine_] {
      machine->kernels->Trim();
      return absl::OkStatus();
    }).IgnoreError();
  }

  MemoryUse memory_use() const override { return machine_->kernels->memory_use(); }
  std::string GetFlightRecord() const override { return thread_.GetFlightRecord(); }

 private:
  // Shared with queued tasks, which may outlive the strategy.
  struct Machine {
    Machine(uint64_t limit, int threads)
        : kernels(MakeHostStrategy(limit, AvailableHostBytes)), thread_count(threads) {}

    std::unique_ptr<Strategy> kernels;
    int thread_count;
    absl::Status failure;  // of a queued operation; later ones are skipped until Finish
  };

  absl::Status Call(const char* label, DeviceThread::Task task) {
    absl::Status status = thread_.Call(label, std::move(task), DeviceThread::kUnwatched);
    if (!absl::IsResourceExhausted(status)) return status;
    return absl::ResourceExhaustedError(
        absl::StrReplaceAll(status.message(), {{"host memory", "simulated device memory"}}));
  }

  std::shared_ptr<Machine> machine_;
  bool pins_;
  DeviceThread thread_;
};

}  // namespace

std::unique_ptr<Strategy> MakeSimulatedStrategy(const DeviceOptions& options, int threads) {
  return std::make_unique<SimulatedStrategy>(options, threads);
}

}  // namespace spillway
