// Merkle leaves, Merkle levels and the proof of work, for both hashes.
#include <algorithm>
#include <array>
#include <cstdint>
#include <cuda/atomic>

#include "gpu/kernels/kernels.h"
#include "gpu/kernels/launch.cuh"
#include "stark/hash/dispatch.h"

namespace spillway {
namespace {

__constant__ uint32_t opaque_one = 1;

// BLAKE3's XORs and rotations saturate the ALU pipeline. This type adds with a multiply-add by 1,
// which runs concurrently on the multiply pipeline.
struct BalancedWord {
  BalancedWord() = default;
  SPILLWAY_INLINE explicit BalancedWord(uint32_t word) : bits(word) {}

  SPILLWAY_INLINE friend BalancedWord operator+(BalancedWord a, BalancedWord b) {
#ifdef __CUDA_ARCH__
    asm("mad.lo.u32 %0, %1, %2, %0;" : "+r"(a.bits) : "r"(b.bits), "r"(opaque_one));
    return a;
#else
    return BalancedWord(a.bits + b.bits);
#endif
  }
  SPILLWAY_INLINE friend BalancedWord operator^(BalancedWord a, BalancedWord b) {
    return BalancedWord(a.bits ^ b.bits);
  }

  uint32_t bits;
};

template <int kBits>
SPILLWAY_INLINE BalancedWord RotateRight(BalancedWord x) {
  return BalancedWord(spillway::RotateRight<kBits>(x.bits));
}

}  // namespace

template <>
struct Lanes<Halves<BalancedWord>> {
  using Plain = Lanes<Halves<uint32_t>>;

