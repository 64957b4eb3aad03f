// consumer LOG_ROWS PROOF [FAULT]
//
// Proves 32 running sums, which fit 64 bits up to 2^20 rows. It verifies, and saves the key in
// PROOF.key. With a fault it proves on the simulated device, and requires a recovery. main.c and
// main.rs do the same, and must give the same bytes.
#include <cstdint>
#include <fstream>
#include <iostream>
#include <string>
#include <vector>

#include "spillway/prover.h"

namespace {

constexpr uint64_t kWidth = 32;

void WriteFile(const std::string& path, const std::vector<uint8_t>& bytes) {
  std::ofstream(path, std::ios::binary) << std::string(bytes.begin(), bytes.end());
}

absl::Status Run(uint64_t row_count, const std::string& path, const char* fault) {
  spillway::Air air;
  spillway::Table& table = air.AddTable("sums");
  std::vector<spillway::Expr> x(kWidth);
  for (uint64_t i = 0; i < kWidth; ++i) x[i] = table.Column("x" + std::to_string(i));
  std::vector<spillway::Expr> zeros(kWidth);
  for (uint64_t i = 0; i < kWidth; ++i) zeros[i] = x[i].Next() - x[i] - x[0] * x[0] * i;
  zeros[0] = zeros[0] - 1;
  table.OnTransition("adds", zeros);

  std::vector<uint64_t> cells(row_count * kWidth);
  for (uint64_t r = 1; r < row_count; ++r) {
    for (uint64_t i = 0; i < kWidth; ++i) {
      cells[r * kWidth + i] = i == 0 ? r : cells[(r - 1) * kWidth + i] + (r - 1) * (r - 1) * i;
    }
  }

  spillway::ProverOptions options = {.strategy = spillway::StrategyChoice::kHost};
  if (fault != nullptr) {
    options.strategy = spillway::StrategyChoice::kSimulated;
    options.faults = {spillway::ParseFault(fault).value()};
  }
  const spillway::Prover prover(options);
  const absl::StatusOr<spillway::ProvingKey> key = prover.Setup(air);
  if (!key.ok()) return key.status();
  spillway::Report report;
  const absl::StatusOr<spillway::Proof> proof =
      prover.Prove(*key, {spillway::Trace().AddRowMajor(cells, kWidth)}, {}, {.report = &report});
  if (!proof.ok()) return proof.status();
  if (fault != nullptr && report.recoveries.empty()) return absl::InternalError("no fault fired");
  WriteFile(path, *proof);
  WriteFile(path + ".key", key->verifying_key().Serialize());
  return spillway::Verify(key->verifying_key(), {}, *proof);
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 3) return 2;
  const absl::Status status = Run(uint64_t{1} << std::stoi(argv[1]), argv[2], argv[3]);
  if (!status.ok()) std::cerr << status << '\n';
  return status.ok() ? 0 : 1;
}
