#include "ethereum/block/native.h"

#include <cstdlib>
#include <stdexcept>

#include "absl/status/status.h"
#include "ethereum/block/validator.h"
#include "ethereum/primitives/platform.h"

namespace spillway::validator {

void AbortValidation(const std::string& cause) { throw std::domain_error(cause); }

void* AllocateZeros(size_t size) { return std::calloc(size, 1); }
void Release(void* memory) { std::free(memory); }

absl::StatusOr<Hash> ValidateNatively(const Chain& chain, Bytes packed_input) {
  Progress progress;
  try {
    Arena arena;
    Input input(packed_input, arena);
    ValidateBlock(chain, input, arena, progress);
    return ComputeBlockHash(input.block());
  } catch (const std::domain_error& rejection) {
    return absl::FailedPreconditionError(progress.AddLocation(rejection.what()));
  }
}

}  // namespace spillway::validator