  SPILLWAY_INLINE static Halves<BalancedWord> Load(const uint64_t* from) {
    const Halves<uint32_t> word = Plain::Load(from);
    return {BalancedWord(word.low), BalancedWord(word.high)};
  }
  SPILLWAY_INLINE static void Store(Halves<BalancedWord> word, uint64_t* to) {
    Plain::Store({word.low.bits, word.high.bits}, to);
  }
};

namespace gpu {
namespace {

using Trees = std::array<WordColumns, 8>;

// Wide levels are hashed three per launch, which keeps every thread busy. Narrower levels are
// latency-bound, so they are hashed eight per launch, and the last ones all in one block.
constexpr PowerOfTwo kWideLevel = PowerOfTwo::FromLog(19);
constexpr PowerOfTwo kWideFanIn = PowerOfTwo::FromLog(3);
constexpr PowerOfTwo kNarrowFanIn = PowerOfTwo::FromLog(8);
constexpr PowerOfTwo kOneBlockLevel = PowerOfTwo::FromLog(10);
constexpr uint32_t kSectorWords = 4;

template <class Hasher>
__device__ __forceinline__ typename Hasher::Word LoadWord(const uint64_t* from) {
  return Lanes<typename Hasher::Word>::Load(from);
}

// A thread owns one row.
template <class Hasher>
__global__ void __launch_bounds__(kBlockThreads)
    HashEachRow(uint64_t rows, const __grid_constant__ List<const uint64_t*> list, MessagePart part,
                WordColumns state, WordColumns digests) {
  const uint64_t row = ThreadInGrid();
  if (row >= rows) return;
  const uint64_t* const* const columns = list.data();
  const auto message = [&](uint32_t i) {
    const uint64_t word = __ldcs(columns[i] + row);
    return LoadWord<Hasher>(&word);
  };
  Hasher::Absorb(message, part, state.FromRow(row), digests.FromRow(row));
}

// A block owns `width` adjacent nodes of level `top` in one tree, and their descendants above level
// `bottom`. In each level, a thread hashes every kBlockThreads-th of those nodes.
template <class Hasher>
__global__ void __launch_bounds__(kBlockThreads)
    HashSubtrees(const __grid_constant__ Trees trees, uint64_t bottom, uint64_t top,
                 PowerOfTwo width) {
  const WordColumns tree = trees[blockIdx.y];
  for (uint64_t level = bottom / 2; level >= top; level /= 2) {
    for (uint32_t i = threadIdx.x; (i >> width.log()) * top < level; i += kBlockThreads) {
      const uint64_t node =
          (i >> width.log()) * top + blockIdx.x * width.value() + i % width.value();
      const auto message = [&](uint32_t word) {
        return LoadWord<Hasher>(tree[word % kDigestWords] + (2 + word / kDigestWords) * level +
                                node);
      };
      Hasher::Absorb(message, {0, 2 * kDigestWords, 2 * kDigestWords}, {},
                     tree.FromRow(level + node));
    }
    __syncthreads();
  }
}

// Each thread tests nonces in a grid-stride loop, until it reaches the smallest found so far.
template <class Hasher>
__global__ void __launch_bounds__(kBlockThreads)
    FindNonce(Digest seed, int bits, uint64_t* min_nonce) {
  const cuda::atomic_ref<uint64_t, cuda::thread_scope_device> best(*min_nonce);
  for (uint64_t nonce = ThreadInGrid(); nonce < best.load(cuda::memory_order_relaxed);
       nonce += uint64_t{gridDim.x} * kBlockThreads) {
    const auto message = [&](uint32_t i) {
      const uint64_t word = i < kDigestWords ? seed[i] : nonce;
      return LoadWord<Hasher>(&word);
    };
    Digest digest;
    Hasher::Absorb(message, {0, kDigestWords + 1, kDigestWords + 1}, {}, {digest.data(), 1});
    if (digest[0] % (uint64_t{1} << bits) == 0) best.fetch_min(nonce, cuda::memory_order_relaxed);
  }
}

}  // namespace

absl::Status Enqueue(Context& context, const HashRows& hash) {
  ASSIGN_OR_RETURN(const auto words, SendList<const uint64_t*>(context, hash.words));
  const auto kernel =
      VisitHasher<BalancedWord>(hash.hash, [&]<class Hasher>() { return &HashEachRow<Hasher>; });
  return Launch(context, kernel, ThreadForEach(hash.rows), hash.rows, words.list, hash.part,
                hash.state, hash.digests);
}

absl::Status Enqueue(Context& context, const HashLevels& hash) {
  Trees trees = {};
  if (hash.trees.size() > trees.size()) return absl::InternalError("too many trees for one launch");
  std::copy(hash.trees.begin(), hash.trees.end(), trees.begin());
  const auto kernel =
      VisitHasher<BalancedWord>(hash.hash, [&]<class Hasher>() { return &HashSubtrees<Hasher>; });
  for (PowerOfTwo bottom = hash.from; bottom > hash.to;) {
    const bool wide = bottom >= kWideLevel;
    const PowerOfTwo top = bottom <= kOneBlockLevel
                               ? hash.to
                               : std::max(hash.to, bottom / (wide ? kWideFanIn : kNarrowFanIn));
    const PowerOfTwo width =
        std::min(top, PowerOfTwo::AtLeast(wide ? kBlockThreads : kSectorWords));
    RETURN_IF_ERROR(Launch(context, kernel, {dim3((top / width).value(), hash.trees.size())}, trees,
                           bottom.value(), top.value(), width));
    bottom = top;
  }
  return absl::OkStatus();
}

absl::Status Enqueue(Context& context, const Grind& grind) {
  RETURN_IF_ERROR(Check(cudaMemsetAsync(grind.nonce, 0xFF, sizeof(uint64_t), context.stream.get()),
                        "clearing a nonce"));
  // All blocks must be resident at once, or the first would search far past the smallest nonce.
  const uint64_t threads =
      std::min(uint64_t{2} << grind.bits, uint64_t{2} * context.multiprocessors * kBlockThreads);
  const auto kernel =
      VisitHasher<BalancedWord>(grind.hash, [&]<class Hasher>() { return &FindNonce<Hasher>; });
  return Launch(context, kernel, ThreadForEach(threads), grind.seed, grind.bits, grind.nonce);
}

}  // namespace gpu
}  // namespace spillway
