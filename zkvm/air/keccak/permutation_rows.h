// The Keccak-f table's row generator. A row replays its permutation from the input, which costs
// far less than committing to the row.
#ifndef SPILLWAY_ZKVM_AIR_KECCAK_PERMUTATION_ROWS_H_
#define SPILLWAY_ZKVM_AIR_KECCAK_PERMUTATION_ROWS_H_

#include <array>
#include <cstdint>
#include <vector>

#include "spillway/field.h"
#include "spillway/keccak.h"
#include "spillway/row_generator.h"
#include "zkvm/air/keccak/lookups.h"
#include "zkvm/air/keccak/permutation.h"
#include "zkvm/air/keccak/row_cursor.h"
#include "zkvm/air/keccak/sparse.h"

namespace spillway::keccak_air {

class PermutationRows {
 public:
  PermutationRows() {
    for (int lane = 0; lane < keccak::kLanes; ++lane)
      cuts_[lane] = GetCutBit(keccak::RhoOffset(lane));
  }

  std::vector<CellType> GetCellTypes() const {
    size_t columns = 5 + 5 * CountLaneColumns(GetCutBit(1)) + 5 * CountLaneColumns(0) + kIotaBytes;
    for (const int cut : cuts_) columns += CountLaneColumns(cut);
    return std::vector(columns, CellType::kU32);
  }

  SPILLWAY_INLINE void operator()(const TaggedState* log, uint64_t row, RowWriter writer) const {
    TaggedState call = log[row / kRowsPerPermutation];
    const uint32_t step = row % kRowsPerPermutation;
    const bool last = step == keccak::kRounds;
    keccak::Permute(call.state, step);
    const ThetaStep theta =
        last ? ThetaStep{.a = call.state, .c = {}, .d = {}} : ThetaStep::Compute(call.state);

    RowCursor out(writer);
    out.Put(1);
    out.Put(step == 0);
    out.Put(last);
    out.Put(step);
    out.Put(call.tag);
    for (int lane = 0; lane < keccak::kLanes; ++lane) PutLane(out, theta.a[lane], cuts_[lane]);
    for (const uint64_t c : theta.c) PutLane(out, c, GetCutBit(1));
    for (const uint64_t d : theta.d) PutLane(out, d, 0);
    const uint64_t d_iota = theta.d[0] ^ GetPreviousRoundConstant(step);
    for (int i = 0; i < kIotaBytes; ++i) out.Put(GetSparseByte(d_iota, GetIotaByteIndex(i)));
  }

 private:
  static constexpr int CountLaneColumns(int cut) { return cut == 0 ? kLaneBytes : 2 * kLaneBytes; }

  SPILLWAY_INLINE static void PutLane(RowCursor& out, uint64_t lane, int cut) {
    for (int i = 0; i < kLaneBytes; ++i) {
      const uint32_t byte = GetSparseByte(lane, i);
      if (cut != 0) out.Put(byte % GetDigitWeight(cut));
      out.Put(byte / GetDigitWeight(cut));
    }
  }

  std::array<int, keccak::kLanes> cuts_;
};

}  // namespace spillway::keccak_air

#endif  // SPILLWAY_ZKVM_AIR_KECCAK_PERMUTATION_ROWS_H_
