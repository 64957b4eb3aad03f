// The queried rows of a commitment, and their check against its roots.
#ifndef SPILLWAY_STARK_VERIFIER_OPENING_H_
#define SPILLWAY_STARK_VERIFIER_OPENING_H_

#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "lde/domain.h"
#include "spillway/verifier.h"
#include "stark/protocol/merkle.h"
#include "stark/protocol/shape.h"
#include "stark/protocol/words.h"
#include "stark/verifier/for_each.h"

namespace spillway {

// The rows of a level that are on the queries' paths.
struct OpenedLevel {
  PowerOfTwo rows;
  uint32_t width;
  WordSpan cells;

  WordSpan Row(size_t position) const { return cells.subspan(position * width, width); }
  // The opened row at index `query` mod `rows`.
  WordSpan GetRowForQuery(const Paths& paths, uint64_t query) const;
};

struct CosetOpening {
  WordSpan root;
  std::vector<OpenedLevel> levels;  // none if the tree is empty
  WordSpan siblings;

  // The root that the opened rows and siblings hash to. It is `root` if nothing is opened.
  Words ComputeRoot(Hash hash, const Paths& paths, ForEach for_each) const;
};

using TreeOpening = std::vector<CosetOpening>;  // by coset

absl::StatusOr<TreeOpening> ReadOpening(const TreeShape& tree, WordSpan commitment,
                                        const std::vector<Paths>& paths_by_coset,
                                        WordReader& reader);

}  // namespace spillway

#endif  // SPILLWAY_STARK_VERIFIER_OPENING_H_
