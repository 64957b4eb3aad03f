// How a conformance vector is run, natively and in vector_guest.cc alike.
#ifndef SPILLWAY_TESTS_ETHEREUM_VECTOR_KIND_H_
#define SPILLWAY_TESTS_ETHEREUM_VECTOR_KIND_H_

#include <cstdint>
#include <vector>

#include "ethereum/evm/precompiles.h"
#include "ethereum/primitives/chain.h"

namespace spillway::validator {

inline constexpr Fork kLoneForks[] = {
    {"Cancun", 0, Rules::kCancun, {3, 6, 3338477}},
    {"Prague", 0, Rules::kPrague, {6, 9, 5007716}},
    {"Osaka", 0, Rules::kOsaka, {6, 9, 5007716}},
};

// Keeps one set of rules from its first block.
inline Chain MakeChain(Rules rules) {
  Chain chain = kMainnet;
  chain.forks = {&kLoneForks[static_cast<int>(rules) - static_cast<int>(Rules::kCancun)], 1};
  return chain;
}

struct VectorKind {
  Rules rules;
  uint64_t precompile;  // its address, or 0 for a block
};

// The price as a word, and then the output. Empty if the call fails.
inline std::vector<uint8_t> RunPrecompileVector(const VectorKind& kind, Bytes input) {
  constexpr int64_t kGas = 1'000'000'000;
  int64_t gas = kGas;
  Arena arena;
  PrecompileBuffers buffers(arena);
  const Mirrored mirrored = Mirrored::FromBytes(input, Scratch(arena).Get(input.size()));
  const std::optional<Mirrored> output =
      CallPrecompile(kind.precompile, kind.rules, mirrored, gas, buffers);
  if (!output) return {};
  std::vector<uint8_t> result(U256::kBytes + output->size);
  U256{static_cast<uint64_t>(kGas - gas)}.ToBigEndian(result.data());
  output->CopyTo(std::span(result).subspan(U256::kBytes));
  return result;
}

}  // namespace spillway::validator

#endif  // SPILLWAY_TESTS_ETHEREUM_VECTOR_KIND_H_
