// A small rollup, which docs/tutorial.md explains. A proof shows that a public batch of transfers,
// applied in order, transforms the balances committed by one root into those committed by another,
// and that every intermediate balance is in [0, 2^32).
#ifndef SPILLWAY_EXAMPLES_ROLLUP_ROLLUP_H_
#define SPILLWAY_EXAMPLES_ROLLUP_ROLLUP_H_

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "spillway/air.h"
#include "spillway/trace.h"
#include "spillway/verifier.h"
#include "state_hash.h"

namespace rollup {

inline constexpr uint32_t kAccounts = 1024;

struct Transfer {
  uint32_t from;
  uint32_t to;
  uint32_t amount;
};

using Root = std::array<uint64_t, kRootLanes>;

// Used by both the prover and the verifier. A batch has fewer than 2^15 transfers.
spillway::Air MakeAir();
spillway::Statement MakeStatement(const Root& old_root, const Root& new_root,
                                  std::span<const Transfer> batch);

// The prover's witness: each table's cells, in row-major order.
struct Witness {
  spillway::Shard Traces() const;

  std::vector<uint64_t> old_state;
  std::vector<uint64_t> new_state;
  std::vector<uint64_t> transfers;
  Root old_root;
  Root new_root;
};

// Does not check balances; the constraints do.
Witness Execute(std::span<const uint32_t> balances, std::span<const Transfer> batch);

}  // namespace rollup

#endif  // SPILLWAY_EXAMPLES_ROLLUP_ROLLUP_H_
