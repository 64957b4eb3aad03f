#ifndef SPILLWAY_UTIL_BYTE_SIZE_H_
#define SPILLWAY_UTIL_BYTE_SIZE_H_

#include <array>
#include <cstdint>
#include <string>

#include "absl/strings/str_format.h"

namespace spillway {

// "212.0 MiB", for messages.
inline std::string FormatByteSize(uint64_t bytes) {
  constexpr std::array kUnits = {"KiB", "MiB", "GiB", "TiB"};
  if (bytes < 1024) return absl::StrFormat("%d B", bytes);
  size_t unit = 0;
  auto amount = static_cast<double>(bytes) / 1024;
  for (; amount >= 1024 && unit + 1 < kUnits.size(); ++unit) amount /= 1024;
  return absl::StrFormat("%.1f %s", amount, kUnits[unit]);
}

}  // namespace spillway

#endif  // SPILLWAY_UTIL_BYTE_SIZE_H_
