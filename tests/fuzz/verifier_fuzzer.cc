// With the key and the statement hostile too, the verifier still accepts or rejects.
#include <cstdint>
#include <cstdlib>

#include "tests/fuzz/case.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  absl::StatusOr<spillway::test::Case> input = spillway::test::Case::Parse({data, size});
  if (!input.ok()) return 0;
  // Any change moves the queries. With zeros to read, longer openings still reach every check.
  if (size % 8 != 0) input->proof.resize(input->proof.size() + (1 << 15));
  const absl::Status status = input->Check(input->proof);
  if (absl::IsInternal(status) || absl::IsResourceExhausted(status)) std::abort();
  return 0;
}
