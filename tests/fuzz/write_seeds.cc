// Writes the fuzzers' first inputs under the current directory, in seeds/TARGET.
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include "stark/protocol/transcript.h"
#include "stark/protocol/words.h"
#include "tests/support/problem.h"
#include "tests/support/random_problem.h"

namespace spillway::test {
namespace {

void Write(const std::filesystem::path& path, const std::vector<uint8_t>& bytes) {
  std::filesystem::create_directories(path.parent_path());
  std::ofstream(path, std::ios::binary) << std::string(bytes.begin(), bytes.end());
}

// Returns the proof, and the bytes that Case::Parse reads.
std::pair<Proof, std::vector<uint8_t>> WriteSeeds(Problem& problem, const std::string& name) {
  problem.parameters.security_bits = 4;  // no grinding, so that changed proofs get further
  const std::vector<uint8_t> key = problem.Key().value().verifying_key().Serialize();
  const Proof proof = problem.Prove({.strategy = StrategyChoice::kHost}).value();
  std::vector<uint8_t> all = ToBytes(Words{key.size() / sizeof(uint64_t)});
  for (const auto& part : {key, ToBytes(SerializeStatement(problem.statement)), proof}) {
    all.append_range(part);
  }
  Write("seeds/air/" + name, problem.air.Serialize().value());
  Write("seeds/key/" + name, key);
  Write("seeds/verifier/" + name, all);
  std::vector<uint8_t> padded = all;
  padded.push_back(0);
  Write("seeds/verifier/" + name + "-padded", padded);
  return {proof, all};
}

void WriteAll() {
  for (uint64_t seed = 0; seed < 24; ++seed) {
    Problem problem = RandomProblem(seed, 2 + static_cast<int>(seed % 7));
    WriteSeeds(problem, std::to_string(seed));
  }
  Payments payments(70, 2);
  const auto [proof, all] = WriteSeeds(payments, "payments");
  Write("seeds/proof/payments", proof);
  Write("./proof.case", all);
}

}  // namespace
}  // namespace spillway::test

int main() { spillway::test::WriteAll(); }
