// What a block does in each pass of gpu/ntt/ntt_plan.h. The code is written against a Block, so
// that tests can run it on the host one thread at a time. A Block has:
//   shared()                kSharedWords<tile> words of shared memory
//   Each(body)              calls body(thread) for each of its threads
//   Sync(), SyncWarp()      barriers; a body may read other threads' writes only in a later Each
//   GetThreadWords(thread)  that thread's private words, which persist across calls to Each
#ifndef SPILLWAY_GPU_NTT_NTT_PASSES_H_
#define SPILLWAY_GPU_NTT_NTT_PASSES_H_

#include <array>
#include <cstdint>
#include <utility>

#include "field/wide.h"
#include "gpu/ntt/ntt_plan.h"
#include "lde/cells.h"
#include "lde/column.h"
#include "lde/stage.h"
#include "spillway/field.h"

namespace spillway::ntt {

inline constexpr uint32_t kMaxCosets = 8;

// Arguments shared by all passes of one Extend. Interpolation uses each column's last coset.
struct Job {
  uint64_t rows;
  uint32_t cosets;
  const uint64_t* interpolation_twiddles;
  std::array<const uint64_t*, kMaxCosets> evaluation_twiddles;
  WordColumns out;
  uint32_t* bad_cell;  // set to 1 if an input cell is not below p

  SPILLWAY_INLINE uint64_t* Coset(uint32_t column, uint32_t coset) const {
    return out[uint64_t{column} * cosets + coset];
  }
  SPILLWAY_INLINE uint64_t* Work(uint32_t column) const { return Coset(column, cosets - 1); }
};

template <int kTile>
using ThreadWords = std::array<uint64_t, kTiles[kTile].words() / kTiles[kTile].threads>;

// Calls body(i) for each i below kCount. Arrays stay in registers only under constant indices.
template <uint32_t kCount, class Body>
SPILLWAY_INLINE void Unrolled(const Body& body) {
#ifdef __CUDA_ARCH__
#pragma unroll
#endif
  for (uint32_t i = 0; i < kCount; ++i) body(i);
}

// Cells are read only once, so their loads bypass L1, which then holds the twiddles.
template <class Cell>
SPILLWAY_INLINE Cell ReadOnce(const Cell* from) {
#ifdef __CUDA_ARCH__
  return __ldcg(from);
#else
  return *from;
#endif
}

SPILLWAY_INLINE uint64_t ReadTwiddle(const uint64_t* from) {
#ifdef __CUDA_ARCH__
  return __ldg(from);
#else
  return *from;
#endif
}

// Where a tile lies in its column. Word point * lanes + lane of the tile is at row
// first + point * stride + lane.
template <int kTile>
class TilePosition {
 public:
  SPILLWAY_INLINE TilePosition(uint64_t rows, PowerOfTwo stride, uint32_t tile)
      : rows_(rows), stride_(kStride != 0 ? kStride : static_cast<uint32_t>(stride.value())) {
    offset_ = (tile * kLanes) & (stride_ - 1);
    first_ = (tile * kLanes - offset_) * kPoints + offset_;
  }

  SPILLWAY_INLINE uint32_t first() const { return first_; }
  SPILLWAY_INLINE uint32_t RowsTo(uint32_t word) const {
    return word / kLanes * stride_ + word % kLanes;
  }
  // The tile's first twiddle, for the stage whose groups span this many of its points.
  SPILLWAY_INLINE uint64_t FirstTwiddle(uint32_t span) const {
    return TableStart(rows_, uint64_t{span} * stride_) + offset_;
  }

 private:
  static constexpr uint32_t kLanes = kTiles[kTile].lanes;
  static constexpr uint32_t kPoints = kTiles[kTile].points();
  static constexpr uint32_t kStride = kTiles[kTile].stride;

  uint64_t rows_;
  uint32_t stride_;
  uint32_t offset_;
  uint32_t first_;
};

// The shared-memory index of a word of the tile. With fewer than 16 lanes, the innermost stage's
// groups would all start in the same bank, so each group is followed by padding.
template <int kTile>
SPILLWAY_INLINE constexpr uint32_t Padded(uint32_t word) {
  constexpr Tile kShape = kTiles[kTile];
  constexpr uint32_t kGroup = kShape.span(kShape.stages() - 1) * kShape.lanes;
  return kShape.lanes < 16 ? word + word / kGroup * kShape.lanes : word;
}

template <int kTile>
inline constexpr uint32_t kSharedWords = kTiles[kTile].stages() > 1
                                             ? Padded<kTile>(kTiles[kTile].words())
                                             : 0;

// One thread's groups in one stage. Its slots hold their words, one group after another.
//
// The thread index and the slot index map to disjoint bits of the word index. So every address is a
// per-thread base plus a per-slot offset, which is an immediate operand.
template <int kTile, int kStage>
class ThreadFragment {
 public:
  using Words = ThreadWords<kTile>;
  static constexpr uint32_t kSlots = std::tuple_size_v<Words>;
  static constexpr bool kOutermost = kStage == kTiles[kTile].first_stage;
  static constexpr bool kInnermost = kStage + 1 == kTiles[kTile].stages();

