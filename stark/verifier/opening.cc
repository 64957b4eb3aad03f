#include "stark/verifier/opening.h"

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "stark/verifier/hash_each.h"
#include "util/status_macros.h"

namespace spillway {
namespace {

Words HashLevel(Hash hash, std::span<const Pieces> messages, ForEach for_each) {
  constexpr size_t kTaskMessages = 16;  // fills the widest vector
  Words digests(kDigestWords * messages.size());
  for_each((messages.size() + kTaskMessages - 1) / kTaskMessages, [&](size_t task) {
    const size_t first = task * kTaskMessages;
    HashEach(hash, messages.subspan(first, std::min(kTaskMessages, messages.size() - first)),
             std::span(digests).subspan(kDigestWords * first));
  });
  return digests;
}

}  // namespace

WordSpan OpenedLevel::GetRowForQuery(const Paths& paths, uint64_t query) const {
  const RowSet& opened = paths[rows.log()].rows;
  return Row(std::ranges::lower_bound(opened, query % rows.value()) - opened.begin());
}

Words CosetOpening::ComputeRoot(Hash hash, const Paths& paths, ForEach for_each) const {
  constexpr uint32_t kMinParallelRowWords = 256;  // words in a row
  if (levels.empty() || paths.front().rows.empty()) return {root.begin(), root.end()};
  auto joining = levels.begin();
  WordSpan unused = siblings;
  Words nodes;
  std::vector<Pieces> messages;
  for (int log = joining->rows.log(); log >= 0; --log) {
    const size_t count = paths[log].rows.size();
    messages.assign(count, {});
    if (!nodes.empty()) {
      const PathLevel& below = paths[log + 1];
      const size_t supplied = kDigestWords * below.siblings.size();
      nodes.insert(nodes.end(), unused.begin(), unused.begin() + supplied);
      unused = unused.subspan(supplied);
      for (size_t i = 0; i < count; ++i) {
        for (const size_t side : {0, 1}) {
          messages[i][side] = WordSpan(nodes).subspan(
              kDigestWords * below.children[side * count + i], kDigestWords);
        }
      }
    }
    if (joining != levels.end() && joining->rows.log() == log) {
      for (size_t i = 0; i < count; ++i) messages[i].back() = joining->Row(i);
      ++joining;
    }
    nodes = HashLevel(
        hash, messages,
        messages[0].back().size() >= kMinParallelRowWords ? for_each : ForEachSequentially);
  }
  return nodes;
}

absl::StatusOr<TreeOpening> ReadOpening(const TreeShape& tree, WordSpan commitment,
                                        const std::vector<Paths>& paths_by_coset,
                                        WordReader& reader) {
  TreeOpening opening(paths_by_coset.size());
  if (tree.empty()) return opening;
  for (size_t c = 0; c < opening.size(); ++c) {
    const Paths& paths = paths_by_coset[c];
    CosetOpening& coset = opening[c];
    coset.root = commitment.subspan(c * kDigestWords, kDigestWords);
    for (const TreeLevel& level : tree) {
      ASSIGN_OR_RETURN(const WordSpan cells,
                       reader.TakeElements(paths[level.rows.log()].rows.size() * level.width));
      coset.levels.push_back({level.rows, level.width, cells});
    }
    size_t siblings = 0;
    for (int log = tree.front().rows.log(); log > 0; --log) siblings += paths[log].siblings.size();
    ASSIGN_OR_RETURN(coset.siblings, reader.Take(siblings * kDigestWords));
  }
  return opening;
}

}  // namespace spillway
