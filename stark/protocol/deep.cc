#include "stark/protocol/deep.h"

#include "lde/polynomial.h"

namespace spillway {

DeepBatch::DeepBatch(const KeyData& key, const ShardShape& shape, PowerOfTwo rows,
                     std::span<const OpenedValues> opened, const Fp3& gamma)
    : columns(shape.ListColumnsAtHeight(rows)), coefficients(ComputePowers(gamma, columns.size())) {
  CubicSum<Fp> at_z;
  CubicSum<Fp> at_next;
  for (size_t i = 0; i < columns.size(); ++i) {
    const auto [instance, column] = columns[i];
    opens_next.push_back(key.layouts[shape.instances[instance].table].opens_next[column]);
    at_z.Add(coefficients[i], opened[instance].here[column]);
    if (opens_next.back()) at_next.Add(coefficients[i], opened[instance].next[column]);
  }
  opening = {at_z.Reduce(), at_next.Reduce(), coefficients.back() * gamma};
}

}  // namespace spillway
