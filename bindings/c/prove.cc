// Proving: traces and shard sources. No cell is copied here.
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "bindings/c/boundary.h"
#include "bindings/c/handles.h"
#include "bindings/c/options.h"
#include "spillway/c/prover.h"
#include "spillway/prover.h"

namespace spillway::c {
namespace {

constexpr uint32_t kMaxMatrixWidth = 1 << 20;  // as for Trace::AddRowMajor

Trace ConvertMatrices(const spillway_matrix* matrices, size_t count) {
  Trace trace;
  for (const spillway_matrix& matrix : MakeSpan(matrices, count, "a list of matrices")) {
    const uint32_t bytes = matrix.cell_bytes;
    if (bytes != 1 && bytes != 2 && bytes != 4 && bytes != 8) {
      ThrowInvalidArgument("cell_bytes must be 1, 2, 4 or 8, not " + std::to_string(bytes));
    }
    if (matrix.width == 0 || matrix.width > kMaxMatrixWidth) {
      ThrowInvalidArgument("matrix width is " + std::to_string(matrix.width) + ", expected 1 to " +
                           std::to_string(kMaxMatrixWidth));
    }
    const auto* const cells = static_cast<const std::byte*>(matrix.cells);
    if (matrix.rows != 0) RequireNonNull(cells, "cells");
    const uint64_t step = matrix.rows != 0 ? matrix.column_stride * bytes : 0;
    for (uint32_t column = 0; column < matrix.width; ++column) {
      trace.Add(
          {cells + column * step, static_cast<CellType>(bytes), matrix.rows, matrix.row_stride});
    }
  }
  return trace;
}

Trace ConvertTrace(const spillway_trace& c_trace) {
  Trace host = ConvertMatrices(c_trace.host, c_trace.host_count);
  if (c_trace.device_count == 0) return host;
  const Trace device = ConvertMatrices(c_trace.device, c_trace.device_count);
  if (c_trace.host_count != 0 || c_trace.rebuild == nullptr) return Trace::OnDevice(device, host);
  return Trace::OnDevice(device, [c_trace](uint32_t column, void* cells) {
    return CatchAsStatus([&] { InvokeCallback(c_trace.rebuild, c_trace.user, column, cells); });
  });
}

Shard ConvertShard(const spillway_shard& c_shard) {
  Shard shard;
  for (const spillway_trace& trace : MakeSpan(c_shard.traces, c_shard.trace_count, "traces")) {
    shard.push_back(ConvertTrace(trace));
  }
  return shard;
}

class CallbackSource : public ShardSource {
 public:
  CallbackSource(spillway_shard_source source, const spillway_statement* c_statement)
      : source_(source), c_statement_(c_statement), statement_(ConvertStatement(c_statement)) {
    RequireNonNull(source.load, "load");
  }

  absl::StatusOr<std::optional<Shard>> Load(uint64_t index) override {
    std::optional<Shard> result;
    absl::Status status = CatchAsStatus([&] {
      const spillway_shard* shard = nullptr;
      InvokeCallback(source_.load, source_.user, index, &shard);
      if (shard != nullptr) {
        result = ConvertShard(*shard);
      } else if (!std::exchange(has_ended_, true)) {
        statement_.messages = ConvertStatement(c_statement_).messages;
      }
    });
    if (!status.ok()) return status;
    return result;
  }

  const Statement& statement() override { return statement_; }

 private:
  spillway_shard_source source_;
  const spillway_statement* c_statement_;
  Statement statement_;
  bool has_ended_ = false;
};

}  // namespace

extern "C" {

spillway_code spillway_stop_new(spillway_stop** stop, spillway_error* error) {
  return TranslateExceptions(error, [&] {
    spillway_stop*& out = ResetOutput(stop, "stop");
    out = new spillway_stop{};
  });
}

void spillway_stop_request(const spillway_stop* stop) {
  if (stop != nullptr) stop->source.request_stop();
}

void spillway_stop_free(spillway_stop* stop) { delete stop; }

spillway_code spillway_prove(const spillway_prover* prover, const spillway_proving_key* key,
                             const spillway_shard* shards, size_t shard_count,
                             const spillway_statement* statement,
                             const spillway_prove_options* options, spillway_bytes* proof,
                             spillway_error* error) {
  return RunProve(options, proof, error, [&](const ProveOptions& prove_options) {
    std::vector<Shard> converted;
    for (const spillway_shard& shard : MakeSpan(shards, shard_count, "shards")) {
      converted.push_back(ConvertShard(shard));
    }
    return ValueOrThrow(RequireNonNull(prover, "prover")
                            .prover.ProveShards(RequireNonNull(key, "key").key, converted,
                                                ConvertStatement(statement), prove_options));
  });
}

spillway_code spillway_prove_streamed(const spillway_prover* prover,
                                      const spillway_proving_key* key, spillway_shard_source source,
                                      const spillway_statement* statement,
                                      const spillway_prove_options* options, spillway_bytes* proof,
                                      spillway_error* error) {
  return RunProve(options, proof, error, [&](const ProveOptions& prove_options) {
    CallbackSource shards(source, statement);
    return ValueOrThrow(
        RequireNonNull(prover, "prover")
            .prover.ProveShards(RequireNonNull(key, "key").key, shards, prove_options));
  });
}

}  // extern "C"
}  // namespace spillway::c
