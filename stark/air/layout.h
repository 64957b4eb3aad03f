// A table's LogUp columns and quotient parts, and one index space for all of its columns.
#ifndef SPILLWAY_STARK_AIR_LAYOUT_H_
#define SPILLWAY_STARK_AIR_LAYOUT_H_

#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "field/extension.h"
#include "lde/domain.h"
#include "stark/air/spec.h"

namespace spillway {

struct Range {
  uint32_t begin = 0;
  uint32_t end = 0;

  uint32_t size() const { return end - begin; }
};

struct TableLayout {
  // Base-field columns, in this order. The first four are committed.
  Range preprocessed;
  Range main;
  Range aux;       // a cubic column for each group; the last is the running sum
  Range quotient;  // a cubic column for each part
  Range periodic;

  std::vector<Range> groups;      // interaction ranges; each group shares one aux column
  std::vector<bool> opens_next;   // by committed column
  uint32_t constraint_count = 0;  // the table's constraints, plus one for each group
  PowerOfTwo min_rows;

  uint32_t committed_width() const { return quotient.end; }
  uint32_t parts() const { return quotient.size() / kExtensionDegree; }
  uint32_t GetGroupColumn(uint32_t group) const { return aux.begin + kExtensionDegree * group; }
  uint32_t GetPartColumn(uint32_t part) const { return quotient.begin + kExtensionDegree * part; }
  uint32_t GetColumnIndex(const Node& node) const;
};

// `table` has passed Validate. Fails if a degree is too high.
absl::StatusOr<TableLayout> ComputeLayout(const AirSpec& air, const TableSpec& table);

}  // namespace spillway

#endif  // SPILLWAY_STARK_AIR_LAYOUT_H_
