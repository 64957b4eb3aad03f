// R3 and the start of R4. Both work on the narrow trace, with one set of weights for each height,
// and neither needs the LDE.
#ifndef SPILLWAY_STARK_PROVER_OUT_OF_DOMAIN_H_
#define SPILLWAY_STARK_PROVER_OUT_OF_DOMAIN_H_

#include <map>
#include <vector>

#include "absl/status/statusor.h"
#include "field/extension.h"
#include "stark/protocol/deep.h"
#include "stark/protocol/key.h"
#include "stark/protocol/shape.h"
#include "stark/prover/matrix.h"
#include "stark/tiles/tile.h"
#include "stark/tiles/workspace.h"

namespace spillway {

class OutOfDomain {
 public:
  // `matrices` is by instance, and has every committed column. The arguments outlive this.
  OutOfDomain(TileStore& store, const KeyData& key, const ShardShape& shape,
              const std::vector<Matrix>& matrices, const Fp3& z);

  // By the barycentric formula: f(z) = (1 - z^n) / n times the sum of f(x) x / (x - z) over H.
  absl::StatusOr<std::vector<OpenedValues>> Open(Workspace& workspace) const;

  // The LDE of one height's DEEP polynomial: column k * blowup + c is component k on coset c.
  TilePtr DefineDeep(PowerOfTwo rows, const DeepBatch& batch) const;

 private:
  TileStore& store_;
  const KeyData& key_;
  const ShardShape& shape_;
  const std::vector<Matrix>& matrices_;
  Fp3 z_;
  std::map<PowerOfTwo, TilePtr> weights_;
};

}  // namespace spillway

#endif  // SPILLWAY_STARK_PROVER_OUT_OF_DOMAIN_H_
