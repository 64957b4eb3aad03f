#include "stark/verifier/verifier.h"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "stark/hash/hash.h"
#include "stark/protocol/security.h"
#include "stark/verifier/constraints.h"
#include "stark/verifier/fri.h"
#include "stark/verifier/shard_proof.h"
#include "util/exceptions.h"
#include "util/status_macros.h"

namespace spillway {
namespace {

absl::Status MakeRejection(const absl::Status& reason) {
  if (reason.ok()) return reason;
  return absl::FailedPreconditionError(absl::StrCat("proof rejected: ", reason.message()));
}

// A wrong statement or key changes every challenge, so it is first detected as one of these errors.
absl::Status MakeTranscriptError(absl::string_view message) {
  return absl::FailedPreconditionError(
      absl::StrCat(message, "; the proof is damaged, or is for another statement or key"));
}

absl::Status AnnotateWithShard(size_t shard_index, const absl::Status& status) {
  if (status.ok()) return status;
  return {status.code(), absl::StrCat("shard ", shard_index, ": ", status.message())};
}

// `tree_index` counts ShardShape::trees and then the FRI layers.
std::string GetTreeName(const KeyData& key, const ShardShape& shape, size_t tree_index) {
  if (tree_index == ShardShape::kMain) return "main tree";
  if (tree_index == ShardShape::kAux) return "auxiliary tree";
  if (tree_index == ShardShape::kQuotient) return "quotient tree";
  if (tree_index >= shape.trees.size())
    return absl::StrCat("FRI layer ", tree_index - shape.trees.size());
  const uint32_t instance = shape.trees[tree_index].front().segments.front().instance;
  return absl::StrFormat(R"(preprocessed tree of table "%s")",
                         key.air.tables[shape.instances[instance].table].name);
}

absl::Status CheckMerkleRoot(const KeyData& key, const ShardShape& shape, const ShardProof& proof,
                             size_t tree_index, size_t coset, ForEach for_each) {
  const CosetOpening& opening = tree_index < proof.trees.size()
                                    ? proof.trees[tree_index][coset]
                                    : proof.fri_trees[tree_index - proof.trees.size()][coset];
  const Words root = opening.ComputeRoot(key.hash(), proof.paths[coset], for_each);
  if (std::ranges::equal(root, opening.root)) return absl::OkStatus();
  return absl::FailedPreconditionError(absl::StrFormat(
      "Merkle root mismatch: %s, coset %d: expected %s, got %s",
      GetTreeName(key, shape, tree_index), coset, FormatHex(opening.root), FormatHex(root)));
}

absl::Status CheckShard(const KeyData& key, const Statement& statement, const BusChallenges& bus,
                        const ShardShape& shape, const ShardProof& proof, ForEach for_each) {
  if (!IsProofOfWork(key.hash(), proof.grinding_seed, proof.nonce,
                     GetGrindingBits(key.parameters))) {
    return MakeTranscriptError(
        absl::StrFormat("invalid proof of work: nonce %d does not give %d zero bits", proof.nonce,
                        GetGrindingBits(key.parameters)));
  }
  std::vector<std::function<absl::Status()>> checks(shape.instances.size());
  for (size_t i = 0; i < checks.size(); ++i) {
    checks[i] = [&, i] { return CheckConstraints(key, statement, bus, shape, proof, i); };
  }
  for (size_t tree = 0; tree < proof.trees.size() + proof.fri_trees.size(); ++tree) {
    for (size_t coset = 0; coset < proof.paths.size(); ++coset) {
      checks.emplace_back(
          [&, tree, coset] { return CheckMerkleRoot(key, shape, proof, tree, coset, for_each); });
    }
  }
  checks.emplace_back([&] { return CheckQueries(key, shape, proof, for_each); });
  return CheckEach(for_each, checks.size(), [&](size_t i) { return checks[i](); });
}

// The statement's messages as one fraction, so that they cost no inversion.
Fraction<Fp3> SumMessages(const Statement& statement, const BusChallenges& bus) {
  Fraction<Fp3> sum = {Fp3(), Fp3(Fp(1))};
  for (const BusMessage& message : statement.messages) {
    const Fp3 fingerprint = bus.Fingerprint(message.bus.id, message.tuple.size(),
                                            [&](size_t j) { return Fp(message.tuple[j]); });
    sum = sum + Fraction<Fp3>{Fp3(FromSigned(message.multiplicity)), fingerprint};
  }
  return sum;
}

absl::Status CheckProof(const KeyData& key, const Statement& statement, WordSpan words,
                        ForEach for_each) {
  WordReader reader(words);
  Transcript transcript(key, statement);
  ASSIGN_OR_RETURN(const Preamble preamble, ReadPreamble(key, statement, reader, transcript));
  if (const double bits = ComputeSecurityBits(key, statement, preamble.shapes);
      bits < key.parameters.security_bits) {
    return absl::FailedPreconditionError(
        absl::StrFormat("table heights give only %.1f bits of security, expected %d", bits,
                        key.parameters.security_bits));
  }

  const BusChallenges bus = transcript.DrawBusChallenges(key.max_bus_width);
  Fp3 received;
  for (size_t s = 0; s < preamble.shapes.size(); ++s) {
    const ShardShape& shape = preamble.shapes[s];
    const absl::StatusOr<ShardProof> proof =
        ReadShard(key, shape, preamble.main_commitments[s], reader, transcript.Fork(s));
    if (!proof.ok()) return AnnotateWithShard(s, MakeTranscriptError(proof.status().message()));
    RETURN_IF_ERROR(AnnotateWithShard(s, CheckShard(key, statement, bus, shape, *proof, for_each)));
    for (const Fp3& total : proof->bus_totals) received = received - total;
  }
  RETURN_IF_ERROR(reader.ExpectEnd());
  if (SumMessages(statement, bus).Residue(received) == Fp3()) return absl::OkStatus();
  return absl::FailedPreconditionError(absl::StrFormat(
      "buses do not balance: the LogUp sum over %d shards and %d statement messages is not zero",
      preamble.shapes.size(), statement.messages.size()));
}

}  // namespace

absl::Status VerifyProof(const KeyData& key, const Statement& statement,
                         std::span<const uint8_t> proof, ForEach for_each) {
  Words copy;
  const absl::StatusOr<WordSpan> words = AsWords(proof, copy);
  return MakeRejection(words.ok() ? CheckProof(key, statement, *words, for_each) : words.status());
}

absl::Status Verify(const VerifyingKey& key, const Statement& statement,
                    std::span<const uint8_t> proof, const VerifyOptions& options) {
  return CatchExceptions([&] {
    RETURN_IF_ERROR(CheckStatement(key.data(), statement));
    if (key.parameters().security_bits < options.min_security_bits) {
      return MakeRejection(absl::FailedPreconditionError(
          absl::StrFormat("key is made for %d bits of security, and at least %d are required",
                          key.parameters().security_bits, options.min_security_bits)));
    }
    return VerifyProof(key.data(), statement, proof, ForEachSequentially);
  });
}

absl::StatusOr<Parameters> ReadParameters(std::span<const uint8_t> proof) {
  const size_t words = std::min(proof.size() / sizeof(uint64_t), kHeaderWords);
  ASSIGN_OR_RETURN(const Words header, FromBytes(proof.first(words * sizeof(uint64_t))));
  WordReader reader(header);
  const absl::StatusOr<Parameters> parameters = ReadHeader(kProofFormat, reader);
  return parameters.ok() ? parameters : MakeRejection(parameters.status());
}

}  // namespace spillway
