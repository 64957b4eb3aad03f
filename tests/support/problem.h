// True statements to prove.
#ifndef SPILLWAY_TESTS_SUPPORT_PROBLEM_H_
#define SPILLWAY_TESTS_SUPPORT_PROBLEM_H_

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "spillway/air.h"
#include "spillway/prover.h"

namespace spillway::test {

using Cells = std::vector<uint64_t>;

// Few queries and little grinding, for tests that do not test security.
inline constexpr Parameters kQuick = {.security_bits = 30};
inline constexpr VerifyOptions kAnySecurity = {.min_security_bits = 1};

struct Problem {
  // Takes ownership of `cells`, so that traces can borrow them.
  template <class Cell>
  std::span<Cell> Keep(std::vector<Cell> cells) {
    const auto kept = std::make_shared<std::vector<Cell>>(std::move(cells));
    memory.push_back(kept);
    return *kept;
  }

  // Sets up and proves on a new prover that logs nothing.
  absl::StatusOr<Proof> Prove(ProverOptions options, Report* report = nullptr) const;
  absl::StatusOr<ProvingKey> Key() const;

  Air air;
  Parameters parameters = kQuick;
  std::vector<Shard> shards;
  Statement statement;
  std::vector<std::shared_ptr<void>> memory;
};

Prover MakeQuietProver(ProverOptions options);

// Payments between accounts, which use every feature and reach every site:
//   "payments"  splits; columns from, amount, is_real; looks up amount, and sends (from, amount)
//   "receipts"  64 rows of from, amount, total; receives the first 64 payments and sums them
//   "bytes"     answers lookups
// The statement has the total, and receives the other payments as messages.
struct Payments : Problem {
  static constexpr uint64_t kReceipts = 64;

  explicit Payments(uint64_t count = 300, uint64_t shard_count = 1);

  std::span<uint64_t> payments;  // row-major
  std::span<uint64_t> receipts;  // column-major
};

// A statement of any size that reaches every site, with nothing public:
//   "sent"      `rows` rows of kWidth columns: an id, a looked-up byte, and their products
//   "received"  half as many rows, each of which receives two ids with their last products
//   "bytes"     answers lookups
struct Relay : Problem {
  static constexpr uint64_t kWidth = 40;

  explicit Relay(uint64_t rows);

  std::span<uint64_t> sent;  // column-major
};

}  // namespace spillway::test

#endif  // SPILLWAY_TESTS_SUPPORT_PROBLEM_H_
