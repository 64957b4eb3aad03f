// Conversion of CUDA errors to absl::Status, and RAII wrappers for CUDA handles.
#ifndef SPILLWAY_GPU_RUNTIME_CUDA_HANDLES_H_
#define SPILLWAY_GPU_RUNTIME_CUDA_HANDLES_H_

#include <cuda_runtime_api.h>

#include <memory>
#include <string_view>
#include <type_traits>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace spillway::gpu {

// Converts `error` to a status of stark/strategy/strategy.h, with the message "CUDA failed while
// <action>". Probes the thread's selected device to distinguish a lost device from a failed call.
absl::Status Check(cudaError_t error, std::string_view action);

// Makes the GPU's primary context current on this thread, and creates it if necessary.
absl::Status SelectDevice(int device_index);

// Ignores errors: a release fails only on a lost device, which the next checked call reports.
template <auto kRelease>
struct Releaser {
  template <class Pointer>
  void operator()(Pointer handle) const {
    if (kRelease(handle) != cudaSuccess) cudaGetLastError();
  }
};

template <class Pointer, auto kRelease>
using Handle = std::unique_ptr<std::remove_pointer_t<Pointer>, Releaser<kRelease>>;

using Stream = Handle<cudaStream_t, cudaStreamDestroy>;
using Event = Handle<cudaEvent_t, cudaEventDestroy>;

// A non-blocking stream: it does not synchronize with the host application's default stream.
absl::StatusOr<Stream> MakeStream();
absl::StatusOr<Event> MakeEvent();

}  // namespace spillway::gpu

#endif  // SPILLWAY_GPU_RUNTIME_CUDA_HANDLES_H_
