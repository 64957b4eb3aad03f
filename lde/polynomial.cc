#include "lde/polynomial.h"

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "lde/domain.h"

namespace spillway {

// The Stockham transform, which keeps natural order by alternating between two arrays.
std::vector<Fp> Interpolate(std::span<const uint64_t> values) {
  const uint64_t size = values.size();
  const std::vector<Fp> roots =
      ComputePowers(Inverse(RootOfUnity(PowerOfTwo::AtLeast(size))), size / 2);
  const Fp scale = Inverse(Fp(size));
  std::vector<Fp> from(size);
  std::vector<Fp> to(size);
  for (uint64_t i = 0; i < size; ++i) from[i] = Fp(values[i]) * scale;
  for (uint64_t run = 1; run < size; run *= 2, std::swap(from, to)) {
    for (uint64_t i = 0; i < size / 2; ++i) {
      const uint64_t start = i - i % run;
      to[i + start] = from[i] + from[i + size / 2];
      to[i + start + run] = (from[i] - from[i + size / 2]) * roots[start];
    }
  }
  return from;
}

}  // namespace spillway
