// The low-degree extension on the host.
#ifndef SPILLWAY_LDE_EXTEND_H_
#define SPILLWAY_LDE_EXTEND_H_

#include <cstdint>
#include <span>

#include "lde/column.h"
#include "lde/domain.h"
#include "spillway/field.h"

namespace spillway {

// The workspace size for ExtendColumns, in words: at most about 0.5 MiB times (shifts + 1).
uint64_t CountExtendWorkspaceWords(PowerOfTwo rows, uint64_t shifts);

// Evaluates the interpolant of column c on the coset shifts[s] H, in natural order, into out[c *
// shifts.size() + s]. Returns whether every cell was below p; if not, `out` is undefined.
[[nodiscard]] bool ExtendColumns(PowerOfTwo rows, std::span<const Column> columns,
                                 std::span<const Fp> shifts, WordColumns out, uint64_t* workspace);

}  // namespace spillway

#endif  // SPILLWAY_LDE_EXTEND_H_
