#include "fallback/recovery/input_recomputation.h"

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>

#include "stark/strategy/status_tags.h"
#include "util/exceptions.h"
#include "util/status_macros.h"

namespace spillway {

bool IsHostOutOfMemory(const absl::Status& status) {
  return absl::IsResourceExhausted(status) && !HasTag(status, kCallerErrorTag);
}

absl::Status RunWithInputsFirst(ExecutionContext& context, StepRunner::Body body) {
  std::map<uint64_t, TilePtr> inputs;  // by Tile::sequence_number
  while (true) {
    Workspace workspace(context);
    absl::Status status = CatchExceptions([&] {
      for (const auto& [number, tile] : inputs) RETURN_IF_ERROR(workspace.Read(*tile).status());
      return body(workspace);
    });
    if (!IsHostOutOfMemory(status)) return status;
    const size_t input_count = inputs.size();
    for (const std::weak_ptr<Tile>& failed : workspace.failed_tiles()) {
      // A tile that the step itself defined no longer exists.
      if (const TilePtr tile = failed.lock()) inputs.emplace(tile->sequence_number, tile);
    }
    if (inputs.size() == input_count) return status;
  }
}

}  // namespace spillway
