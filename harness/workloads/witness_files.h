// ParseWitness and ParseBlock on files. Errors name the file and the cause.
#ifndef SPILLWAY_HARNESS_WORKLOADS_WITNESS_FILES_H_
#define SPILLWAY_HARNESS_WORKLOADS_WITNESS_FILES_H_

#include <filesystem>
#include <string>

#include "absl/status/statusor.h"
#include "ethereum/rpc/replies.h"

namespace spillway::harness {

absl::StatusOr<ethereum::Witness> ReadWitness(const std::filesystem::path& path);
absl::StatusOr<std::string> ReadBlock(const std::filesystem::path& path);

}  // namespace spillway::harness

#endif  // SPILLWAY_HARNESS_WORKLOADS_WITNESS_FILES_H_
