// A witness or a block file parses to no more than its own size, or gets a short, printable error.
#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "absl/strings/ascii.h"
#include "ethereum/rpc/replies.h"

namespace {

void CheckError(const absl::Status& status) {
  if (status.ok()) return;
  if (!absl::IsInvalidArgument(status) || status.message().size() > 400 ||
      !std::ranges::all_of(status.message(), absl::ascii_isprint)) {
    std::abort();
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string_view contents(reinterpret_cast<const char*>(data), size);
  const absl::StatusOr<std::string> block = spillway::ethereum::ParseBlock(contents);
  CheckError(block.status());
  if (block.ok() && (block->empty() || block->size() > size)) std::abort();

  const absl::StatusOr<spillway::ethereum::Witness> witness =
      spillway::ethereum::ParseWitness(contents);
  CheckError(witness.status());
  if (!witness.ok()) return 0;
  size_t parsed_size = 0;
  for (const auto* list : {&witness->state, &witness->codes, &witness->headers}) {
    for (const std::string& entry : *list) parsed_size += entry.size();
  }
  if (parsed_size > size) std::abort();
  return 0;
}
