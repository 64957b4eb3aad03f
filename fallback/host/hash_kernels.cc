// Hashes one message per SIMD lane. HashRows, HashLevels and Grind all reduce to hashing rows.
#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <numeric>

#include "fallback/host/kernels.h"
#include "fallback/host/messages.h"
#include "stark/hash/dispatch.h"
#include "stark/hash/hash.h"
#include "util/parallel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "fallback/host/hash_kernels.cc"
#include "hwy/foreach_target.h"
// Per-target headers come after foreach_target.h.
#include "fallback/host/half_words-inl.h"
#include "field/words-inl.h"
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace spillway::HWY_NAMESPACE {
namespace {

using host::Messages;

template <class Hasher>
SPILLWAY_KERNEL uint64_t HashVectorsWith(const Messages& messages, uint64_t begin, uint64_t end) {
  return host::HashWith<Hasher>(messages, begin, end);
}

uint64_t HashVectors(const Messages& messages, uint64_t begin, uint64_t end) {
  return VisitHasher<HalfWords, Words>(
      messages.hash, [&]<class Hasher>() { return HashVectorsWith<Hasher>(messages, begin, end); });
}

}  // namespace
}  // namespace spillway::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace spillway {
namespace {

using host::Messages;

HWY_EXPORT(HashVectors);

constexpr uint64_t kMinTaskRows = 256;
constexpr uint64_t kMaxTaskRows = 2048;

// If the operation has a `state` buffer, a task hashes about this many columns per pass over its
// rows. A few long sequential memory streams are faster than many short ones.
constexpr uint32_t kPartWords = 32;

// A HashLevels task produces kSubtreeNodes adjacent nodes of one level, and builds kSubtreeLevels
// levels of their subtrees while the data is in L2.
constexpr uint64_t kSubtreeNodes = 256;
constexpr int kSubtreeLevels = 4;

constexpr uint64_t kGrindBatch = 256;
constexpr uint64_t kGrindTaskNonces = 1 << 12;

void HashRange(const Messages& messages, uint64_t begin, uint64_t end) {
  begin = HWY_DYNAMIC_DISPATCH(HashVectors)(messages, begin, end);
  VisitHasher(messages.hash, [&]<class Hasher>() { host::HashWith<Hasher>(messages, begin, end); });
}

// Builds nodes [begin, end) of the level of `nodes` nodes, after recursively building their
// descendants above the existing level of `from` nodes.
void HashSubtrees(Hash hash, WordColumns tree, uint64_t from, uint64_t nodes, uint64_t begin,
                  uint64_t end) {
  if (2 * nodes < from) {
    if (end - begin == nodes) {
      HashSubtrees(hash, tree, from, 2 * nodes, 0, 2 * nodes);
    } else {
      HashSubtrees(hash, tree, from, 2 * nodes, begin, end);
      HashSubtrees(hash, tree, from, 2 * nodes, nodes + begin, nodes + end);
    }
  }
  constexpr uint32_t kWords = 2 * kDigestWords;
  std::array<const uint64_t*, kWords> children;
  for (uint32_t i = 0; i < kWords; ++i) {
    children[i] = tree[i % kDigestWords] + (2 + i / kDigestWords) * nodes;
  }
  HashRange({hash, children.data(), {0, kWords, kWords}, {}, tree.FromRow(nodes)}, begin, end);
}

// Returns the smallest valid proof-of-work nonce in [begin, end), or `end` if there is none.
uint64_t SearchNonces(const Grind& operation, uint64_t begin, uint64_t end) {
  constexpr uint32_t kWords = kDigestWords + 1;
  alignas(64) std::array<uint64_t, (kWords + kDigestWords) * kGrindBatch> memory;
  const WordColumns columns = {memory.data(), kGrindBatch};
  const WordColumns digests = columns.FromColumn(kWords);
  std::array<const uint64_t*, kWords> words;
  for (uint32_t i = 0; i < kWords; ++i) words[i] = columns[i];
  for (uint32_t i = 0; i < kDigestWords; ++i)
    std::fill_n(columns[i], kGrindBatch, operation.seed[i]);
  const uint64_t mask = (uint64_t{1} << operation.bits) - 1;
  for (; begin < end; begin += kGrindBatch) {
    std::iota(columns[kDigestWords], columns[kDigestWords] + kGrindBatch, begin);
    HashRange({operation.hash, words.data(), {0, kWords, kWords}, {}, digests}, 0, kGrindBatch);
    for (uint64_t i = 0; i < kGrindBatch; ++i) {
      if ((digests[0][i] & mask) == 0) return begin + i;
    }
  }
  return end;
}

}  // namespace

void host::Run(const HashRows& operation) {
  const MessagePart whole = operation.part;
  const uint32_t block = GetBlockWordCount(operation.hash);
  const uint32_t step =
      operation.state.data == nullptr ? whole.total : RoundUpTo(kPartWords, block);
  const uint64_t grain = ChooseGrainSize(operation.rows, kMinTaskRows, kMaxTaskRows);
  ParallelRanges(operation.rows, grain, [&](uint64_t begin, uint64_t end) {
    uint32_t at = whole.begin;
    do {
      const MessagePart part = {at, std::min(whole.end, at + step), whole.total};
      HashRange({operation.hash, operation.words.data() + (at - whole.begin), part, operation.state,
                 operation.digests},
                begin, end);
      at = part.end;
    } while (at < whole.end);
  });
}

void host::Run(const HashLevels& operation) {
  const uint64_t top = operation.to.value();
  for (uint64_t from = operation.from.value(); from > top;) {
    const uint64_t nodes = from <= kSubtreeNodes << 1 ? top : std::max(top, from >> kSubtreeLevels);
    const uint64_t pieces = CeilDiv(nodes, kSubtreeNodes);
    ParallelTasks(operation.trees.size() * pieces, [&](uint64_t /*worker*/, uint64_t task) {
      const uint64_t begin = task % pieces * kSubtreeNodes;
      HashSubtrees(operation.hash, operation.trees[task / pieces], from, nodes, begin,
                   std::min(nodes, begin + kSubtreeNodes));
    });
    from = nodes;
  }
}

// Threads claim nonce ranges in increasing order, and search every range that starts below `best`.
// So the result is the smallest valid nonce, regardless of thread scheduling.
void host::Run(const Grind& operation) {
  std::atomic<uint64_t> next = 0;
  std::atomic<uint64_t> best = UINT64_MAX;
  const uint64_t expected_tasks = CeilDiv(uint64_t{1} << operation.bits, kGrindTaskNonces);
  ParallelTasks(GetWorkerCount(expected_tasks), [&](uint64_t /*worker*/, uint64_t /*task*/) {
    for (uint64_t begin = 0; (begin = next.fetch_add(kGrindTaskNonces)) < best;) {
      const uint64_t end = begin + kGrindTaskNonces;
      const uint64_t found = SearchNonces(operation, begin, end);
      uint64_t known = best;
      while (found < std::min(end, known) && !best.compare_exchange_weak(known, found)) {
      }
    }
  });
  *operation.nonce = best;
}

}  // namespace spillway
#endif
