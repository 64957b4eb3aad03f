// The block with this hash is valid under mainnet's rules. docs/blocks.md is the manual.
#ifndef SPILLWAY_HARNESS_WORKLOADS_BLOCK_WORKLOAD_H_
#define SPILLWAY_HARNESS_WORKLOADS_BLOCK_WORKLOAD_H_

#include <optional>
#include <string>

#include "harness/workloads/workload.h"
#include "spillway/ethereum.h"

namespace spillway::harness {

struct BlockRequest {
  std::optional<std::string> input_directory;  // with block.rlp and witness.json, to run or prove
  std::optional<ethereum::BlockHash> hash;     // to verify
  // Makes Prepare validate the block, which rejects an invalid one far sooner than a prove would.
  bool dry_run = false;
};

// Prepare and Run use all of `options`, and Prove uses `options.guest`.
WorkloadOrError LoadBlockWorkload(const BlockRequest& request, const zkvm::ExecuteOptions& options);

}  // namespace spillway::harness

#endif  // SPILLWAY_HARNESS_WORKLOADS_BLOCK_WORKLOAD_H_
