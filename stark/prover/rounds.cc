// Each step defines its tiles lazily, and then computes the required ones through the StepRunner,
// which is responsible for device selection and recovery.
#include "stark/prover/rounds.h"

#include <cstdint>
#include <map>
#include <type_traits>
#include <utility>
#include <vector>

#include "lde/polynomial.h"
#include "stark/protocol/security.h"
#include "stark/prover/aux_columns.h"
#include "stark/prover/channel.h"
#include "stark/prover/fri.h"
#include "stark/prover/main_columns.h"
#include "stark/prover/merkle_tree.h"
#include "stark/prover/out_of_domain.h"
#include "stark/prover/quotient.h"
#include "stark/prover/selection.h"
#include "stark/strategy/status_tags.h"
#include "util/huge_pages.h"
#include "util/status_macros.h"

namespace spillway {
namespace {

class Rounds final : public ShardProver {
 public:
  Rounds(const ProvingData& data, const Statement& statement, ShardPlan shard, ShardShape shape,
         TileStore& store, StepRunner& runner)
      : data_(data),
        key_(data.key()),
        shard_(std::move(shard)),
        shape_(std::move(shape)),
        store_(store),
        runner_(runner),
        values_(key_, statement, data.key_ratio),
        trees_(shape_.trees.size()) {
    const std::vector<ColumnRefs> columns = DefineMainColumns(store, data, statement, shard_);
    for (size_t i = 0; i < columns.size(); ++i) {
      const uint32_t preprocessed = GetLayout(i).preprocessed.size();
      Matrix& matrix = matrices_.emplace_back(shape_.instances[i].rows, key_.blowup());
      matrix.Append(store_, {columns[i].begin(), columns[i].begin() + preprocessed});
      matrix.Append(store_, {columns[i].begin() + preprocessed, columns[i].end()});
    }
    DefineTree(ShardShape::kMain);
    for (size_t t = ShardShape::kFirstPreprocessed; t < trees_.size(); ++t) DefineTree(t);
  }

  // r1.main: extend and commit the main columns.
  absl::StatusOr<Commitment> CommitMain() override {
    return Commit(Site::kMain, trees_[ShardShape::kMain]);
  }

  absl::StatusOr<Words> Finish(const BusChallenges& bus, Transcript transcript) override {
    Channel channel = {std::move(transcript)};
    ASSIGN_OR_RETURN(const std::vector<Fp3> totals, CommitAux(bus, channel));
    RETURN_IF_ERROR(ComputeQuotients(totals, channel.transcript.DrawCubic()));
    ASSIGN_OR_RETURN(const Commitment parts,
                     Commit(Site::kCompositionTree, DefineTree(ShardShape::kQuotient)));
    channel.Send(parts);

    const OutOfDomain at_z(store_, key_, shape_, matrices_,
                           channel.transcript.DrawOutOfDomainPoint());
    ASSIGN_OR_RETURN(const std::vector<OpenedValues> opened, SendOpenedValues(at_z, channel));
    ASSIGN_OR_RETURN(const auto deep, ComputeDeep(at_z, opened, channel.transcript.DrawCubic()));
    RETURN_IF_ERROR(RunFri(deep, channel));
    RETURN_IF_ERROR(SendNonce(channel));
    ASSIGN_OR_RETURN(const Words openings,
                     Open(channel.transcript.DrawQueries(GetQueryCount(key_.parameters),
                                                         shape_.heights.front(), key_.blowup())));
    Words words = ReserveWithHugePages<uint64_t>(channel.sent.size() + openings.size());
    words.append_range(channel.sent);
    words.append_range(openings);
    return words;
  }

