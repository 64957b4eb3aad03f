// Derives and reads verifying keys.
#ifndef SPILLWAY_HARNESS_COMMAND_KEYS_H_
#define SPILLWAY_HARNESS_COMMAND_KEYS_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "harness/digest.h"
#include "harness/workloads/workload.h"
#include "spillway/verifier.h"

namespace spillway::harness {

// The size of the header of a key or a proof; see docs/formats.md.
inline constexpr size_t kHeaderBytes = 5 * sizeof(uint64_t);

// Uses the host only. A `thread_count` of 0 means all threads.
absl::StatusOr<VerifyingKey> DeriveKey(Workload& workload, const Parameters& parameters,
                                       int thread_count);
absl::StatusOr<std::vector<VerifyingKey>> DeriveReleasedKeys(const Workload& workload,
                                                             const Parameters& parameters,
                                                             int thread_count);

// Returns kInvalidArgument if the file is not a key, and kFailedPrecondition if the key has another
// digest. Checks the header before it reads the remainder.
absl::StatusOr<VerifyingKey> ReadKey(const std::string& path, const Digest& expected_digest);

struct KeyShape {
  uint64_t public_value_count = 0;
  uint64_t first_table_height = 0;  // 0 if the key does not fix it
};

KeyShape ReadKeyShape(const VerifyingKey& key);

}  // namespace spillway::harness

#endif  // SPILLWAY_HARNESS_COMMAND_KEYS_H_
