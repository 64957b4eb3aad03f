// Every call that can fail returns an absl::Status or an absl::StatusOr.
#ifndef SPILLWAY_STATUS_H_
#define SPILLWAY_STATUS_H_

// Debian's Abseil includes <ciso646>, for which GCC warns. That must not fail a user's -Werror.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wcpp"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#pragma GCC diagnostic pop

#endif  // SPILLWAY_STATUS_H_