  SPILLWAY_INLINE ThreadFragment(const TilePosition<kTile>& position, uint32_t thread)
      : position_(position), word_(GetFirstWord(thread)) {}

  template <class Cell>
  SPILLWAY_INLINE void Load(const Cell* column, Words& words) const {
    column += position_.first() + position_.RowsTo(word_);
    Unrolled<kSlots>(
        [&](uint32_t i) { words[i] = ReadOnce(column + position_.RowsTo(GetWord(i))); });
  }

  // Returns whether every cell is below p.
  SPILLWAY_INLINE bool LoadCells(const Column& column, Words& words) const {
    bool canonical = true;
    VisitCells(column, [&](const auto* cells) {
      Load(cells, words);
      if constexpr (sizeof(*cells) == sizeof(uint64_t)) {
        Unrolled<kSlots>([&](uint32_t i) { canonical &= words[i] < kModulus; });
      }
    });
    return canonical;
  }

  SPILLWAY_INLINE void Store(const Words& words, uint64_t* column) const {
    column += position_.first() + position_.RowsTo(word_);
    Unrolled<kSlots>([&](uint32_t i) { column[position_.RowsTo(GetWord(i))] = words[i]; });
  }

  SPILLWAY_INLINE void LoadShared(const uint64_t* shared, Words& words) const {
    shared += Padded<kTile>(word_);
    Unrolled<kSlots>([&](uint32_t i) { words[i] = shared[Padded<kTile>(GetWord(i))]; });
  }

  SPILLWAY_INLINE void StoreShared(const Words& words, uint64_t* shared) const {
    shared += Padded<kTile>(word_);
    Unrolled<kSlots>([&](uint32_t i) { shared[Padded<kTile>(GetWord(i))] = words[i]; });
  }

  // Loads the twiddles of stage kOf, which is kStage or kStage - 1, for this fragment's words.
  template <int kOf>
  SPILLWAY_INLINE Words Twiddles(const uint64_t* tables) const {
    constexpr uint32_t kSpan = kTiles[kTile].span(kOf);
    constexpr uint32_t kSpanWords = kSpan * kTiles[kTile].lanes;
    Words twiddles;
    tables += position_.FirstTwiddle(kSpan);
    if constexpr (kOf != kStage && kGap == 1) {
      // This table is a symmetric matrix. Reading its transpose coalesces a warp's loads.
      static_assert(kSpan == kRadix * kRadix && kSlots == kRadix);
      tables += word_ % kSpan / kRadix;
      Unrolled<kSlots>([&](uint32_t i) { twiddles[i] = ReadTwiddle(tables + i * kRadix); });
    } else {
      tables += position_.RowsTo(word_ % kSpanWords);
      Unrolled<kSlots>([&](uint32_t i) {
        twiddles[i] = ReadTwiddle(tables + position_.RowsTo(GetWord(i) % kSpanWords));
      });
    }
    return twiddles;
  }

  // Transforms each group in place, after multiplying inputs k >= kFirstTwiddled by `twiddles`.
  template <bool kInverse, uint32_t kFirstTwiddled>
  SPILLWAY_INLINE static void Transform(Words& words, const Words& twiddles) {
    Unrolled<kSlots / kRadix>([&](uint32_t group) {
      const uint32_t first = group * kRadix;
      Wide x[kRadix];
      Unrolled<kRadix>([&](uint32_t k) {
        const uint64_t word = words[first + k];
        x[k] = k + 1 > kFirstTwiddled ? Wide::Product(word, twiddles[first + k]) : Wide::From(word);
      });
      TransformGroup<kInverse>(
          x, [&](uint32_t k, uint64_t word) { words[first + k] = word; },
          std::make_integer_sequence<int, kRadix>());
    });
  }

  // Multiplies each group's outputs by `twiddles`, skipping output 0, whose twiddle is 1.
  SPILLWAY_INLINE static void Twiddle(Words& words, const Words& twiddles) {
    Unrolled<kSlots>([&](uint32_t i) {
      if (i % kRadix != 0) words[i] = Wide::Product(words[i], twiddles[i]).Biased().Narrow();
    });
  }

