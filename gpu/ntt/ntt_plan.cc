#include "gpu/ntt/ntt_plan.h"

#include <algorithm>
#include <cstdint>

#include "lde/domain.h"

namespace spillway::ntt {

Plan MakePlan(PowerOfTwo rows) {
  Plan plan;
  PowerOfTwo stride = rows;
  const auto add_stage = [&](uint32_t points) {
    const PowerOfTwo radix = PowerOfTwo::AtLeast(points);
    stride = stride / radix;
    plan.stages.push_back({rows, radix, stride});
  };
  const auto add_pass = [&](int tile) {
    const Tile& shape = kTiles[tile];
    for (int s = shape.first_stage; s < shape.stages(); ++s) add_stage(shape.radices[s]);
    plan.passes.push_back({tile, stride});
  };

  if (rows.value() < kContiguousWords) {
    while (stride.log() > 0) add_stage(2);
    return plan;
  }
  const auto spans_the_rest = [&](const Tile& tile) {
    return uint64_t{tile.span(tile.first_stage)} * tile.stride == stride.value();
  };
  while (stride.log() > 0) {
    const auto* const tile = std::find_if(kTiles.begin(), &kTiles[kOuterTile], spans_the_rest);
    add_pass(static_cast<int>(tile - kTiles.begin()));
  }
  return plan;
}

uint64_t TwiddleWords(const Plan& plan) {
  if (plan.stages.empty()) return 1;
  const Stage& outermost = plan.stages.front();
  return outermost.points.value() + 2 * outermost.stride.value();
}

}  // namespace spillway::ntt
