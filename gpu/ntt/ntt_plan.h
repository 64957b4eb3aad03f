// How the stages of lde/stage.h are grouped into passes over device memory.
//
// The innermost stages form the contiguous pass, which ends the interpolation and starts the
// evaluation on every coset, so coefficients are never stored to memory. The rest form strided
// passes (at most one up to 2^22 rows): outermost first to interpolate, and reversed to evaluate.
#ifndef SPILLWAY_GPU_NTT_NTT_PLAN_H_
#define SPILLWAY_GPU_NTT_NTT_PLAN_H_

#include <array>
#include <cstdint>
#include <vector>

#include "lde/domain.h"
#include "lde/stage.h"
#include "spillway/field.h"

namespace spillway::ntt {

// What one block owns in a pass: `lanes` adjacent transforms, whose points lie `stride` words
// apart in the column.
struct Tile {
  std::array<uint32_t, 3> radices;  // outermost first; zero for none
  uint32_t lanes;
  uint32_t stride;  // zero if it is known only at run time
  uint32_t threads;
  uint32_t resident_blocks;  // on one multiprocessor; this caps a thread's registers
  int first_stage = 0;       // earlier stages run in a strided pass

  constexpr bool is_contiguous() const { return stride == 1; }
  constexpr int stages() const { return radices[2] != 0 ? 3 : radices[1] != 0 ? 2 : 1; }
  // How many of the tile's points the groups of this stage span.
  constexpr uint32_t span(int stage) const {
    return stage == stages() ? 1 : radices[stage] * span(stage + 1);
  }
  constexpr uint32_t points() const { return span(0); }
  constexpr uint32_t words() const { return points() * lanes; }
};

// A contiguous pass has tiles of this many words, and shorter columns need no passes.
inline constexpr uint32_t kContiguousWords = 4096;

// A column of up to 2^22 rows uses the tile that spans it, then the tile that spans that tile's
// stride. Taller columns first use kOuterTile as often as needed. A one-stage strided pass is
// memory-bound, so where possible it also takes over the contiguous pass's first stage.
inline constexpr std::array kTiles = {
    Tile{{16, 16, 16}, 1, 1, 256, 2}, Tile{{16, 16, 16}, 1, 1, 256, 2, /*first_stage=*/1},
    Tile{{2}, 1024, 4096, 256, 4},    Tile{{8, 8}, 32, 256, 256, 4},
    Tile{{16, 8}, 32, 256, 256, 3},   Tile{{16, 16}, 16, 256, 256, 3},
    Tile{{32, 16}, 16, 256, 256, 2},  Tile{{32, 32}, 8, 256, 256, 2},
    Tile{{16, 8}, 32, 4096, 256, 3},  Tile{{16, 16}, 16, 4096, 256, 3},
    Tile{{32, 16}, 16, 4096, 256, 2}, Tile{{32, 32}, 8, 4096, 256, 2},
    Tile{{16, 16}, 16, 0, 256, 3},
};
inline constexpr int kOuterTile = kTiles.size() - 1;

struct Pass {
  int tile;
  PowerOfTwo stride;
};

// Both lists are outermost first. Below kContiguousWords rows there are no passes, and every
// stage has radix 2.
struct Plan {
  std::vector<Pass> passes;
  std::vector<Stage> stages;
};

Plan MakePlan(PowerOfTwo rows);

// The twiddles of one direction (interpolation, or one coset) are one table of `span` entries per
// stage, indexed by row % span. Returns the word offset of that stage's table.
SPILLWAY_INLINE uint64_t TableStart(uint64_t rows, uint64_t span) {
  return span == rows ? 0 : rows + span;
}

// The total size, in words, of the twiddle tables of one direction.
uint64_t TwiddleWords(const Plan& plan);

// Writes one entry of a stage's table: for interpolation if `shift` is zero, and otherwise for
// evaluation on that coset.
SPILLWAY_INLINE void WriteTwiddle(const Stage& stage, Fp shift, uint64_t entry, uint64_t* tables) {
  const uint64_t k = entry >> stage.stride.log();
  const uint64_t offset = entry % stage.stride.value();
  const Fp twiddle = shift == Fp() ? InterpolationTwiddle(stage, k, offset)
                                   : EvaluationTwiddle(stage, shift, k, offset);
  const uint64_t span = (stage.radix * stage.stride).value();
  tables[TableStart(stage.points.value(), span) + entry] = twiddle.value();
}

}  // namespace spillway::ntt

#endif  // SPILLWAY_GPU_NTT_NTT_PLAN_H_