  // The barrier between kStage and kStage + 1. SyncWarp suffices if no word changes warp.
  template <class Block>
  SPILLWAY_INLINE static void SyncWithInner(Block& block) {
    constexpr bool kOneGroupEach = kRadix == kSlots && kTiles[kTile].radices[kStage + 1] == kSlots;
    if constexpr (kOneGroupEach && kGap <= 32) {
      block.SyncWarp();
    } else {
      block.Sync();
    }
  }

 private:
  static constexpr uint32_t kThreads = kTiles[kTile].threads;
  static constexpr uint32_t kRadix = kTiles[kTile].radices[kStage];
  // The distance, in words of the tile, between consecutive points of a group.
  static constexpr uint32_t kGap = kTiles[kTile].span(kStage + 1) * kTiles[kTile].lanes;

  SPILLWAY_INLINE static constexpr uint32_t GetFirstWord(uint32_t group) {
    return group / kGap * (kGap * kRadix) + group % kGap;
  }
  SPILLWAY_INLINE static constexpr uint32_t GetWord(uint32_t slot) {
    return GetFirstWord(slot / kRadix * kThreads) + slot % kRadix * kGap;
  }

  TilePosition<kTile> position_;
  uint32_t word_;
};

// Runs a tile's stages from kStage inwards. load(fragment, words) supplies the input, and
// store(fragment, thread, words) receives the output. A stage's twiddles are applied by the next
// stage, which loads them before its barrier; `store` must apply those of the innermost stage.
template <int kTile, int kStage = kTiles[kTile].first_stage, class Block, class Load, class Store>
SPILLWAY_INLINE void InterpolateTile(Block& block, const TilePosition<kTile>& position,
                                     const uint64_t* tables, const Load& load, const Store& store) {
  using Fragment = ThreadFragment<kTile, kStage>;
  block.Each([&](uint32_t thread) {
    const Fragment fragment(position, thread);
    ThreadWords<kTile> words;
    if constexpr (Fragment::kOutermost) {
      load(fragment, words);
      Fragment::template Transform<true, Fragment::kSlots>(words, words);
    } else {
      const ThreadWords<kTile> twiddles = fragment.template Twiddles<kStage - 1>(tables);
      ThreadFragment<kTile, kStage - 1>::SyncWithInner(block);
      fragment.LoadShared(block.shared(), words);
      Fragment::template Transform<true, 0>(words, twiddles);
    }
    if constexpr (Fragment::kInnermost) {
      store(fragment, thread, words);
    } else {
      fragment.StoreShared(words, block.shared());
    }
  });
  if constexpr (!Fragment::kInnermost) {
    InterpolateTile<kTile, kStage + 1>(block, position, tables, load, store);
  }
}

// Runs a tile's stages from kStage outwards, from load(fragment, thread, words) to column `out`. If
// `again`, it adds a barrier so that the next call can reuse the shared memory.
template <int kTile, int kStage = kTiles[kTile].stages() - 1, class Block, class Load>
SPILLWAY_INLINE void EvaluateTile(Block& block, const TilePosition<kTile>& position,
                                  const uint64_t* tables, const Load& load, uint64_t* out,
                                  bool again) {
  using Fragment = ThreadFragment<kTile, kStage>;
  constexpr bool kDivides = kTiles[kTile].is_contiguous() && Fragment::kInnermost;
  block.Each([&](uint32_t thread) {
    const Fragment fragment(position, thread);
    ThreadWords<kTile> words;
    if constexpr (Fragment::kInnermost) load(fragment, thread, words);
    const ThreadWords<kTile> twiddles = fragment.template Twiddles<kStage>(tables);
    if constexpr (!Fragment::kInnermost) {
      Fragment::SyncWithInner(block);
      fragment.LoadShared(block.shared(), words);
      if (Fragment::kOutermost && again) Fragment::SyncWithInner(block);
    }
    Fragment::template Transform<false, kDivides ? 0 : 1>(words, twiddles);
    if constexpr (Fragment::kOutermost) {
      fragment.Store(words, out);
    } else {
      fragment.StoreShared(words, block.shared());
    }
  });
  if constexpr (!Fragment::kOutermost) {
    EvaluateTile<kTile, kStage - 1>(block, position, tables, load, out, again);
  }
}

// Each interpolation pass reads `from`: the caller's cells, or the output of the previous pass.
template <int kTile, class Block>
SPILLWAY_INLINE void InterpolateStrided(Block& block, const Job& job,
                                        const TilePosition<kTile>& position, const Column& from,
                                        uint32_t column) {
  constexpr int kLast = kTiles[kTile].stages() - 1;
  const auto load = [&](const auto& fragment, auto& words) {
    if (!fragment.LoadCells(from, words)) *job.bad_cell = 1;
  };
  const auto store = [&](const auto& fragment, uint32_t /*thread*/, auto& words) {
    fragment.Twiddle(words, fragment.template Twiddles<kLast>(job.interpolation_twiddles));
    fragment.Store(words, job.Work(column));
  };
  InterpolateTile(block, position, job.interpolation_twiddles, load, store);
}

template <int kTile, class Block>
SPILLWAY_INLINE void InterpolateAndEvaluate(Block& block, const Job& job,
                                            const TilePosition<kTile>& position, const Column& from,
                                            uint32_t column) {
  const auto load = [&](const auto& fragment, auto& words) {
    if (!fragment.LoadCells(from, words)) *job.bad_cell = 1;
  };
  const auto keep = [&](const auto& /*fragment*/, uint32_t thread, const auto& coefficients) {
    block.GetThreadWords(thread) = coefficients;
  };
  const auto recall = [&](const auto& /*fragment*/, uint32_t thread, auto& coefficients) {
    coefficients = block.GetThreadWords(thread);
  };
  InterpolateTile(block, position, job.interpolation_twiddles, load, keep);
#ifdef __CUDA_ARCH__
#pragma unroll 1
#endif
  for (uint32_t coset = 0; coset < job.cosets; ++coset) {
    EvaluateTile(block, position, job.evaluation_twiddles[coset], recall, job.Coset(column, coset),
                 coset + 1 < job.cosets);
  }
}

template <int kTile, class Block>
SPILLWAY_INLINE void EvaluateStrided(Block& block, const Job& job,
                                     const TilePosition<kTile>& position, uint32_t column,
                                     uint32_t coset) {
  uint64_t* const cells = job.Coset(column, coset);
  const auto load = [&](const auto& fragment, uint32_t /*thread*/, auto& words) {
    fragment.Load(cells, words);
  };
  EvaluateTile(block, position, job.evaluation_twiddles[coset], load, cells, /*again=*/false);
}

inline constexpr uint32_t kShortColumnThreads = 256;

// Extends a whole column of fewer than kContiguousWords rows, using 2 * rows shared-memory words.
template <class Block>
SPILLWAY_INLINE void ExtendShort(Block& block, const Job& job, const Column& from,
                                 uint32_t column) {
  const auto rows = static_cast<uint32_t>(job.rows);
  uint64_t* const coefficients = block.shared();
  uint64_t* const values = coefficients + rows;
  const auto for_each = [&](uint32_t count, const auto& body) {
    block.Each([&](uint32_t thread) {
      for (uint32_t i = thread; i < count; i += kShortColumnThreads) body(i);
      block.Sync();
    });
  };
  const auto at = [](const uint64_t* words, uint32_t i) { return Fp::FromCanonical(words[i]); };

  for_each(rows, [&](uint32_t row) {
    coefficients[row] = from[row];
    if (coefficients[row] >= kModulus) *job.bad_cell = 1;
  });
  for (uint32_t gap = rows / 2; gap > 0; gap /= 2) {
    const uint64_t* const twiddles = job.interpolation_twiddles + TableStart(rows, 2 * gap);
    for_each(rows / 2, [&](uint32_t pair) {
      const uint32_t offset = pair & (gap - 1);
      const uint32_t row = 2 * pair - offset;
      const Fp a = at(coefficients, row);
      const Fp b = at(coefficients, row + gap);
      coefficients[row] = (a + b).value();
      coefficients[row + gap] = ((a - b) * at(twiddles, gap + offset)).value();
    });
  }
  for (uint32_t coset = 0; coset < job.cosets; ++coset) {
    const uint64_t* latest = coefficients;
    for (uint32_t gap = 1; gap < rows; gap *= 2, latest = values) {
      const uint64_t* const twiddles = job.evaluation_twiddles[coset] + TableStart(rows, 2 * gap);
      for_each(rows / 2, [&](uint32_t pair) {
        const uint32_t offset = pair & (gap - 1);
        const uint32_t row = 2 * pair - offset;
        const Fp a = gap == 1 ? at(latest, row) * at(twiddles, 0) : at(latest, row);
        const Fp b = at(latest, row + gap) * at(twiddles, gap + offset);
        values[row] = (a + b).value();
        values[row + gap] = (a - b).value();
      });
    }
    for_each(rows, [&](uint32_t row) { job.Coset(column, coset)[row] = latest[row]; });
  }
}

}  // namespace spillway::ntt

#endif  // SPILLWAY_GPU_NTT_NTT_PASSES_H_
