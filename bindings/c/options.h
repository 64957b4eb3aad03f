// Converts the options that several entry points take. Each function throws on an invalid value.
#ifndef SPILLWAY_BINDINGS_C_OPTIONS_H_
#define SPILLWAY_BINDINGS_C_OPTIONS_H_

#include <chrono>
#include <cstdint>
#include <optional>
#include <stop_token>

#include "absl/functional/function_ref.h"
#include "spillway/c/prover.h"
#include "spillway/prover.h"

namespace spillway::c {

Parameters ConvertParameters(const spillway_parameters* parameters);
std::optional<uint64_t> ConvertLimit(spillway_limit limit);
std::stop_token ConvertStop(const spillway_stop* stop);
std::optional<std::chrono::steady_clock::time_point> ConvertTimeout(double timeout_seconds);

// The body of an entry point that proves: calls `prove`, which may throw, and writes its proof, the
// report and the error. It throws nothing itself.
spillway_code RunProve(const spillway_prove_options* options, spillway_bytes* proof,
                       spillway_error* error, absl::FunctionRef<Proof(const ProveOptions&)> prove);

}  // namespace spillway::c

#endif  // SPILLWAY_BINDINGS_C_OPTIONS_H_
