// Lays out a block and its witness as input.h describes. This runs on the host, and is not trusted.
#ifndef SPILLWAY_ETHEREUM_PROVER_PACK_H_
#define SPILLWAY_ETHEREUM_PROVER_PACK_H_

#include <cstdint>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "ethereum/rpc/replies.h"

namespace spillway::validator {

// The result does not depend on the order of the witness's lists, or on their duplicates. It is
// kInvalidArgument if it would be more than a guest can read.
absl::StatusOr<std::vector<uint8_t>> PackInput(std::string_view block,
                                               const ethereum::Witness& witness);

}  // namespace spillway::validator

#endif  // SPILLWAY_ETHEREUM_PROVER_PACK_H_
