// An AIR file is refused as unreadable, or is the one encoding of an AIR that can be laid out.
#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <span>

#include "spillway/air.h"
#include "stark/air/builder.h"
#include "stark/protocol/key.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::span bytes(data, size);
  const absl::StatusOr<spillway::Air> air = spillway::Air::Parse(bytes);
  if (!air.ok()) {
    if (!absl::IsInvalidArgument(air.status())) std::abort();
    return 0;
  }
  if (!std::ranges::equal(air->Serialize().value(), bytes)) std::abort();
  const auto key = spillway::KeyData::Derive({}, air->builder().Build().value().spec);
  // It may still be refused, for a degree that is too high.
  if (!key.ok() && !absl::IsInvalidArgument(key.status())) std::abort();
  return 0;
}
