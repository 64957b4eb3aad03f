// prove_guest ELF INPUT [PROOF [FAULT]]
//
// Proves a guest on an input, verifies the proof and prints the guest's output. PROOF is a file to
// write. FAULT, such as oom@r4.deep:sticky, is injected on a simulated device.
#include <spillway/zkvm.h>

#include <fstream>
#include <iostream>
#include <iterator>

namespace zkvm = spillway::zkvm;

std::vector<uint8_t> ReadFile(const char* path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error(std::string("cannot open ") + path);
  return {std::istreambuf_iterator<char>(file), {}};
}

// StatusOr::value() throws its error.
int main(int argc, char** argv) try {
  if (argc < 3) throw std::runtime_error("usage: prove_guest ELF INPUT [PROOF [FAULT]]");
  spillway::ProverOptions options;
  if (argc > 4) {
    options.strategy = spillway::StrategyChoice::kSimulated;
    options.faults = {spillway::ParseFault(argv[4]).value()};
  }
  const spillway::Prover prover(options);  // keep it, and the key, for later proves
  const zkvm::Guest guest = zkvm::Guest::Load(ReadFile(argv[1])).value();
  const zkvm::GuestKey key = zkvm::Setup(prover, guest).value();
  const auto [proof, execution] = zkvm::Prove(prover, key, ReadFile(argv[2])).value();

  const absl::Status verdict = zkvm::Verify(key.verifying_key(), execution.output, proof);
  if (!verdict.ok()) throw std::runtime_error(verdict.ToString());
  if (argc > 3 && !(std::ofstream(argv[3]) << std::string(proof.begin(), proof.end())).flush()) {
    throw std::runtime_error("cannot write the proof");
  }
  std::cerr << "verified " << execution.cycles << " cycles\n";
  std::cout << std::string(execution.output.begin(), execution.output.end());
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
