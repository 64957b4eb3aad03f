#include "gpu/gpu_strategy.h"

#include <concepts>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <variant>
#include <vector>

#include "absl/strings/str_format.h"
#include "gpu/jit/compile_queue.h"
#include "gpu/jit/programs.h"
#include "gpu/kernels/kernels.h"
#include "gpu/runtime/context.h"
#include "gpu/runtime/driver_contexts.h"
#include "gpu/runtime/gpu_detection.h"
#include "gpu/runtime/transfers.h"
#include "stark/strategy/device_thread.h"
#include "util/status_macros.h"

namespace spillway {
namespace gpu {
namespace {

// CUDA initialization can take many seconds even on a healthy machine.
constexpr Seconds kStartingGrace = std::chrono::seconds(60);
constexpr Seconds kSpin = std::chrono::microseconds(200);

absl::StatusOr<int> CountDevices() {
  int count = 0;
  const cudaError_t error = cudaGetDeviceCount(&count);
  if (error == cudaSuccess && count > 0) return count;
  if (error == cudaSuccess || error == cudaErrorNoDevice) {
    return absl::NotFoundError("CUDA shows no NVIDIA GPU to this process");
  }
  return ExplainNoUsableGpu(absl::StrFormat(
      "CUDA cannot start (%s); install an NVIDIA driver for CUDA %d.%d or later",
      cudaGetErrorString(error), CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10));
}

absl::Status GetProperties(int index, cudaDeviceProp& properties) {
  return Check(cudaGetDeviceProperties(&properties, index), "finding a GPU");
}

// kFailedPrecondition if the library has no kernels for the current context's GPU.
absl::Status CheckSupported(int index, const cudaDeviceProp& properties) {
  absl::Status image = CheckKernelImage();
  if (!absl::IsFailedPrecondition(image)) return image;
  return absl::FailedPreconditionError(absl::StrFormat(
      "GPU %d, %s, has compute capability %d.%d; spillway needs 8.0 or later, a build whose "
      "CMAKE_CUDA_ARCHITECTURES covers it, and a driver as new as its toolkit (%s)",
      index, properties.name, properties.major, properties.minor, image.message()));
}

// Uses a temporary context if the GPU has no primary context, so that none is left behind.
absl::StatusOr<uint64_t> MeasureUsableBytes(int index, cudaDeviceProp& properties) {
  RETURN_IF_ERROR(GetProperties(index, properties));
  ASSIGN_OR_RETURN(const bool has_context, HasPrimaryContext(index));
  std::shared_ptr<void> temporary_context;
  if (has_context) {
    RETURN_IF_ERROR(SelectDevice(index));
  } else {
    ASSIGN_OR_RETURN(temporary_context, CreateTemporaryContext(index));
  }
  RETURN_IF_ERROR(CheckSupported(index, properties));
  return UsableBytes();
}

DeviceInfo Describe(int index) {
  cudaDeviceProp properties = {};
  const absl::StatusOr<uint64_t> usable = MeasureUsableBytes(index, properties);
  return {index, properties.name, properties.totalGlobalMem, usable.value_or(0), usable.status()};
}

// All state that device-thread tasks access. That thread's last job deletes it, so if the thread is
// abandoned, the state stays allocated for any blocked task that later resumes.
struct Device {
  absl::Status Open(int index, const DeviceOptions& options) {
    RETURN_IF_ERROR(CountDevices().status());
    cudaDeviceProp properties = {};
    RETURN_IF_ERROR(GetProperties(index, properties));
    RETURN_IF_ERROR(SelectDevice(index));
    RETURN_IF_ERROR(CheckSupported(index, properties));
    model = properties.name;
    context.multiprocessors = properties.multiProcessorCount;
    context.capability = 10 * properties.major + properties.minor;
    if (options.stream != nullptr) {
      context.stream.reset(static_cast<cudaStream_t>(options.stream), [](cudaStream_t) {});
    } else {
      ASSIGN_OR_RETURN(context.stream, MakeStream());
    }
    RETURN_IF_ERROR(context.pool.Open(index, context.stream.get(), options));
    RETURN_IF_ERROR(transfers.Open(options.pinned_limit));
    is_open = true;
    return absl::OkStatus();
  }

  // An event on the legacy default stream follows all earlier work on every blocking stream, which
  // includes each thread's per-thread default stream.
  absl::Status OrderAfterDefaultStream() const {
    constexpr const char* kAction = "waiting for the default stream";
    ASSIGN_OR_RETURN(const Event event, MakeEvent());
    RETURN_IF_ERROR(Check(cudaEventRecord(event.get(), cudaStreamLegacy), kAction));
    return Check(cudaStreamWaitEvent(context.stream.get(), event.get()), kAction);
  }

  absl::Status Trim() {
    context.twiddles.clear();
    transfers.DropStaging();
    RETURN_IF_ERROR(
        context.SynchronizeStream());  // the pool can trim only after its pending frees complete
    return context.pool.Trim();
  }

