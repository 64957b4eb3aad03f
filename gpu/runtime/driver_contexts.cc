#include "gpu/runtime/driver_contexts.h"

#include <cuda.h>
#include <cuda_runtime_api.h>
#include <dlfcn.h>

#include "absl/strings/str_cat.h"
#include "util/status_macros.h"

namespace spillway::gpu {
namespace {

// The library does not link to the driver, so that programs start on machines without one.
template <class Function, class... Arguments>
absl::Status CallDriver(const char* symbol, Arguments... arguments) {
  static void* const kDriver = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
  auto* const function =
      reinterpret_cast<Function*>(kDriver == nullptr ? nullptr : dlsym(kDriver, symbol));
  if (function == nullptr) {
    return absl::InternalError(absl::StrCat("the CUDA driver does not export ", symbol));
  }
  const CUresult result = function(arguments...);
  if (result == CUDA_SUCCESS) return absl::OkStatus();
  // The runtime API and the driver API use the same error numbers.
  return {result == CUDA_ERROR_OUT_OF_MEMORY ? absl::StatusCode::kResourceExhausted
                                             : absl::StatusCode::kInternal,
          absl::StrCat("CUDA failed in ", symbol, ": ",
                       cudaGetErrorString(static_cast<cudaError_t>(result)))};
}

absl::StatusOr<CUdevice> GetDeviceHandle(int device_index) {
  CUdevice device = 0;
  RETURN_IF_ERROR(CallDriver<decltype(cuDeviceGet)>("cuDeviceGet", &device, device_index));
  return device;
}

}  // namespace

absl::StatusOr<bool> HasPrimaryContext(int device_index) {
  ASSIGN_OR_RETURN(const CUdevice device, GetDeviceHandle(device_index));
  unsigned flags = 0;
  int is_active = 0;
  RETURN_IF_ERROR(CallDriver<decltype(cuDevicePrimaryCtxGetState)>("cuDevicePrimaryCtxGetState",
                                                                   device, &flags, &is_active));
  return is_active != 0;
}

absl::StatusOr<std::shared_ptr<void>> CreateTemporaryContext(int device_index) {
  ASSIGN_OR_RETURN(const CUdevice device, GetDeviceHandle(device_index));
  CUcontext context = nullptr;
  RETURN_IF_ERROR(
      CallDriver<decltype(cuCtxCreate_v4)>("cuCtxCreate_v4", &context, nullptr, 0U, device));
  return std::shared_ptr<void>(context, [](CUcontext created) {
    CallDriver<decltype(cuCtxDestroy_v2)>("cuCtxDestroy_v2", created).IgnoreError();
  });
}

}  // namespace spillway::gpu
