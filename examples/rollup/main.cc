// Proves a batch of transfers under a low vram_limit, verifies it, and then tries invalid batches.
#include <cstdint>
#include <iostream>
#include <random>
#include <string>
#include <vector>

#include "rollup.h"
#include "spillway/prover.h"
#include "spillway/testing.h"
#include "spillway/verifier.h"

namespace rollup {
namespace {

std::vector<Transfer> RandomBatch(size_t count) {
  std::mt19937 random(1);
  const auto below = [&](uint32_t limit) { return static_cast<uint32_t>(random() % limit); };
  std::vector<Transfer> batch(count);
  for (Transfer& transfer : batch) transfer = {below(kAccounts), below(kAccounts), below(1000)};
  return batch;
}

void DrawProgress(const spillway::Step& step, int done, int in_all) {
  constexpr int kWidth = 36;
  std::string bar(kWidth * done / in_all, '#');
  bar.resize(kWidth, '.');
  std::string label = std::string(Name(step.site)) + " on " + step.strategy;
  label.resize(kWidth, ' ');
  std::cerr << "\r[" << bar << "] " << label << (done == in_all ? "\n" : "");
}

absl::Status Run() {
  using enum spillway::StrategyChoice;
  const spillway::Prover prover({.strategy = spillway::ListDevices().ok() ? kAuto : kSimulated,
                                 .vram_limit = 12 << 20,
                                 .log = [](std::string_view) {}});  // recoveries are in the report
  const spillway::Air air = MakeAir();
  const absl::StatusOr<spillway::ProvingKey> key = prover.Setup(air);
  if (!key.ok()) return key.status();

  const std::vector<uint32_t> balances(kAccounts, 1'000'000);
  std::vector<Transfer> batch = RandomBatch(10'000);
  Witness witness = Execute(balances, batch);
  const auto claim = [&] { return MakeStatement(witness.old_root, witness.new_root, batch); };

  spillway::Report report;
  const absl::StatusOr<spillway::Proof> proof =
      prover.Prove(*key, witness.Traces(), claim(), {.report = &report, .on_step = DrawProgress});
  if (!proof.ok()) return proof.status();
  for (const spillway::Recovery& recovery : report.recoveries) {
    std::cout << Describe(recovery) << '\n';
  }
  if (absl::Status status = Verify(key->verifying_key(), claim(), *proof); !status.ok()) {
    return status;
  }
  std::cout << "verified " << batch.size() << " transfers, by a proof of " << proof->size()
            << " bytes and " << report.security_bits << " bits\n";

  // Search for underconstrained cells. Only padding cells should be free.
  const auto free_cells = FindFreeCells(air, witness.Traces(), claim(), {.rows_per_table = 64});
  if (!free_cells.ok()) return free_cells.status();
  int unexpected = 0;
  for (const spillway::FreeCell& cell : *free_cells) {
    unexpected += cell.table != "transfers" || cell.row < batch.size() ? 1 : 0;
  }
  std::cout << "free cells outside the padding: " << unexpected << '\n';

  batch.back().amount = 2'000'000;
  std::cout << "another batch: " << Verify(key->verifying_key(), claim(), *proof) << '\n';
  witness = Execute(balances, batch);
  std::cout << "an overdraft: " << prover.Prove(*key, witness.Traces(), claim()).status() << '\n';
  return absl::OkStatus();
}

}  // namespace
}  // namespace rollup

int main() {
  const absl::Status status = rollup::Run();
  if (!status.ok()) std::cerr << status << '\n';
  return status.ok() ? 0 : 1;
}
