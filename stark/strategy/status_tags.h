// Records where an error came from. A status code cannot, since a callback may return any code.
// Tags are status payloads, and are removed before a status leaves the library.

#ifndef SPILLWAY_STARK_STRATEGY_STATUS_TAGS_H_
#define SPILLWAY_STARK_STRATEGY_STATUS_TAGS_H_

#include "absl/status/status.h"
#include "absl/strings/cord.h"
#include "absl/strings/string_view.h"

namespace spillway {

// The caller's own code returned the error. It ends the prove, and is returned unchanged.
inline constexpr absl::string_view kCallerErrorTag = "spillway/caller-error";
// Either the traces or a device's results are wrong, and a diagnosis must decide which.
inline constexpr absl::string_view kSuspectTag = "spillway/suspect";

// An OK status is returned as it is.
inline absl::Status AddTag(absl::Status status, absl::string_view tag) {
  status.SetPayload(tag, absl::Cord());
  return status;
}

inline bool HasTag(const absl::Status& status, absl::string_view tag) {
  return status.GetPayload(tag).has_value();
}

inline absl::Status RemoveTags(absl::Status status) {
  status.ErasePayload(kCallerErrorTag);
  status.ErasePayload(kSuspectTag);
  return status;
}

}  // namespace spillway

#endif  // SPILLWAY_STARK_STRATEGY_STATUS_TAGS_H_
