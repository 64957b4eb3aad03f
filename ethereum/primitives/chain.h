// A chain's identity and its schedule of forks.
#ifndef SPILLWAY_ETHEREUM_PRIMITIVES_CHAIN_H_
#define SPILLWAY_ETHEREUM_PRIMITIVES_CHAIN_H_

#include <cstdint>
#include <span>

#include "ethereum/primitives/types.h"

namespace spillway::validator {

enum class Rules { kUnsupported, kCancun, kPrague, kOsaka };

inline constexpr uint64_t kGasPerBlob = uint64_t{1} << 17;
inline constexpr uint8_t kKzgHashVersion = 1;  // the first byte of a blob's hash

struct BlobSchedule {
  uint64_t target;
  uint64_t max;
  uint64_t update_fraction;
};

struct Fork {
  const char* name;
  uint64_t timestamp;  // of its first block
  Rules rules;
  BlobSchedule blobs;
};

struct Chain {
  const Fork& FindFork(uint64_t timestamp) const {
    const Fork* fork = &forks.back();
    while (fork->timestamp > timestamp) --fork;
    return *fork;
  }

  uint64_t id;
  Address deposit_contract;
  std::span<const Fork> forks;  // in order, the first at timestamp 0
};

inline constexpr Fork kMainnetForks[] = {
    {"Berlin or an earlier fork", 0, Rules::kUnsupported},
    {"London", 1628166822, Rules::kUnsupported},
    {"Paris", 1663224179, Rules::kUnsupported},
    {"Shanghai", 1681338455, Rules::kUnsupported},
    {"Cancun", 1710338135, Rules::kCancun, {3, 6, 3338477}},
    {"Prague", 1746612311, Rules::kPrague, {6, 9, 5007716}},
    {"Osaka", 1764798551, Rules::kOsaka, {6, 9, 5007716}},
    {"BPO1", 1765290071, Rules::kOsaka, {10, 15, 8346193}},
    {"BPO2", 1767747671, Rules::kOsaka, {14, 21, 11684671}},
};

inline constexpr Chain kMainnet = {
    .id = 1,
    .deposit_contract = Address::FromHex("00000000219ab540356cbb839cbe05303d7705fa"),
    .forks = kMainnetForks,
};

}  // namespace spillway::validator

#endif  // SPILLWAY_ETHEREUM_PRIMITIVES_CHAIN_H_
