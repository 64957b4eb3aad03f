// Runs the formulas of stark/protocol/row_operations.h on full SIMD vectors, and on scalars for the
// remaining items.
#include <cstdint>

#include "fallback/host/kernels.h"
#include "stark/protocol/row_operations.h"
#include "util/parallel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "fallback/host/row_kernels.cc"
#include "hwy/foreach_target.h"
// Per-target headers come after foreach_target.h.
#include "field/fp_vector-inl.h"
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace spillway::HWY_NAMESPACE {
namespace {

// Returns the index of the first unprocessed item.
template <RowOperation Operation>
SPILLWAY_KERNEL uint64_t RunVectors(const Operation& operation, uint64_t begin, uint64_t end) {
  for (; begin + kLanes <= end; begin += kLanes) operation.template Run<FpVector>(begin);
  return begin;
}

// A thread's items are contiguous, so one multiplication by `step` yields the next vector.
SPILLWAY_KERNEL uint64_t RunPowers(const Powers& operation, uint64_t begin, uint64_t end) {
  const FpVector step(Pow(operation.ratio, kLanes));
  FpVector powers = Geometric<FpVector>(operation.first, operation.ratio, begin);
  for (; begin + kLanes <= end; begin += kLanes, powers = powers * step) {
    powers.Store(operation.out + begin);
  }
  return begin;
}

// Highway's dynamic dispatch needs non-template functions.
uint64_t RunWeights(const Weights& operation, uint64_t begin, uint64_t end) {
  return RunVectors(operation, begin, end);
}
uint64_t RunDeepQuotient(const DeepQuotient& operation, uint64_t begin, uint64_t end) {
  return RunVectors(operation, begin, end);
}
uint64_t RunFold(const Fold& operation, uint64_t begin, uint64_t end) {
  return RunVectors(operation, begin, end);
}

}  // namespace
}  // namespace spillway::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace spillway {
namespace {

HWY_EXPORT(RunPowers);
HWY_EXPORT(RunWeights);
HWY_EXPORT(RunDeepQuotient);
HWY_EXPORT(RunFold);

constexpr uint64_t kTaskItems = 1024;

template <RowOperation Operation>
void RunRows(const Operation& operation,
             uint64_t (*run_vectors)(const Operation&, uint64_t, uint64_t)) {
  ParallelRanges(operation.items, kTaskItems, [&](uint64_t begin, uint64_t end) {
    for (uint64_t i = run_vectors(operation, begin, end); i < end; ++i) {
      operation.template Run<Fp>(i);
    }
  });
}

}  // namespace

void host::Run(const Powers& operation) { RunRows(operation, HWY_DYNAMIC_DISPATCH(RunPowers)); }

void host::Run(const Weights& operation) { RunRows(operation, HWY_DYNAMIC_DISPATCH(RunWeights)); }

void host::Run(const DeepQuotient& operation) {
  RunRows(operation, HWY_DYNAMIC_DISPATCH(RunDeepQuotient));
}

void host::Run(const Fold& operation) { RunRows(operation, HWY_DYNAMIC_DISPATCH(RunFold)); }

}  // namespace spillway
#endif
