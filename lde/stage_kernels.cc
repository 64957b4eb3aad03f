#include "lde/stage_kernels.h"

#include <cstdint>
#include <optional>
#include <span>
#include <type_traits>
#include <utility>

#include "lde/cells.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lde/stage_kernels.cc"
#include "hwy/foreach_target.h"
// Per-target headers come after foreach_target.h.
#include "field/fp_vector-inl.h"
#include "field/wide_vector-inl.h"
#include "field/words-inl.h"
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace spillway::HWY_NAMESPACE {
namespace {

constexpr int kFullRadix = kRadix.value();

// Row k of a group's twiddles is row 1 to the power k. Row 0 would be all ones, and is left unset.
SPILLWAY_KERNEL void MakeTwiddles(const Stage& stage, std::optional<Fp> shift, uint64_t offset,
                                  uint64_t count, uint64_t* twiddles) {
  const Fp first = shift.has_value() ? EvaluationTwiddle(stage, *shift, 1, offset)
                                     : InterpolationTwiddle(stage, 1, offset);
  const Fp ratio =
      shift.has_value() ? EvaluationTwiddle(stage, Fp(1), 1, 1) : InterpolationTwiddle(stage, 1, 1);
  const FpVector step(Pow(ratio, kLanes));
  const uint64_t radix = stage.radix.value();
  FpVector base = Geometric<FpVector>(first, ratio, 0);
  for (uint64_t i = 0; i < count; i += kLanes, base = base * step) {
    uint64_t* rows = twiddles + i * radix;
    base.Store(rows + kLanes);
    for (uint64_t k = 2; k < radix; ++k) {  // halving k keeps the chain of products short
      const FpVector half = FpVector::Load(rows + k / 2 * kLanes);
      (half * FpVector::Load(rows + (k - k / 2) * kLanes)).Store(rows + k * kLanes);
    }
  }
}

// Calls run(k) for each k below kCount, unrolled so that arrays indexed by k stay in registers.
template <int kCount, class Run>
void Unroll(const Run& run) {
  [&]<int... kIndex>(std::integer_sequence<int, kIndex...> /*all*/)
      HWY_ATTR { (run(kIndex), ...); }(std::make_integer_sequence<int, kCount>());
}

template <bool kInverse, int kPoints, class Store>
void Transform(WideVector (&x)[kPoints], const Store& store) {
  TransformGroup<kInverse>(x, store, std::make_integer_sequence<int, kPoints>());
}

template <int kPoints>
void Prefetch(const void* group, uint64_t stride_bytes) {
  Unroll<kPoints>([&](int k) {
    __builtin_prefetch(static_cast<const uint8_t*>(group) + k * stride_bytes, 0, 2);
  });
}

// `load(i, words)` reads the groups at offset i.
template <int kPoints, class Load>
void InterpolateGroups(const Groups& groups, const Load& load, uint64_t* to) {
  const uint64_t stride = groups.stage.stride.value();
  const uint64_t count = groups.count;
  const uint64_t* twiddles = groups.twiddles;
  for (uint64_t i = 0; i < count; i += kLanes, twiddles += kPoints * kLanes) {
    Words words[kPoints];
    load(i, words);
    Prefetch<kPoints>(to + i + groups.prefetch_distance, stride * sizeof(uint64_t));
    WideVector x[kPoints];
    Unroll<kPoints>([&](int k) HWY_ATTR { x[k] = WideVector::From(words[k]); });
    Transform<true>(x, [&](int k, const Words& word) HWY_ATTR {
      const Words twiddled =
          k == 0 ? word : MultiplyWords(word, Words::Load(twiddles + k * kLanes));
      twiddled.Store(to + k * stride + i);
    });
  }
}

template <int kPoints>
SPILLWAY_KERNEL bool InterpolateCellsAs(const Groups& groups, Column from, Column next,
                                        uint64_t* to) {
  const uint64_t stride = groups.stage.stride.value();
  Words largest(uint64_t{0});
  const auto load = [&](uint64_t i, Words* words) HWY_ATTR {
    Prefetch<kPoints>(Skip(next, i).data, stride * SizeOf(next.type));
    VisitCells(from, [&]<class Cell>(const Cell* cells) HWY_ATTR {
      Unroll<kPoints>([&](int k) HWY_ATTR {
        words[k] = Words::Load(cells + k * stride + i);
        if constexpr (std::is_same_v<Cell, uint64_t>) {
          largest = Words(hn::Max(largest.raw, words[k].raw));
        }
      });
    });
  };
  InterpolateGroups<kPoints>(groups, load, to);
  return hn::AllTrue(WordTag(), hn::Lt(largest.raw, Words(kModulus).raw));
}

bool InterpolateCells(const Groups& groups, Column from, Column next, uint64_t* to) {
  constexpr decltype(&InterpolateCells) kByLogRadix[] = {
      nullptr, InterpolateCellsAs<2>, InterpolateCellsAs<4>, InterpolateCellsAs<8>,
      InterpolateCellsAs<16>};
  return kByLogRadix[groups.stage.radix.log()](groups, from, next, to);
}

SPILLWAY_KERNEL void Interpolate(const Groups& groups, uint64_t* words) {
  const uint64_t stride = groups.stage.stride.value();
  const auto load = [&](uint64_t i, Words* group) HWY_ATTR {
    Unroll<kFullRadix>([&](int k) HWY_ATTR { group[k] = Words::Load(words + k * stride + i); });
  };
  InterpolateGroups<kFullRadix>(groups, load, words);
}

// Transposes between kLanes consecutive groups and one vector for each point of a group.
void TransposeGroups(Words (&words)[kFullRadix], bool to_points, const auto& move) {
  constexpr int kSquares = kFullRadix / kLanes;
  Unroll<kSquares>([&](int square) HWY_ATTR {
    Words* rows = words + square * kLanes;
    if (!to_points) Transpose(rows);
    Unroll<kLanes>([&](int row) HWY_ATTR { move(rows[row], row * kFullRadix + square * kLanes); });
    if (to_points) Transpose(rows);
  });
}

SPILLWAY_KERNEL void RunInnermost(const uint64_t* from, uint64_t points,
                                  std::span<const uint64_t> twiddles, WordColumns out) {
  for (uint64_t i = 0; i < points; i += kFullRadix * kLanes) {
    Words words[kFullRadix];
    TransposeGroups(words, true, [&](Words& row, uint64_t word_offset) HWY_ATTR {
      row = Words::Load(from + i + word_offset);
    });
    WideVector x[kFullRadix];
    Unroll<kFullRadix>([&](int k) HWY_ATTR { x[k] = WideVector::From(words[k]); });
    Words coefficients[kFullRadix];
    Transform<true>(x, [&](int k, const Words& word) HWY_ATTR { coefficients[k] = word; });
    for (uint64_t coset = 0; coset * kFullRadix < twiddles.size(); ++coset) {
      Unroll<kFullRadix>([&](int k) HWY_ATTR {
        x[k] = WideVector::Product(coefficients[k], Words(twiddles[coset * kFullRadix + k]));
      });
      Transform<false>(x, [&](int k, const Words& word) HWY_ATTR { words[k] = word; });
      TransposeGroups(words, false, [&](Words& row, uint64_t word_offset) HWY_ATTR {
        row.Store(out[coset] + i + word_offset);
      });
    }
  }
}

template <int kPoints, bool kCanonical>
SPILLWAY_KERNEL void EvaluateAs(const Groups& groups, uint64_t* words) {
  const uint64_t stride = groups.stage.stride.value();
  const uint64_t* twiddles = groups.twiddles;
  for (const uint64_t* end = words + groups.count; words < end; words += kLanes) {
    WideVector x[kPoints];
    Unroll<kPoints>([&](int k) HWY_ATTR {
      const Words word = Words::Load(words + k * stride);
      x[k] = k == 0 ? WideVector::From(word)
                    : WideVector::Product(word, Words::Load(twiddles + k * kLanes));
    });
    Prefetch<kPoints>(words + groups.prefetch_distance, stride * sizeof(uint64_t));
    Transform<false>(x, [&](int k, const Words& word) HWY_ATTR {
      (kCanonical ? FpVector(word).words() : word).Store(words + k * stride);
    });
    twiddles += kPoints * kLanes;
  }
}

void Evaluate(const Groups& groups, uint64_t* words) {
  constexpr decltype(&Evaluate) kByLogRadix[] = {nullptr, EvaluateAs<2, true>, EvaluateAs<4, true>,
                                                 EvaluateAs<8, true>, EvaluateAs<16, true>};
  const Stage& stage = groups.stage;
  const bool outermost = stage.radix * stage.stride == stage.points;
  (outermost ? kByLogRadix[stage.radix.log()] : EvaluateAs<kFullRadix, false>)(groups, words);
}

const StageKernels& GetKernels() {
  static constexpr StageKernels kKernels = {MakeTwiddles, InterpolateCells, Interpolate,
                                            RunInnermost, Evaluate};
  return kKernels;
}

}  // namespace
}  // namespace spillway::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace spillway {

HWY_EXPORT(GetKernels);

const StageKernels& GetStageKernels() { return HWY_DYNAMIC_DISPATCH(GetKernels)(); }

}  // namespace spillway
#endif
