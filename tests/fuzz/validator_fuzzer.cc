// The native validator accepts or rejects on any packed input. Hashes shield tries and bytecode
// from these mutations, so trie_fuzzer.cc and evm_fuzzer.cc supply them directly.
#include <cstdint>
#include <cstdlib>
#include <vector>

#include "ethereum/block/native.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::vector<uint8_t> aligned(data, data + size);
  const absl::Status status =
      spillway::validator::ValidateNatively(spillway::validator::kMainnet, aligned).status();
  if (!status.ok() && !absl::IsFailedPrecondition(status)) std::abort();
  return 0;
}
