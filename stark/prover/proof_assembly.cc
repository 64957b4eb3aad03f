#include "stark/prover/proof_assembly.h"

#include <cstdint>
#include <utility>
#include <vector>

#include "absl/strings/str_format.h"
#include "stark/protocol/security.h"
#include "stark/protocol/shape.h"
#include "util/huge_pages.h"
#include "util/status_macros.h"

namespace spillway {

absl::Status ValidateAllShards(const KeyData& key, const Statement& statement,
                               const WordsByShard& commitments, Report& report) {
  RETURN_IF_ERROR(CheckStatement(key, statement));
  std::vector<std::vector<Instance>> shards;
  for (const auto& [index, words] : commitments) {
    WordReader reader(words);
    ASSIGN_OR_RETURN(shards.emplace_back(), DecodeInstances(key, reader));
  }
  RETURN_IF_ERROR(CheckInstances(key, statement, shards));

  std::vector<ShardShape> shapes;
  report.committed_cells = 0;
  for (std::vector<Instance>& instances : shards) {
    for (const auto& [table, rows] : instances) {
      const TableLayout& layout = key.layouts[table];
      report.committed_cells += rows.value() * (layout.main.size() + layout.aux.size());
    }
    shapes.emplace_back(key, std::move(instances));
  }
  report.security_bits = ComputeSecurityBits(key, statement, shapes);
  if (report.security_bits >= key.parameters.security_bits) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrFormat("statement is too large: it reaches only %.1f bits of security, expected %d",
                      report.security_bits, key.parameters.security_bits));
}

Channel SendPreamble(const KeyData& key, const Statement& statement,
                     const WordsByShard& commitments) {
  Channel channel = {Transcript(key, statement)};
  channel.Send(Header(kProofFormat, key.parameters));
  channel.Send(commitments.size());
  for (const auto& [index, words] : commitments) channel.Send(GetEncodedInstances(words));
  for (const auto& [index, words] : commitments) {
    channel.Send(WordSpan(words).subspan(GetEncodedInstances(words).size()));
  }
  return channel;
}

Proof ConcatenateProof(WordSpan preamble, WordsByShard shards) {
  uint64_t size = preamble.size();
  for (const auto& [index, words] : shards) size += words.size();
  Proof proof = ReserveWithHugePages<uint8_t>(size * sizeof(uint64_t));
  AppendBytes(preamble, proof);
  for (; !shards.empty(); shards.erase(shards.begin())) AppendBytes(shards.begin()->second, proof);
  return proof;
}

}  // namespace spillway
