// The contents of a proving key.
#ifndef SPILLWAY_STARK_PROVER_PROVING_DATA_H_
#define SPILLWAY_STARK_PROVER_PROVING_DATA_H_

#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "spillway/air.h"
#include "spillway/verifier.h"
#include "stark/compiler/table_programs.h"
#include "stark/protocol/key.h"
#include "stark/protocol/words.h"
#include "stark/tiles/workspace.h"

namespace spillway {

struct ProvingTable {
  std::vector<Words> preprocessed;
  std::vector<Words> periodic;  // short periods are repeated, so that SIMD blocks do not wrap
  uint32_t rows_together = 1;
  Programs composition;
  Programs low_memory_composition;  // the same sum, with fewer input columns per program
  Programs aux;
  std::map<uint32_t, Programs> lookup_keys;  // by lookup bus that the table sends on
};

struct ProvingData {
  // `host` commits to the preprocessed columns.
  static absl::StatusOr<ProvingData> Make(const Air& air, const Parameters& parameters,
                                          Workspace& host);

  const KeyData& key() const { return verifying_key.data(); }
  std::vector<std::shared_ptr<const Program>> AllPrograms() const;

  VerifyingKey verifying_key;
  std::vector<ProvingTable> tables;
  Fp key_ratio;                       // the ComputeTupleKey ratio; no lookup tuples collide
  std::vector<Words> lookup_indices;  // the entries of a LookupIndex, by lookup bus
};

}  // namespace spillway

#endif  // SPILLWAY_STARK_PROVER_PROVING_DATA_H_
