#include "tests/support/cheating.h"

#include <memory>

#include "fallback/host/host_strategy.h"
#include "stark/prover/shards.h"
#include "util/status_macros.h"

namespace spillway::test {
namespace {

class Cheater final : public ForwardingStrategy, public StepRunner {
 public:
  Cheater(TileStore& store, const Cheat& cheat)
      : ForwardingStrategy(MakeHostStrategy(UINT64_MAX)), around_(store, *this), cheat_(cheat) {}

  absl::Status Submit(Operation operation) override {
    RETURN_IF_ERROR(inner().Submit(operation));
    if (cheat_.after) cheat_.after(site_, operation);
    return absl::OkStatus();
  }

  absl::Status Run(Site site, uint32_t /*shard*/, Body body) override {
    site_ = site;
    Workspace workspace(around_);
    return body(workspace);
  }

 private:
  ExecutionContext around_;
  const Cheat& cheat_;
  Site site_ = Site::kMain;
};

}  // namespace

absl::StatusOr<Proof> ProveUnchecked(const Problem& problem, const Cheat& cheat) {
  ASSIGN_OR_RETURN(const ProvingKey key, problem.Key());
  TileStore store;
  Cheater cheater(store, cheat);
  ListedShards source(problem.shards, problem.statement);
  Report report;
  return ProveInShards(key.data(), source, {}, store, cheater, report);
}

}  // namespace spillway::test
