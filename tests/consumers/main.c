// main.cc, through the C ABI.
#include <stdio.h>
#include <stdlib.h>

#include "spillway/c/prover.h"

constexpr int kWidth = 32;

static void Require(bool condition, const char* message) {
  if (condition) return;
  fprintf(stderr, "%s\n", message);
  exit(1);
}

static spillway_air* MakeAir() {
  spillway_air* air = spillway_air_new();
  const spillway_table table = spillway_add_table(air, "sums");
  spillway_expr x[kWidth];
  spillway_expr zeros[kWidth];
  for (int i = 0; i < kWidth; ++i) {
    char name[16];
    snprintf(name, sizeof(name), "x%d", i);
    x[i] = spillway_column(air, table, name);
    const spillway_expr step =
        spillway_mul(air, spillway_mul(air, x[0], x[0]), spillway_constant(air, i));
    zeros[i] = spillway_sub(air, spillway_sub(air, spillway_next(air, x[i]), x[i]), step);
  }
  zeros[0] = spillway_sub(air, zeros[0], spillway_constant(air, 1));
  spillway_constrain(air, table, SPILLWAY_TRANSITION, "adds", zeros, kWidth);
  return air;
}

int main(int argc, char** argv) {
  Require(argc >= 3, "usage: consumer LOG_ROWS PROOF [FAULT]");
  const uint64_t row_count = UINT64_C(1) << strtoul(argv[1], nullptr, 10);
  const char* const fault = argv[3];
  uint64_t* cells = calloc(row_count * kWidth, sizeof(uint64_t));
  Require(cells != nullptr, "no memory for the trace");
  for (uint64_t r = 1; r < row_count; ++r) {
    for (uint64_t i = 0; i < kWidth; ++i) {
      cells[r * kWidth + i] = i == 0 ? r : cells[(r - 1) * kWidth + i] + (r - 1) * (r - 1) * i;
    }
  }
  const spillway_matrix matrix = {cells, sizeof(uint64_t), kWidth, row_count, kWidth, 1};
  const spillway_trace trace = {.host = &matrix, .host_count = 1};
  const spillway_shard shard = {&trace, 1};

  const spillway_prover_options options = {
      .strategy = fault != nullptr ? SPILLWAY_STRATEGY_SIMULATED : SPILLWAY_STRATEGY_HOST,
      .faults = &fault,
      .fault_count = fault != nullptr};
  spillway_report report;
  const spillway_prove_options reporting = {.report = &report};
  spillway_air* air = MakeAir();
  spillway_prover* prover;
  spillway_proving_key* key = nullptr;
  spillway_bytes proof = {};
  spillway_error error;
  Require(!spillway_prover_new(&options, &prover, &error) &&
              !spillway_setup(prover, air, nullptr, &key, &error) &&
              !spillway_prove(prover, key, &shard, 1, nullptr, &reporting, &proof, &error) &&
              !spillway_verify(spillway_verifying_key_of(key), nullptr, proof.data, proof.size, 0,
                               &error),
          error.message);
  Require(fault == nullptr || report.recoveries > 0, "no fault fired");

  FILE* file = fopen(argv[2], "wb");
  Require(file != nullptr && fwrite(proof.data, proof.size, 1, file) == 1 && fclose(file) == 0,
          "cannot write the proof");
  spillway_bytes_free(&proof);
  spillway_proving_key_free(key);
  spillway_prover_free(prover);
  spillway_air_free(air);
  free(cells);
}
