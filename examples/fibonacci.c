// Proves the 64th Fibonacci number through the C ABI, and verifies the proof.
//
//   cc fibonacci.c $(pkg-config --cflags --libs spillway)
#include <inttypes.h>
#include <stdio.h>

#include "spillway/c/prover.h"

constexpr int kRows = 64;

// The constraints on a trace. spillway_setup returns the first error in these calls.
static spillway_air* MakeAir() {
  spillway_air* air = spillway_air_new();
  const spillway_table table = spillway_add_table(air, "fibonacci");
  const spillway_expr a = spillway_column(air, table, "a");
  const spillway_expr b = spillway_column(air, table, "b");
  const spillway_expr starts[] = {a, spillway_sub(air, b, spillway_constant(air, 1))};
  const spillway_expr adds[] = {spillway_sub(air, spillway_next(air, a), b),
                                spillway_sub(air, spillway_next(air, b), spillway_add(air, a, b))};
  const spillway_expr ends = spillway_sub(air, b, spillway_public(air, "result"));
  spillway_set_height(air, table, kRows);
  spillway_constrain(air, table, SPILLWAY_FIRST_ROW, "starts at 0 and 1", starts, 2);
  spillway_constrain(air, table, SPILLWAY_TRANSITION, "adds", adds, 2);
  spillway_constrain(air, table, SPILLWAY_LAST_ROW, "ends at the result", &ends, 1);
  return air;
}

int main() {
  // Column a is numbers[0..], and column b is numbers[1..]: the prover reads cells in place.
  uint64_t numbers[kRows + 1] = {0, 1};
  for (int i = 2; i <= kRows; ++i) numbers[i] = numbers[i - 2] + numbers[i - 1];
  const spillway_matrix matrix = {.cells = numbers,
                                  .cell_bytes = sizeof(uint64_t),
                                  .width = 2,
                                  .rows = kRows,
                                  .row_stride = 1,
                                  .column_stride = 1};
  const spillway_trace trace = {.host = &matrix, .host_count = 1};
  const spillway_shard shard = {&trace, 1};
  const spillway_statement statement = {.public_values = &numbers[kRows], .public_value_count = 1};

  spillway_air* air = MakeAir();
  spillway_prover* prover = nullptr;
  spillway_proving_key* key = nullptr;
  spillway_bytes proof = {};
  spillway_error error;
  const bool failed = spillway_prover_new(nullptr, &prover, &error) ||
                      spillway_setup(prover, air, nullptr, &key, &error) ||
                      spillway_prove(prover, key, &shard, 1, &statement, nullptr, &proof, &error) ||
                      spillway_verify(spillway_verifying_key_of(key), &statement, proof.data,
                                      proof.size, 0, &error);
  if (failed) {
    fprintf(stderr, "%s\n", error.message);
  } else {
    printf("F(%d) = %" PRIu64 ", by a proof of %zu bytes\n", kRows, numbers[kRows], proof.size);
  }

  spillway_bytes_free(&proof);
  spillway_proving_key_free(key);
  spillway_prover_free(prover);
  spillway_air_free(air);
  return failed;
}
