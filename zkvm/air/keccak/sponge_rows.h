// The sponge tables' row generators.
#ifndef SPILLWAY_ZKVM_AIR_KECCAK_SPONGE_ROWS_H_
#define SPILLWAY_ZKVM_AIR_KECCAK_SPONGE_ROWS_H_

#include <cstdint>
#include <vector>

#include "spillway/field.h"
#include "spillway/keccak.h"
#include "spillway/row_generator.h"
#include "zkvm/air/keccak/keccak256.h"
#include "zkvm/air/keccak/permutation.h"
#include "zkvm/air/keccak/row_cursor.h"
#include "zkvm/air/keccak/sparse.h"
#include "zkvm/air/keccak/sponge.h"

namespace spillway::keccak_air {

// Both tables start with a state's limbs, followed by narrower columns.
inline std::vector<CellType> MakeStateCellTypes(int columns) {
  std::vector<CellType> types(kStateLimbs, CellType::kU64);
  types.resize(kStateLimbs + columns, CellType::kU32);
  return types;
}

struct AbsorbRows {
  static std::vector<CellType> GetCellTypes() {
    return MakeStateCellTypes(3 + 2 * kRateBytes + 2 * kStateLimbs);
  }

  SPILLWAY_INLINE void operator()(const Absorption* log, uint64_t row, RowWriter writer) const {
    const Absorption& step = log[row];
    const ThetaStep input = ThetaStep::Compute(step.block.XorInto(step.before));

    RowCursor out(writer);
    for (int i = 0; i < kStateLimbs; ++i) out.Put(GetSparseLimb(step.before, i));
    out.Put(1);
    out.Put(step.chained);
    out.Put(step.tag);
    for (const uint64_t lane : step.block.lanes) {
      for (int i = 0; i < kLaneBytes; ++i) out.Put(GetSparseByte(lane, i));
    }
    for (int i = 0; i < kRateBytes; ++i) out.Put(i >= step.block.message_bytes);
    for (int lane = 0; lane < keccak::kLanes; ++lane) {
      const uint64_t block = lane < keccak::kRateLanes ? step.block.lanes[lane] : 0;
      for (int i = 0; i < kLaneBytes; ++i) {
        out.Put(input.GetInputDigits(lane, i) + GetSparseByte(step.before[lane], i) +
                GetSparseByte(block, i));
      }
    }
  }
};

struct SqueezeRows {
  static std::vector<CellType> GetCellTypes() { return MakeStateCellTypes(2); }

  SPILLWAY_INLINE void operator()(const TaggedState* log, uint64_t row, RowWriter writer) const {
    RowCursor out(writer);
    for (int i = 0; i < kStateLimbs; ++i) out.Put(GetSparseLimb(log[row].state, i));
    out.Put(1);
    out.Put(log[row].tag);
  }
};

}  // namespace spillway::keccak_air

#endif  // SPILLWAY_ZKVM_AIR_KECCAK_SPONGE_ROWS_H_