 private:
  // r1.aux: build the LogUp columns, extend and commit them. Returns each instance's total.
  absl::StatusOr<std::vector<Fp3>> CommitAux(const BusChallenges& bus, Channel& channel) {
    std::vector<Fp3> totals(matrices_.size());
    if (shape_.trees[ShardShape::kAux].empty()) return totals;
    values_.Set(ParameterSlots::kBusAlpha, bus.alpha);
    values_.Set(values_.slots().beta_powers, bus.beta_powers);
    Selection message;
    std::vector<ColumnRefs> total_cells;
    for (size_t i = 0; i < matrices_.size(); ++i) {
      AuxColumns aux = DefineAuxColumns(store_, data_, shape_.instances[i], matrices_[i], values_);
      matrices_[i].Append(store_, aux.columns);
      total_cells.push_back(std::move(aux.total));
    }
    DefineTree(ShardShape::kAux).SelectRoots(message);
    ColumnRefs all_cells;
    for (const ColumnRefs& cells : total_cells) {
      all_cells.append_range(cells);
    }
    message.Add(all_cells, {0});

    ASSIGN_OR_RETURN(Words words, Step(Site::kAux, [&](Workspace& w) { return message.Fetch(w); }));
    channel.Send(words);
    uint64_t next = key_.commitment_words();
    for (size_t i = 0; i < totals.size(); next += total_cells[i++].size()) {
      if (!total_cells[i].empty()) totals[i] = LoadCubic<Fp>({&words[next], 1}, 0);
    }
    return totals;
  }

  // r2.composition: evaluate the constraints, divide, and split the quotient into parts.
  absl::Status ComputeQuotients(const std::vector<Fp3>& totals, const Fp3& challenge) {
    std::vector<TilePtr> quotients;
    for (size_t i = 0; i < matrices_.size(); ++i) {
      const Instance& instance = shape_.instances[i];
      ParameterValues values = values_;
      values.Set(ParameterSlots::kShare, totals[i] * Inverse(Fp(instance.rows.value())));
      values.Set(values.slots().coefficients,
                 ComputePowers(challenge, GetLayout(i).constraint_count));
      quotients.push_back(DefineQuotient(store_, data_, instance, matrices_[i], values));
      matrices_[i].Append(store_, GetColumns(quotients.back()));
    }
    return Compute(Site::kComposition, quotients);
  }

  // r3.barycentric: evaluate every column at z, and at its next row where that is used.
  absl::StatusOr<std::vector<OpenedValues>> SendOpenedValues(const OutOfDomain& at_z,
                                                             Channel& channel) {
    ASSIGN_OR_RETURN(std::vector<OpenedValues> opened,
                     Step(Site::kBarycentric, [&](Workspace& w) { return at_z.Open(w); }));
    for (size_t i = 0; i < opened.size(); ++i) {
      for (size_t column = 0; column < opened[i].here.size(); ++column) {
        channel.Send(opened[i].here[column]);
        if (GetLayout(i).opens_next[column]) channel.Send(opened[i].next[column]);
      }
    }
    return opened;
  }

  // r4.deep: combine everything into one DEEP polynomial for each height.
  absl::StatusOr<std::map<PowerOfTwo, TilePtr>> ComputeDeep(const OutOfDomain& at_z,
                                                            const std::vector<OpenedValues>& opened,
                                                            const Fp3& gamma) {
    std::map<PowerOfTwo, TilePtr> by_height;
    std::vector<TilePtr> tiles;
    for (const PowerOfTwo rows : shape_.heights) {
      tiles.push_back(at_z.DefineDeep(rows, DeepBatch(key_, shape_, rows, opened, gamma)));
      by_height[rows] = tiles.back();
    }
    RETURN_IF_ERROR(Compute(Site::kDeep, tiles));
    return by_height;
  }

  // r4.fri: fold and commit, rolling in shorter tables at their heights.
  absl::Status RunFri(const std::map<PowerOfTwo, TilePtr>& deep, Channel& channel) {
    const auto commit = [&](Workspace& w) { return CommitFri(w, key_, shape_, deep, channel); };
    ASSIGN_OR_RETURN(FriCommitments fri, Step(Site::kFri, commit));
    channel = std::move(fri.channel);
    trees_.append_range(fri.trees);
    return absl::OkStatus();
  }

