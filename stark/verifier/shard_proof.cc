#include "stark/verifier/shard_proof.h"

#include <cstdint>
#include <utility>
#include <vector>

#include "absl/strings/str_format.h"
#include "stark/protocol/security.h"
#include "util/status_macros.h"

namespace spillway {
namespace {

// Absorbs every word that it reads, so that each challenge depends on all earlier messages.
class Receiver {
 public:
  Receiver(const KeyData& key, WordReader& reader, Transcript& transcript)
      : key_(key), reader_(reader), transcript_(transcript) {}

  absl::StatusOr<uint64_t> ReceiveNumber(uint64_t min_value, uint64_t max_value,
                                         const char* field_name) {
    ASSIGN_OR_RETURN(const uint64_t number, reader_.TakeNumber(min_value, max_value, field_name));
    transcript_.Absorb({&number, 1});
    return number;
  }

  absl::StatusOr<std::vector<Instance>> ReceiveInstances() {
    const WordSpan before = reader_.rest();
    ASSIGN_OR_RETURN(std::vector<Instance> instances, DecodeInstances(key_, reader_));
    transcript_.Absorb(before.first(before.size() - reader_.rest().size()));
    return instances;
  }

  absl::StatusOr<WordSpan> ReceiveRoots(bool has_columns = true) {
    ASSIGN_OR_RETURN(const WordSpan roots, reader_.Take(has_columns ? key_.commitment_words() : 0));
    transcript_.Absorb(roots);
    return roots;
  }

  absl::StatusOr<Fp3> ReceiveCubic() {
    ASSIGN_OR_RETURN(const WordSpan words, reader_.TakeElements(kExtensionDegree));
    transcript_.Absorb(words);
    return Fp3(Fp(words[0]), Fp(words[1]), Fp(words[2]));
  }

 private:
  const KeyData& key_;
  WordReader& reader_;
  Transcript& transcript_;
};

absl::StatusOr<OpenedValues> ReadOpenedValues(const TableLayout& layout, Receiver& receiver) {
  OpenedValues opened;
  for (const bool opens_next : layout.opens_next) {
    ASSIGN_OR_RETURN(opened.here.emplace_back(), receiver.ReceiveCubic());
    ASSIGN_OR_RETURN(opened.next.emplace_back(), opens_next ? receiver.ReceiveCubic() : Fp3());
  }
  return opened;
}

}  // namespace

absl::StatusOr<Preamble> ReadPreamble(const KeyData& key, const Statement& statement,
                                      WordReader& reader, Transcript& transcript) {
  ASSIGN_OR_RETURN(const Parameters parameters, ReadHeader(kProofFormat, reader));
  if (parameters != key.parameters) {
    return absl::FailedPreconditionError(
        absl::StrFormat("parameter mismatch: proof has %s, key has %s",
                        FormatParameters(parameters), FormatParameters(key.parameters)));
  }
  transcript.Absorb(Header(kProofFormat, parameters));

  Receiver receiver(key, reader, transcript);
  std::vector<std::vector<Instance>> shards;
  ASSIGN_OR_RETURN(const uint64_t shard_count,
                   receiver.ReceiveNumber(0, kMaxShards, "shard count"));
  while (shards.size() < shard_count) {
    ASSIGN_OR_RETURN(shards.emplace_back(), receiver.ReceiveInstances());
  }
  RETURN_IF_ERROR(CheckInstances(key, statement, shards));

  Preamble preamble;
  uint64_t column_count = 0;
  for (std::vector<Instance>& shard : shards) {
    // Each column has an opened value, so this check bounds all later work by the proof's length.
    for (const Instance& instance : shard)
      column_count += key.layouts[instance.table].committed_width();
    RETURN_IF_ERROR(WordReader(reader).Take(column_count).status());
    const ShardShape& shape = preamble.shapes.emplace_back(key, std::move(shard));
    ASSIGN_OR_RETURN(preamble.main_commitments.emplace_back(),
                     receiver.ReceiveRoots(!shape.trees[ShardShape::kMain].empty()));
  }
  return preamble;
}

absl::StatusOr<ShardProof> ReadShard(const KeyData& key, const ShardShape& shape,
                                     WordSpan main_commitment, WordReader& reader,
                                     Transcript transcript) {
  ShardProof proof;
  Receiver receiver(key, reader, transcript);
  std::vector<WordSpan> commitments = {main_commitment};

  ASSIGN_OR_RETURN(commitments.emplace_back(),
                   receiver.ReceiveRoots(!shape.trees[ShardShape::kAux].empty()));
  for (const Instance& instance : shape.instances) {
    const bool interacts = !key.layouts[instance.table].groups.empty();
    ASSIGN_OR_RETURN(proof.bus_totals.emplace_back(), interacts ? receiver.ReceiveCubic() : Fp3());
  }

  proof.constraint_challenge = transcript.DrawCubic();
  ASSIGN_OR_RETURN(commitments.emplace_back(), receiver.ReceiveRoots());

  proof.z = transcript.DrawOutOfDomainPoint();
  for (const Instance& instance : shape.instances) {
    ASSIGN_OR_RETURN(proof.opened.emplace_back(),
                     ReadOpenedValues(key.layouts[instance.table], receiver));
    const Commitment& preprocessed = key.preprocessed[instance.table];
    if (!preprocessed.empty()) commitments.emplace_back(preprocessed);
  }

  proof.gamma = transcript.DrawCubic();
  std::vector<WordSpan> fri_commitments;
  for (const FriLayer& layer : shape.fri_layers) {
    ASSIGN_OR_RETURN(fri_commitments.emplace_back(), receiver.ReceiveRoots());
    proof.foldings.emplace_back(layer.arity, transcript.DrawCubic());
  }
  while (proof.final_polynomial.size() < shape.final_rows.value()) {
    ASSIGN_OR_RETURN(proof.final_polynomial.emplace_back(), receiver.ReceiveCubic());
  }

  proof.grinding_seed = transcript.DrawSeed();
  ASSIGN_OR_RETURN(proof.nonce, receiver.ReceiveNumber(0, UINT64_MAX, "nonce"));

  const PowerOfTwo max_height = shape.heights.front();
  for (const RowSet& queries :
       transcript.DrawQueries(GetQueryCount(key.parameters), max_height, key.blowup())) {
    proof.paths.push_back(ComputePaths(queries, max_height));
  }
  for (size_t t = 0; t < shape.trees.size(); ++t) {
    ASSIGN_OR_RETURN(proof.trees.emplace_back(),
                     ReadOpening(shape.trees[t], commitments[t], proof.paths, reader));
  }
  for (size_t l = 0; l < shape.fri_layers.size(); ++l) {
    ASSIGN_OR_RETURN(
        proof.fri_trees.emplace_back(),
        ReadOpening(shape.fri_layers[l].tree(), fri_commitments[l], proof.paths, reader));
  }
  return proof;
}

}  // namespace spillway
