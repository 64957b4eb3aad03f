// Proves the 1024th Fibonacci number, modulo p, and verifies the proof.
#include <cstdint>
#include <iostream>
#include <vector>

#include "spillway/air.h"
#include "spillway/field.h"
#include "spillway/prover.h"
#include "spillway/verifier.h"

int Fail(const absl::Status& status) {
  std::cerr << status << '\n';
  return 1;
}

int main() {
  // The AIR: the constraints that every valid trace satisfies.
  spillway::Air air;
  spillway::Table& table = air.AddTable("fibonacci");
  const spillway::Expr a = table.Column("a");
  const spillway::Expr b = table.Column("b");
  table.SetHeight(1024);
  table.OnFirstRow("starts at 0 and 1", {a, b - 1});
  table.OnTransition("adds", {a.Next() - b, b.Next() - (a + b)});
  table.OnLastRow("ends at the result", {b - air.Public("result")});

  // The trace: 1024 rows of (a, b).
  std::vector<uint64_t> cells = {0, 1};
  while (cells.size() < 2 * 1024) {
    const spillway::Fp x(cells[cells.size() - 2]);
    const spillway::Fp y(cells.back());
    cells.push_back(y.value());
    cells.push_back((x + y).value());
  }
  const uint64_t result = cells.back();

  const spillway::Prover prover;  // uses a GPU if there is one, with fallback to the host
  const auto key = prover.Setup(air);
  if (!key.ok()) return Fail(key.status());
  const auto proof = prover.Prove(*key, {spillway::Trace().AddRowMajor(cells, 2)}, {result});
  if (!proof.ok()) return Fail(proof.status());

  const absl::Status status = spillway::Verify(key->verifying_key(), {result}, *proof);
  if (!status.ok()) return Fail(status);
  std::cout << "F(1024) = " << result << " mod p, by a proof of " << proof->size() << " bytes\n";
}
