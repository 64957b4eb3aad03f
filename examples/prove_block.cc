// prove_block DIRECTORY [PROOF [FAULT]]
//
// Proves the block in DIRECTORY's block.rlp and witness.json, verifies the proof and prints the
// hash. PROOF is a file to write. FAULT, such as oom@r4.deep:sticky, goes to a simulated device.
#include <spillway/ethereum.h>

#include <cstdio>
#include <fstream>
#include <iterator>

namespace ethereum = spillway::ethereum;

std::string ReadFile(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot open " + path);
  return {std::istreambuf_iterator<char>(file), {}};
}

// StatusOr::value() throws its error.
int main(int argc, char** argv) try {
  if (argc < 2) throw std::runtime_error("usage: prove_block DIRECTORY [PROOF [FAULT]]");
  spillway::ProverOptions options;
  if (argc > 3) {
    options.strategy = spillway::StrategyChoice::kSimulated;
    options.faults = {spillway::ParseFault(argv[3]).value()};
  }
  const std::string directory = argv[1];
  const std::string witness = ReadFile(directory + "/witness.json");
  const auto block = ethereum::Block::Parse(ReadFile(directory + "/block.rlp"), witness).value();
  const spillway::Prover prover(options);  // keep it, and the key, for later blocks
  const auto key = ethereum::Setup(prover).value();
  const auto [proof, validation] = ethereum::Prove(prover, key, block).value();

  const absl::Status verdict = ethereum::Verify(key.verifying_key(), validation.hash, proof);
  if (!verdict.ok()) throw std::runtime_error(verdict.ToString());
  if (argc > 2 && !(std::ofstream(argv[2]) << std::string(proof.begin(), proof.end())).flush()) {
    throw std::runtime_error("cannot write the proof");
  }
  std::printf("0x");
  for (const uint8_t byte : validation.hash) std::printf("%02x", byte);
  std::printf("\n");
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
