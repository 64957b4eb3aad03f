// The verifier starts no threads, but a caller can supply a parallel loop.
#ifndef SPILLWAY_STARK_VERIFIER_FOR_EACH_H_
#define SPILLWAY_STARK_VERIFIER_FOR_EACH_H_

#include <cstddef>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"

namespace spillway {

// Calls body(i) for each i < count, in any order and possibly concurrently. Calls may nest.
using ForEach = void (*)(size_t count, absl::FunctionRef<void(size_t)> body);

inline void ForEachSequentially(size_t count, absl::FunctionRef<void(size_t)> body) {
  for (size_t i = 0; i < count; ++i) body(i);
}

// Runs `check` on every index. Returns the error with the lowest index, or OK.
inline absl::Status CheckEach(ForEach for_each, size_t count,
                              absl::FunctionRef<absl::Status(size_t)> check) {
  std::vector<absl::Status> results(count);
  for_each(count, [&](size_t i) { results[i] = check(i); });
  absl::Status first;
  for (const absl::Status& result : results) first.Update(result);
  return first;
}

}  // namespace spillway

#endif  // SPILLWAY_STARK_VERIFIER_FOR_EACH_H_
