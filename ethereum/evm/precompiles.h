// The precompiled contracts: their prices, and their encodings around zkvm/crypto.
#ifndef SPILLWAY_ETHEREUM_EVM_PRECOMPILES_H_
#define SPILLWAY_ETHEREUM_EVM_PRECOMPILES_H_

#include <cstdint>
#include <optional>

#include "ethereum/evm/memory.h"
#include "ethereum/primitives/arena.h"
#include "ethereum/primitives/chain.h"
#include "ethereum/primitives/types.h"

namespace spillway::validator {

inline constexpr uint64_t kLastCancunPrecompile = 0x0a;
inline constexpr uint64_t kLastPraguePrecompile = 0x11;
inline constexpr uint64_t kP256Precompile = 0x100;

inline bool IsPrecompile(uint64_t address, Rules rules) {
  if (address == kP256Precompile) return rules >= Rules::kOsaka;
  return address != 0 &&
         address <= (rules >= Rules::kPrague ? kLastPraguePrecompile : kLastCancunPrecompile);
}

// Reused by every call.
struct PrecompileBuffers {
  explicit PrecompileBuffers(Arena& arena) : operands(arena), output(arena) {}

  Scratch operands;
  Scratch output;
};

// Takes the price from `gas`, and reads only the bytes of `input` that the price covers. The output
// is valid until the next call with the same `buffers`. There is none if the call fails.
std::optional<Mirrored> CallPrecompile(uint64_t address, Rules rules, Mirrored input, int64_t& gas,
                                       PrecompileBuffers& buffers);

}  // namespace spillway::validator

#endif  // SPILLWAY_ETHEREUM_EVM_PRECOMPILES_H_