  bool is_open = false;
  std::string model;
  Context context;
  Transfers transfers{context};
  Programs programs{context};
};

// Submit returns once the operation is on the stream, so it reports allocation failures itself.
class GpuStrategy final : public Strategy {
 public:
  explicit GpuStrategy(const DeviceOptions& options) : thread_(options.timeout, kSpin) {}
  GpuStrategy(const GpuStrategy&) = delete;
  GpuStrategy& operator=(const GpuStrategy&) = delete;

  ~GpuStrategy() override {
    thread_.Post("Close", [device = device_] {
      if (device->is_open) device->transfers.Drain().IgnoreError();
      delete device;
    });
  }

  absl::Status Open(int index, const DeviceOptions& options) {
    const auto open = [device = device_, index, options] { return device->Open(index, options); };
    return thread_.Call("Open", open, kStartingGrace);
  }

  std::string_view name() const override { return "gpu"; }
  std::string model() const override { return device_->model; }

  absl::StatusOr<Buffer> Allocate(uint64_t bytes) override {
    // A raw pointer, because the thread that releases `result` last must not call CUDA.
    const auto result = std::make_shared<std::pair<void*, ReturnToPool>>();
    RETURN_IF_ERROR(thread_.Call("Allocate", [device = device_, result, bytes]() -> absl::Status {
      ASSIGN_OR_RETURN(DeviceMemory memory, device->context.pool.Allocate(bytes));
      *result = {memory.release(), memory.get_deleter()};
      return absl::OkStatus();
    }));
    return Buffer(result->first, [this, free = result->second](void* data) {
      thread_.Post("Free", [free, data] { free(data); });
    });
  }

  absl::Status Submit(Operation operation) override {
    const char* const label = Name(operation);
    return std::visit([&](auto& chosen) { return Run(label, chosen); }, operation);
  }

  absl::Status OrderAfterDefaultStream() override {
    return thread_.Call("Order", [device = device_] { return device->OrderAfterDefaultStream(); });
  }

  absl::Status Finish() override {
    return thread_.Call("Finish", [device = device_] { return device->transfers.Drain(); });
  }

  uint64_t Capacity() override {
    const auto bytes = std::make_shared<uint64_t>();
    const auto measure = [device = device_, bytes]() -> absl::Status {
      ASSIGN_OR_RETURN(*bytes, device->context.pool.Capacity());
      return absl::OkStatus();
    };
    return thread_.Call("Capacity", measure).ok() ? *bytes : 0;
  }

  void Trim() override {
    // The error can be ignored: a device that fails here also fails its next step.
    thread_.Call("Trim", [device = device_] { return device->Trim(); }).IgnoreError();
  }

  MemoryUse memory_use() const override {
    const MemoryPool& pool = device_->context.pool;
    return {pool.reserved_bytes(), pool.peak_bytes(), device_->transfers.pinned_bytes()};
  }

  std::string GetFlightRecord() const override { return thread_.GetFlightRecord(); }

 private:
  template <class Chosen>
  absl::Status Run(const char* label, Chosen& operation) {
    if constexpr (std::same_as<Chosen, Upload> || std::same_as<Chosen, Download>) {
      return device_->transfers.Run(operation, thread_);
    } else if constexpr (std::same_as<Chosen, Compile> || std::same_as<Chosen, Evaluate>) {
      return device_->programs.Run(operation, thread_);
    } else {
      return thread_.Call(label, [device = device_, operation = std::move(operation)] {
        if constexpr (std::same_as<Chosen, Callback>) {
          operation.function();
        } else {
          RETURN_IF_ERROR(Enqueue(device->context, operation));
        }
        return device->context.RecordProgressEvent();
      });
    }
  }

  DeviceThread thread_;
  Device* device_ = new Device;
};

// Runs `question` on a temporary DeviceThread, because even a CUDA query can hang.
template <class Result>
absl::StatusOr<Result> QueryWithTimeout(const std::function<absl::StatusOr<Result>()>& question) {
  const auto answer = std::make_shared<absl::StatusOr<Result>>();
  const auto task = [answer, question] { return (*answer = question()).status(); };
  RETURN_IF_ERROR(DeviceThread(kStartingGrace).Call("Ask", task));
  return *answer;
}

}  // namespace
}  // namespace gpu

absl::StatusOr<int> CountGpus() {
  try {
    return gpu::QueryWithTimeout<int>(gpu::CountDevices);
  } catch (const std::system_error&) {
    // No thread could be created. A call without a timeout is better than never using the GPUs.
    return gpu::CountDevices();
  }
}

absl::StatusOr<std::vector<DeviceInfo>> ListGpus() {
  ASSIGN_OR_RETURN(const int count, CountGpus());
  std::vector<DeviceInfo> gpus(count);
  for (int index = 0; index < count; ++index) {
    ASSIGN_OR_RETURN(gpus[index],
                     gpu::QueryWithTimeout<DeviceInfo>([index] { return gpu::Describe(index); }));
  }
  return gpus;
}

absl::StatusOr<std::unique_ptr<Strategy>> MakeGpuStrategy(int index, const DeviceOptions& options) {
  auto strategy = std::make_unique<gpu::GpuStrategy>(options);
  RETURN_IF_ERROR(strategy->Open(index, options));
  return strategy;
}

absl::Status FinishGpuKernels() { return gpu::CompileQueue::GetInstance().Finish(); }

}  // namespace spillway
