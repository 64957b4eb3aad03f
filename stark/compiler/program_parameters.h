// The layout of the parameters: the inputs of a table's programs other than columns.
#ifndef SPILLWAY_STARK_COMPILER_PROGRAM_PARAMETERS_H_
#define SPILLWAY_STARK_COMPILER_PROGRAM_PARAMETERS_H_

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "field/extension.h"
#include "spillway/verifier.h"
#include "stark/protocol/key.h"

namespace spillway {

// Where each parameter starts, in base-field words.
struct ParameterSlots {
  static constexpr uint32_t kLastPoint = 0;  // the last point of H
  static constexpr uint32_t kScale = 1;      // multiplies the combined constraints
  static constexpr uint32_t kKeyRatio = 2;   // see ComputeTupleKey
  static constexpr uint32_t kShare = 3;      // cubic; see EvaluateGroupConstraint
  static constexpr uint32_t kBusAlpha = 6;   // cubic
  static constexpr uint32_t kPublics = 9;

  explicit ParameterSlots(const KeyData& key)
      : beta_powers(kPublics + static_cast<uint32_t>(key.air.publics.size())),
        coefficients(beta_powers + kExtensionDegree * key.max_bus_width) {}

  uint32_t beta_powers;   // cubic
  uint32_t coefficients;  // cubic, one for each constraint
};

// The parameters' values. Each round sets those that it computes.
class ParameterValues {
 public:
  ParameterValues(const KeyData& key, const Statement& statement, Fp key_ratio) : slots_(key) {
    Set(ParameterSlots::kKeyRatio, key_ratio);
    uint32_t slot = ParameterSlots::kPublics;
    for (const uint64_t value : statement.public_values) Set(slot++, Fp(value));
  }

  const ParameterSlots& slots() const { return slots_; }
  Fp operator[](uint32_t slot) const { return values_[slot]; }

  void Set(uint32_t slot, Fp value) {
    values_.resize(std::max<size_t>(values_.size(), slot + 1));
    values_[slot] = value;
  }
  void Set(uint32_t slot, std::span<const Fp3> values) {
    for (const Fp3& value : values) {
      for (const Fp component : value.c) Set(slot++, component);
    }
  }
  void Set(uint32_t slot, const Fp3& value) { Set(slot, {&value, 1}); }

 private:
  ParameterSlots slots_;
  std::vector<Fp> values_;
};

}  // namespace spillway

#endif  // SPILLWAY_STARK_COMPILER_PROGRAM_PARAMETERS_H_
