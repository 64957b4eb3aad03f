// The values opened at the out-of-domain point, and their combination into DEEP polynomials.
#ifndef SPILLWAY_STARK_PROTOCOL_DEEP_H_
#define SPILLWAY_STARK_PROTOCOL_DEEP_H_

#include <span>
#include <vector>

#include "field/extension.h"
#include "lde/domain.h"
#include "stark/protocol/key.h"
#include "stark/protocol/row_operations.h"
#include "stark/protocol/shape.h"

namespace spillway {

// One instance's committed columns at z, and at z g where TableLayout::opens_next says so.
struct OpenedValues {
  std::vector<Fp3> here;
  std::vector<Fp3> next;  // same size as `here`; zero for columns not opened at z g
};

// With the w columns f_i of one height, the DEEP polynomial is
//   sum of gamma^i (f_i(x) - f_i(z)) / (x - z)  +  gamma^(w + i) (f_i(x) - f_i(z g)) / (x - z g),
// where only columns opened on the next row have the second term.
struct DeepBatch {
  DeepBatch(const KeyData& key, const ShardShape& shape, PowerOfTwo rows,
            std::span<const OpenedValues> opened, const Fp3& gamma);

  std::vector<ColumnId> columns;
  std::vector<Fp3> coefficients;
  std::vector<bool> opens_next;
  DeepOpening opening;
};

}  // namespace spillway

#endif  // SPILLWAY_STARK_PROTOCOL_DEEP_H_
