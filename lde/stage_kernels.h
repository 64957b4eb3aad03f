// The stages of lde/stage.h on the host's SIMD unit, for one thread.
#ifndef SPILLWAY_LDE_STAGE_KERNELS_H_
#define SPILLWAY_LDE_STAGE_KERNELS_H_

#include <cstdint>
#include <optional>
#include <span>

#include "lde/column.h"
#include "lde/stage.h"
#include "spillway/field.h"

namespace spillway {

// The radix of every stage except the outermost, which may have a smaller one.
inline constexpr PowerOfTwo kRadix = PowerOfTwo::FromLog(4);

// The innermost stage gives each lane a whole group, and the widest vector has eight lanes.
inline constexpr PowerOfTwo kMinStagedPoints = kRadix * PowerOfTwo::FromLog(3);

// Four cache lines, which covers the memory latency.
inline constexpr uint64_t kPrefetchDistance = 32;

// Adjacent groups of a stage other than the innermost: one lane works on each. Their count is a
// multiple of kRadix. They have count * radix twiddles, in the order that the kernels read them.
struct Groups {
  Stage stage;
  uint64_t count;
  const uint64_t* twiddles;
  // Offset in words of the groups to prefetch. A group's points form more memory streams than the
  // hardware prefetcher can track.
  uint64_t prefetch_distance = kPrefetchDistance;
};

struct StageKernels {
  // Writes the twiddles of `count` groups from `offset` on: for evaluation on the coset of `shift`,
  // or for interpolation if there is none.
  void (*make_twiddles)(const Stage& stage, std::optional<Fp> shift, uint64_t offset,
                        uint64_t count, uint64_t* twiddles);

  // The outermost stage of interpolation. Returns whether every cell was canonical. It prefetches
  // the same groups of `next`.
  bool (*interpolate_cells)(const Groups& groups, Column from, Column next, uint64_t* to);

  void (*interpolate)(const Groups& groups, uint64_t* words);

  // The innermost interpolation and evaluation stages on `points` words, fused in registers. Coset
  // s uses kRadix twiddles from twiddles[s * kRadix] and writes out[s], which may alias `from`.
  void (*run_innermost)(const uint64_t* from, uint64_t points, std::span<const uint64_t> twiddles,
                        WordColumns out);

  // The outermost stage leaves canonical words.
  void (*evaluate)(const Groups& groups, uint64_t* words);
};

// The kernels for this CPU.
const StageKernels& GetStageKernels();

}  // namespace spillway

#endif  // SPILLWAY_LDE_STAGE_KERNELS_H_
