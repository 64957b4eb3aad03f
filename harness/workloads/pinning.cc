#include "harness/workloads/pinning.h"

#ifdef SPILLWAY_HAS_CUDA
#include <cuda_runtime_api.h>
#endif

#include "absl/strings/str_cat.h"
#include "spillway/prover.h"

namespace spillway::harness {

absl::StatusOr<std::shared_ptr<void>> PinHostMemory([[maybe_unused]] std::span<std::byte> bytes) {
  std::string cause(CountDevices().status().message());
#ifdef SPILLWAY_HAS_CUDA
  if (cause.empty()) {
    const cudaError_t error =
        cudaHostRegister(bytes.data(), bytes.size(), cudaHostRegisterPortable);
    if (error == cudaSuccess) return std::shared_ptr<void>(bytes.data(), cudaHostUnregister);
    cause = cudaGetErrorString(error);
  }
#endif
  return absl::UnavailableError(absl::StrCat("cannot pin the trace: ", cause));
}

}  // namespace spillway::harness
