// A key is refused, or is the one encoding of what it parses to.
#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <span>

#include "spillway/verifier.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::span bytes(data, size);
  const absl::StatusOr<spillway::VerifyingKey> key = spillway::VerifyingKey::Parse(bytes);
  if (key.ok() && !std::ranges::equal(key->Serialize(), bytes)) std::abort();
  return 0;
}
