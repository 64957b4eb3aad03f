#ifndef SPILLWAY_ETHEREUM_PROVER_VALIDATOR_ELF_H_
#define SPILLWAY_ETHEREUM_PROVER_VALIDATOR_ELF_H_

#include <cstdint>
#include <span>

namespace spillway::ethereum {

// The committed build of ethereum/guest/, so that linking needs no RISC-V compiler and every build
// has the same block key. The target `update_validator_elf` rewrites it, and a test checks it.
std::span<const uint8_t> GetValidatorElf();

}  // namespace spillway::ethereum

#endif  // SPILLWAY_ETHEREUM_PROVER_VALIDATOR_ELF_H_
