#include "gpu/runtime/cuda_handles.h"

#include <optional>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "gpu/runtime/driver_contexts.h"
#include "util/status_macros.h"

namespace spillway::gpu {
namespace {

thread_local std::optional<int> selected_device_index;

// After a sticky error, every call that uses the context fails. Which errors are sticky depends on
// the driver's version, so this makes such a call. It never creates a context.
bool IsContextLost() {
  if (!selected_device_index) return false;
  const absl::StatusOr<bool> has_context = HasPrimaryContext(*selected_device_index);
  if (!has_context.ok()) return true;
  if (!*has_context) return false;  // creating it failed, as on a GPU that is busy
  cudaError_t error = cudaSetDevice(*selected_device_index);
  if (error == cudaSuccess) error = cudaStreamQuery(cudaStreamPerThread);
  cudaGetLastError();
  return error != cudaSuccess && error != cudaErrorNotReady && error != cudaErrorMemoryAllocation;
}

absl::StatusCode GetStatusCode(cudaError_t error) {
  if (error == cudaErrorMemoryAllocation) return absl::StatusCode::kResourceExhausted;
  // After the application's cudaDeviceReset, the probe would find a new context that works.
  return error == cudaErrorContextIsDestroyed || IsContextLost() ? absl::StatusCode::kUnavailable
                                                                 : absl::StatusCode::kInternal;
}

}  // namespace

absl::Status Check(cudaError_t error, std::string_view action) {
  if (error == cudaSuccess) return absl::OkStatus();
  cudaGetLastError();  // clears the error, which the next launch would otherwise report again
  return {GetStatusCode(error),
          absl::StrCat("CUDA failed while ", std::string(action), ": ", cudaGetErrorString(error))};
}

absl::Status SelectDevice(int device_index) {
  selected_device_index = device_index;
  return Check(cudaSetDevice(device_index), absl::StrCat("starting GPU ", device_index));
}

absl::StatusOr<Stream> MakeStream() {
  cudaStream_t stream = nullptr;
  RETURN_IF_ERROR(
      Check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "creating a stream"));
  return Stream(stream);
}

absl::StatusOr<Event> MakeEvent() {
  cudaEvent_t event = nullptr;
  RETURN_IF_ERROR(
      Check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "creating an event"));
  return Event(event);
}

}  // namespace spillway::gpu
