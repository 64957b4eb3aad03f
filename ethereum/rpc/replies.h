// Parses what a node returns from debug_executionWitness and debug_getRawBlock: the bare result,
// the JSON-RPC reply, or a batch of replies. Errors are kInvalidArgument, name the cause, and quote
// a bounded amount of the input. Time and memory are linear in the input's size.
#ifndef SPILLWAY_ETHEREUM_RPC_REPLIES_H_
#define SPILLWAY_ETHEREUM_RPC_REPLIES_H_

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace spillway::ethereum {

// Over all three lists. A 10 Mgas mainnet block has about 5,000.
inline constexpr size_t kMaxWitnessEntries = size_t{1} << 21;

// Byte strings, in the input's order and with its duplicates. Headers are RLP, whichever form the
// node gave.
struct Witness {
  std::vector<std::string> state;
  std::vector<std::string> codes;
  std::vector<std::string> headers;
};

absl::StatusOr<Witness> ParseWitness(std::string_view contents);

// The block's RLP, which `contents` may also hold in binary, or as hex without quotes.
absl::StatusOr<std::string> ParseBlock(std::string_view contents);

}  // namespace spillway::ethereum

#endif  // SPILLWAY_ETHEREUM_RPC_REPLIES_H_
