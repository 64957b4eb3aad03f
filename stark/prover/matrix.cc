#include "stark/prover/matrix.h"

#include <algorithm>
#include <cstdint>
#include <vector>

#include "stark/tiles/workspace.h"
#include "util/status_macros.h"

namespace spillway {

std::vector<Fp> CosetShifts(PowerOfTwo rows, PowerOfTwo blowup, uint64_t first, uint64_t count) {
  std::vector<Fp> shifts(count);
  for (uint64_t i = 0; i < count; ++i) shifts[i] = CosetShift(rows, blowup, first + i);
  return shifts;
}

std::vector<ColumnRefs> DefineExtension(TileStore& store, PowerOfTwo rows,
                                        std::span<const ColumnRef> columns,
                                        const std::vector<Fp>& shifts) {
  std::vector<ColumnRefs> cosets(shifts.size());
  const uint64_t width = store.GetTileWidth(rows.value());
  for (uint64_t first = 0; first < columns.size(); first += width) {
    const auto block = columns.subspan(first, std::min(width, columns.size() - first));
    const auto compute = [rows, shifts, source = ColumnRefs(block.begin(), block.end())](
                             Workspace& workspace, const Block& out) {
      ASSIGN_OR_RETURN(const Lease lease, workspace.Read(source));
      return workspace.Submit(Extend{rows, lease.columns, shifts, out.words()});
    };
    const TilePtr tile =
        store.Define(rows.value(), block.size() * shifts.size(), Origin::kExtension, compute);
    for (const ColumnRef& ref : GetColumns(tile)) cosets[ref.index % shifts.size()].push_back(ref);
  }
  return cosets;
}

void Matrix::Append(TileStore& store, const ColumnRefs& columns) {
  trace.append_range(columns);
  const std::vector<ColumnRefs> added =
      DefineExtension(store, rows, columns, CosetShifts(rows, blowup, 0, blowup.value()));
  for (size_t c = 0; c < cosets.size(); ++c) cosets[c].append_range(added[c]);
}

}  // namespace spillway
