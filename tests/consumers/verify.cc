// verify KEY PROOF [GUEST_OUTPUT]
//
// Checks a proof of the empty statement, or of a guest, without linking the prover.
#include <cstdint>
#include <fstream>
#include <iostream>
#include <iterator>
#include <vector>

#include "spillway/verifier.h"
#include "spillway/zkvm.h"

int main(int argc, char** argv) {
  if (argc < 3) return 2;
  const auto read = [](const char* path) {
    std::ifstream file(path, std::ios::binary);
    return std::vector<uint8_t>(std::istreambuf_iterator<char>(file), {});
  };
  const auto key = spillway::VerifyingKey::Parse(read(argv[1]));
  absl::Status verdict = key.status();
  if (key.ok()) {
    verdict = argc > 3 ? spillway::zkvm::Verify(*key, read(argv[3]), read(argv[2]))
                       : spillway::Verify(*key, {}, read(argv[2]));
  }
  if (!verdict.ok()) std::cerr << verdict << '\n';
  return verdict.ok() ? 0 : 1;
}
