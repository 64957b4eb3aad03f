// Under one key and statement, read from the file proof.case, only the honest proof is accepted.
#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <span>
#include <vector>

#include "tests/fuzz/case.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const spillway::test::Case honest = [] {
    std::ifstream file("proof.case", std::ios::binary);
    const std::vector<uint8_t> bytes(std::istreambuf_iterator<char>(file), {});
    return spillway::test::Case::Parse(bytes).value();
  }();
  const std::span bytes(data, size);
  const absl::Status status = honest.Check(bytes);
  const bool right =
      std::ranges::equal(bytes, honest.proof) ? status.ok() : absl::IsFailedPrecondition(status);
  if (!right || (status.ok() && !spillway::ReadParameters(bytes).ok())) std::abort();
  return 0;
}
