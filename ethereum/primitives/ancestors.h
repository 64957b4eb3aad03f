// The hashes of the blocks before this one, for BLOCKHASH.
#ifndef SPILLWAY_ETHEREUM_PRIMITIVES_ANCESTORS_H_
#define SPILLWAY_ETHEREUM_PRIMITIVES_ANCESTORS_H_

#include <cstdint>
#include <vector>

#include "ethereum/primitives/header.h"
#include "ethereum/primitives/input.h"
#include "ethereum/primitives/types.h"

namespace spillway::validator {

// Headers are followed by their hashes, and only as far back as the block looks.
class Ancestors {
 public:
  Ancestors(const Header& header, Input& input)
      : input_(input), number_(header.number), hashes_{header.parent_hash} {}

  // Zero unless the block is one of the last 256.
  Hash GetBlockHash(uint64_t number) {
    if (number >= number_ || number_ - number > kWindow) return {};
    while (hashes_.size() < number_ - number) {
      hashes_.push_back(Header::Decode(input_.FindPreimage(hashes_.back(), "header")).parent_hash);
    }
    return hashes_[number_ - number - 1];
  }

 private:
  static constexpr uint64_t kWindow = 256;

  Input& input_;
  uint64_t number_;
  std::vector<Hash> hashes_;  // the parent's first
};

}  // namespace spillway::validator

#endif  // SPILLWAY_ETHEREUM_PRIMITIVES_ANCESTORS_H_
