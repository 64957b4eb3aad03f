// Multi-precision arithmetic for the accelerators and the hints.
#ifndef SPILLWAY_ZKVM_EXECUTOR_MODULAR_H_
#define SPILLWAY_ZKVM_EXECUTOR_MODULAR_H_

#include <gmpxx.h>

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "zkvm/isa/records.h"

namespace spillway::machine {

// Reuses its GMP integers across calls, to avoid allocations.
class ModularUnit {
 public:
  // These compute the results of a record whose inputs have been read, or return the violated rule.
  template <int kWords>
  absl::Status Solve(MultiplyAddStep<kWords>& record);
  template <int kWords>
  absl::Status Solve(CurveStep<kWords>& record, bool doubles);

  // All three are little-endian and equally long. Zero if there is no answer, or no such hint.
  std::string ComputeHint(uint64_t kind, std::string_view x, std::string_view modulus);

 private:
  std::array<mpz_class, 14> numbers_;
};

}  // namespace spillway::machine

#endif  // SPILLWAY_ZKVM_EXECUTOR_MODULAR_H_
