// Collects scattered cells and brings them to the host in one transfer.
#ifndef SPILLWAY_STARK_PROVER_SELECTION_H_
#define SPILLWAY_STARK_PROVER_SELECTION_H_

#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "stark/protocol/words.h"
#include "stark/tiles/tile.h"
#include "stark/tiles/workspace.h"

namespace spillway {

class Selection {
 public:
  // Appends `rows` of `columns`, whose cells are 64-bit words, in row-major order.
  void Add(const ColumnRefs& columns, std::vector<uint64_t> rows);

  // The number of words selected so far, which is the output offset of the next Add.
  uint64_t words() const { return words_; }

  // Returns the selected cells. Visits each tile once, regardless of the order of the Add calls.
  absl::StatusOr<Words> Fetch(Workspace& workspace) const;

 private:
  // Adjacent columns of one Add call. Each element of `pieces_` lies within one tile.
  struct Piece {
    bool TryMerge(const Piece& next);  // merges an adjacent piece, so one launch gathers both

    ColumnRefs columns;
    size_t rows;  // an index into rows_
    uint64_t first_word;
    uint64_t row_words;
  };

  Gather MakeGather(const Piece& piece, const Lease& lease, uint64_t* out) const;

  std::vector<std::vector<uint64_t>> rows_;
  std::vector<Piece> pieces_;
  uint64_t words_ = 0;
};

}  // namespace spillway

#endif  // SPILLWAY_STARK_PROVER_SELECTION_H_
