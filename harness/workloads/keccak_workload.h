// Knowledge of the preimages of some Keccak-256 digests. Its result is the digest of the digests.
#ifndef SPILLWAY_HARNESS_WORKLOADS_KECCAK_WORKLOAD_H_
#define SPILLWAY_HARNESS_WORKLOADS_KECCAK_WORKLOAD_H_

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "harness/workloads/workload.h"

namespace spillway::harness {

std::unique_ptr<AirWorkload> MakeKeccakWorkload(std::vector<std::string> strings);

// The strings are the state, codes and headers of `input_directory`/witness.json, in that order.
AirWorkloadOrError LoadKeccakWorkload(const std::filesystem::path& input_directory);

}  // namespace spillway::harness

#endif  // SPILLWAY_HARNESS_WORKLOADS_KECCAK_WORKLOAD_H_
