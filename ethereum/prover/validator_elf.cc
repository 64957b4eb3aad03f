#include "ethereum/prover/validator_elf.h"

namespace spillway::ethereum {

std::span<const uint8_t> GetValidatorElf() {
  static constexpr uint8_t kBytes[] = {
#embed "validator.elf"
  };
  return kBytes;
}

}  // namespace spillway::ethereum