  // r4.grind: find the smallest proof-of-work nonce.
  absl::Status SendNonce(Channel& channel) {
    const Digest seed = channel.transcript.DrawSeed();
    const auto grind = [&](Workspace& w) -> absl::StatusOr<Words> {
      ASSIGN_OR_RETURN(const BlockPtr nonce, w.Allocate(1));
      RETURN_IF_ERROR(w.Submit(
          Grind{key_.hash(), seed, GetGrindingBits(key_.parameters), nonce->words().data}));
      return w.Fetch(*nonce, 1);
    };
    ASSIGN_OR_RETURN(const Words nonce, Step(Site::kGrind, grind));
    channel.Send(nonce);
    return absl::OkStatus();
  }

  // r4.open: gather the queried rows and their Merkle siblings.
  absl::StatusOr<Words> Open(const Queries& queries) {
    return Step(Site::kOpen, [&](Workspace& w) { return MerkleTree::Open(trees_, queries, w); });
  }

  // A step returns kInvalidArgument only for cells that are not below p, which a faulty device can
  // also produce.
  absl::Status Run(Site site, StepRunner::Body body) {
    const absl::Status status = runner_.Run(site, shard_.index, body);
    const bool is_suspect = absl::IsInvalidArgument(status) && !HasTag(status, kCallerErrorTag);
    return is_suspect ? AddTag(status, kSuspectTag) : status;
  }

  // Runs a step that returns a StatusOr. If the step is retried, returns the last attempt's result.
  template <class Body>
  std::invoke_result_t<Body, Workspace&> Step(Site site, const Body& body) {
    std::invoke_result_t<Body, Workspace&> result;
    RETURN_IF_ERROR(Run(site, [&](Workspace& w) { return (result = body(w)).status(); }));
    return result;
  }

  absl::Status Compute(Site site, const std::vector<TilePtr>& tiles) {
    return Run(site, [&](Workspace& w) {
      for (const TilePtr& tile : tiles) RETURN_IF_ERROR(w.Read(*tile).status());
      return absl::OkStatus();
    });
  }

  absl::StatusOr<Commitment> Commit(Site site, const MerkleTree& tree) {
    return Step(site, [&](Workspace& w) { return tree.Commit(w); });
  }

  const MerkleTree& DefineTree(size_t tree) {
    return trees_[tree] =
               MerkleTree(store_, key_.hash(), BuildTreeLevels(shape_.trees[tree], matrices_));
  }

  const TableLayout& GetLayout(size_t instance) const {
    return key_.layouts[shape_.instances[instance].table];
  }

  const ProvingData& data_;
  const KeyData& key_;
  ShardPlan shard_;
  ShardShape shape_;
  TileStore& store_;
  StepRunner& runner_;
  ParameterValues values_;
  std::vector<Matrix> matrices_;   // by instance; each round appends its columns
  std::vector<MerkleTree> trees_;  // as in ShardShape::trees, and then FRI's
};

}  // namespace

absl::StatusOr<std::unique_ptr<ShardProver>> ShardProver::Make(const ProvingData& data,
                                                               const Statement& statement,
                                                               ShardPlan shard, TileStore& store,
                                                               StepRunner& runner) {
  ShardShape shape(data.key(), shard.Instances());
  ASSIGN_OR_RETURN(const TileSettings settings, runner.Admit(shard, shape));
  store.ApplySettings(settings);
  return std::make_unique<Rounds>(data, statement, std::move(shard), std::move(shape), store,
                                  runner);
}

int CountSteps(const ShardShape& shape) {
  return static_cast<int>(kSites.size()) - (shape.trees[ShardShape::kAux].empty() ? 1 : 0);
}

}  // namespace spillway
