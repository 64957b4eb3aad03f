// The parts of a proof that depend on all shards. `commitments` has, for each shard of every rank,
// its encoded instances followed by its main roots.
#ifndef SPILLWAY_STARK_PROVER_PROOF_ASSEMBLY_H_
#define SPILLWAY_STARK_PROVER_PROOF_ASSEMBLY_H_

#include "absl/status/status.h"
#include "spillway/report.h"
#include "spillway/verifier.h"
#include "stark/protocol/key.h"
#include "stark/prover/channel.h"
#include "stark/prover/ranks.h"

namespace spillway {

// Runs the checks that need every shard, and sets the report's committed_cells and security_bits.
absl::Status ValidateAllShards(const KeyData& key, const Statement& statement,
                               const WordsByShard& commitments, Report& report);

// Starts the transcript and sends the header, every shard's instances and every shard's main roots.
Channel SendPreamble(const KeyData& key, const Statement& statement,
                     const WordsByShard& commitments);

// Frees each shard's words once they are copied, since a proof can be gigabytes.
Proof ConcatenateProof(WordSpan preamble, WordsByShard shards);

}  // namespace spillway

#endif  // SPILLWAY_STARK_PROVER_PROOF_ASSEMBLY_H_
