#include "stark/prover/selection.h"

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "util/hash_table.h"
#include "util/status_macros.h"

namespace spillway {
namespace {

constexpr uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;  // 2^64 / phi; its multiples spread evenly

}  // namespace

void Selection::Add(const ColumnRefs& columns, std::vector<uint64_t> rows) {
  if (rows.empty()) return;
  for (size_t c = 0; c < columns.size(); ++c) {
    if (c == 0 || columns[c].tile != columns[c - 1].tile) {
      pieces_.push_back({{}, rows_.size(), words_ + c, columns.size()});
    }
    pieces_.back().columns.push_back(columns[c]);
  }
  words_ += rows.size() * columns.size();
  rows_.push_back(std::move(rows));
}

bool Selection::Piece::TryMerge(const Piece& next) {
  if (next.rows != rows || next.first_word != first_word + columns.size()) return false;
  columns.append_range(next.columns);
  return true;
}

absl::StatusOr<Words> Selection::Fetch(Workspace& workspace) const {
  if (words_ == 0) return Words();
  ASSIGN_OR_RETURN(const BlockPtr out, workspace.Allocate(words_));
  // Resident tiles are gathered first, before loading the others can evict them. Tiles that are
  // only in host memory are read there, which avoids uploading a whole tile for a few cells. The
  // rest are visited in pseudorandom order, so that extending those with a resident trace overlaps
  // with uploading the other traces.
  std::vector<Piece> resident;
  std::vector<std::pair<const Piece*, BlockPtr>> spilled;
  std::vector<std::pair<uint64_t, size_t>> absent;
  HashMap<const Tile*, uint64_t> rank;
  for (size_t p = 0; p < pieces_.size(); ++p) {
    Tile& tile = *pieces_[p].columns.front().tile;
    if (workspace.Find(tile, workspace.side()) != nullptr) {
      if (resident.empty() || !resident.back().TryMerge(pieces_[p])) resident.push_back(pieces_[p]);
    } else if (BlockPtr block = workspace.Find(tile, Side::kHost)) {
      spilled.emplace_back(&pieces_[p], std::move(block));
    } else {
      absent.emplace_back(rank.try_emplace(&tile, rank.size() * kGoldenRatio).first->second, p);
    }
  }
  std::ranges::sort(absent);

  const auto gather = [&](const Piece& piece) {
    ASSIGN_OR_RETURN(const Lease lease, workspace.Read(piece.columns));
    return workspace.Submit(MakeGather(piece, lease, out->words().data));
  };
  for (const Piece& piece : resident) RETURN_IF_ERROR(gather(piece));
  for (const auto& [tile, p] : absent) RETURN_IF_ERROR(gather(pieces_[p]));
  ASSIGN_OR_RETURN(Words words, workspace.Fetch(*out, words_));
  Workspace host = workspace.OnHost();
  for (const auto& [piece, block] : spilled) {
    ASSIGN_OR_RETURN(const Lease lease, host.Read(piece->columns));
    RETURN_IF_ERROR(host.Submit(MakeGather(*piece, lease, words.data())));
  }
  return words;
}

Gather Selection::MakeGather(const Piece& piece, const Lease& lease, uint64_t* out) const {
  return {lease.words(), rows_[piece.rows], out + piece.first_word, piece.row_words};
}

}  // namespace spillway
