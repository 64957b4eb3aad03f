// Proves that the total popcount of some bytes equals a public value. One table sums the bytes'
// popcounts, and looks each of them up in a second, fixed table.
#include <bit>
#include <cstdint>
#include <iostream>
#include <vector>

#include "spillway/air.h"
#include "spillway/prover.h"
#include "spillway/verifier.h"

namespace {

spillway::Air MakeAir() {
  spillway::Air air;
  const spillway::Bus popcount = air.AddBus("popcount", 2);

  // The key fixes this table, and the library counts how often each of its rows is used.
  std::vector<uint64_t> bytes(256);
  std::vector<uint64_t> counts(256);
  for (unsigned i = 0; i < 256; ++i) {
    bytes[i] = i;
    counts[i] = std::popcount(i);
  }
  spillway::Table& fixed = air.AddTable("all bytes");
  fixed.AnswerLookups(popcount,
                      {fixed.Preprocessed("byte", bytes), fixed.Preprocessed("ones", counts)});

  spillway::Table& text = air.AddTable("text");
  const spillway::Expr byte = text.Column("byte");
  const spillway::Expr ones = text.Column("ones");
  const spillway::Expr total = text.Column("total");
  text.SetHeight(8);  // otherwise the prover chooses how many bytes there are
  text.Send(popcount, {byte, ones});
  text.OnFirstRow("starts the total", {total - ones});
  text.OnTransition("adds", {total.Next() - total - ones.Next()});
  text.OnLastRow("ends at the public total", {total - air.Public("total")});
  return air;
}

int Fail(const absl::Status& status) {
  std::cerr << status << '\n';
  return 1;
}

}  // namespace

int main() {
  // Columns of narrow types are widened only when a kernel reads them.
  const std::vector<uint8_t> bytes = {'s', 'p', 'i', 'l', 'l', 'w', 'a', 'y'};
  std::vector<uint8_t> ones;
  std::vector<uint32_t> totals;
  uint32_t total = 0;
  for (const uint8_t byte : bytes) {
    ones.push_back(std::popcount(byte));
    total += ones.back();
    totals.push_back(total);
  }
  spillway::Trace text;
  text.AddColumn(bytes).AddColumn(ones).AddColumn(totals);

  const spillway::Prover prover;
  const auto key = prover.Setup(MakeAir());
  if (!key.ok()) return Fail(key.status());
  const auto proof = prover.Prove(*key, {text}, {total});  // the fixed table takes no trace
  if (!proof.ok()) return Fail(proof.status());
  const absl::Status status = spillway::Verify(key->verifying_key(), {total}, *proof);
  if (!status.ok()) return Fail(status);
  std::cout << total << " one bits, by a proof of " << proof->size() << " bytes\n";

  // An incorrect popcount satisfies the sum but fails its lookup, and the error names the row.
  ++ones.back();
  ++totals.back();
  std::cout << "a false trace: " << prover.Prove(*key, {text}, {total + 1}).status() << '\n';
}
