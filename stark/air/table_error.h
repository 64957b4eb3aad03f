#ifndef SPILLWAY_STARK_AIR_TABLE_ERROR_H_
#define SPILLWAY_STARK_AIR_TABLE_ERROR_H_

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "stark/air/spec.h"

namespace spillway {

// Returns kInvalidArgument, with the table's name followed by the concatenated `problem`.
template <class... Parts>
absl::Status TableError(const TableSpec& table, const Parts&... problem) {
  return absl::InvalidArgumentError(absl::StrCat("table \"", table.name, "\": ", problem...));
}

}  // namespace spillway

#endif  // SPILLWAY_STARK_AIR_TABLE_ERROR_H_
