// Opens Merkle trees, recomputing the siblings that a trimmed tree does not store.
#include <algorithm>
#include <bit>
#include <cstdint>
#include <iterator>
#include <span>
#include <vector>

#include "stark/hash/hash.h"
#include "stark/protocol/merkle.h"
#include "stark/prover/merkle_tree.h"
#include "util/huge_pages.h"
#include "util/parallel.h"
#include "util/status_macros.h"

namespace spillway {

// The opening of one coset. Fetches every row under the queried nodes of the lowest stored level,
// and the siblings from that level up.
class MerkleTree::Opening {
 public:
  Opening(const MerkleTree& tree, size_t coset, const RowSet& queries, Selection& selection)
      : hash_(tree.hash_),
        leaves_(tree.levels_->front().rows.value()),
        is_untrimmed_(leaves_ == tree.stored_level_size_.value()),
        siblings_(ListSiblings(queries, tree.levels_->front().rows)) {
    const RowSet stored_rows = MapQueriesToRows(queries, tree.stored_level_size_);
    for (const Level& level : *tree.levels_) {
      Rows& rows = levels_.emplace_back(level.rows.value(), level.cosets[coset].size(),
                                        selection.words(), MapQueriesToRows(queries, level.rows));
      if (level.rows <= tree.stored_level_size_) rows.fetched = rows.queried;
      for (uint64_t first = 0; level.rows > tree.stored_level_size_ && first < rows.height;
           first += tree.stored_level_size_.value()) {
        for (const uint64_t row : stored_rows) rows.fetched.push_back(first + row);
      }
      selection.Add(level.cosets[coset], rows.fetched);
    }
    const auto stored = std::ranges::partition_point(
        siblings_, [&](uint64_t node) { return node >= 2 * tree.stored_level_size_.value(); });
    first_stored_word_ = selection.words();
    selection.Add(tree.nodes_[coset], {stored, siblings_.end()});
    siblings_.erase(stored, siblings_.end());
    end_word_ = selection.words();
  }

  bool is_untrimmed() const { return is_untrimmed_; }

  void AppendTo(Words& out, WordSpan fetched) const {
    for (const Rows& level : levels_) {
      for (const uint64_t row : level.queried) level.AppendTo(out, row, fetched);
    }
    const uint64_t first = out.size();
    out.resize(first + kDigestWords * siblings_.size());
    ParallelTasks(siblings_.size(), [&](uint64_t /*worker*/, uint64_t i) {
      std::ranges::copy(HashNode(siblings_[i], fetched), &out[first + kDigestWords * i]);
    });
    out.insert(out.end(), fetched.data() + first_stored_word_, fetched.data() + end_word_);
  }

 private:
  struct Rows {
    void AppendTo(Words& out, uint64_t row, WordSpan words) const {
      const uint64_t row_index = std::ranges::lower_bound(fetched, row) - fetched.begin();
      const WordSpan cells = words.subspan(first_word + row_index * width, width);
      out.append_range(cells);
    }

    uint64_t height;
    uint64_t width;
    uint64_t first_word;
    RowSet queried;
    RowSet fetched;
  };

  // `node` is numbered as by ListSiblings.
  Digest HashNode(uint64_t node, WordSpan fetched) const {
    const uint64_t height = std::bit_floor(node);
    Words message;
    for (uint64_t child = 1; height < leaves_ && child <= 2; ++child) {
      std::ranges::copy(HashNode(node + child * height, fetched), std::back_inserter(message));
    }
    const auto level = std::ranges::find(levels_, height, &Rows::height);
    if (level != levels_.end()) level->AppendTo(message, node - height, fetched);
    return HashWords(hash_, message);
  }

  Hash hash_;
  uint64_t leaves_;
  bool is_untrimmed_;
  std::vector<uint64_t> siblings_;  // the siblings below the lowest stored level
  std::vector<Rows> levels_;
  uint64_t first_stored_word_;
  uint64_t end_word_;
};

absl::StatusOr<Words> MerkleTree::Open(std::span<const MerkleTree> trees, const Queries& queries,
                                       Workspace& workspace) {
  Selection selection;
  std::vector<Opening> openings;
  for (const MerkleTree& tree : trees) {
    for (size_t c = 0; c < tree.nodes_.size(); ++c) {
      openings.emplace_back(tree, c, queries[c], selection);
    }
  }
  ASSIGN_OR_RETURN(Words fetched, selection.Fetch(workspace));
  if (std::ranges::all_of(openings, &Opening::is_untrimmed)) return fetched;
  Words words = ReserveWithHugePages<uint64_t>(fetched.size());
  for (const Opening& opening : openings) opening.AppendTo(words, fetched);
  return words;
}

}  // namespace spillway
