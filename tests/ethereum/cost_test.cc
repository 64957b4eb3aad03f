// The guest's cycles per unit of gas, on blocks built to maximize them. Counts are deterministic.
#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <random>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "ethereum/primitives/hash_map.h"
#include "tests/ethereum/block_builder.h"
#include "tests/ethereum/validator_runner.h"

namespace spillway::validator {
namespace {

constexpr uint64_t kPragueTime = 1750000000;
constexpr uint64_t kOsakaTime = 1770000000;
// A block of 60 Mgas at this rate is within the machine's limit.
constexpr uint64_t kMaxCyclesPerGas = 60;

std::string RepeatHex(const std::string& hex, size_t count) {
  return absl::StrJoin(std::vector(count, hex), "");
}

std::string MakePush(uint64_t value) { return absl::StrFormat("63%08x", value); }

// Runs `setup`, and then `body` until the gas runs out.
std::string MakeLoop(const std::string& setup, const std::string& body) {
  return setup + "5b" + body + MakePush(Unhex(setup).size()) + "56";
}

// A CALL with memory from offset 0 as its input.
std::string MakeCall(uint64_t address, uint64_t gas, uint64_t input_size = 0,
                     uint64_t output_size = 0) {
  return MakePush(output_size) + "5f" + MakePush(input_size) + "5f5f" + MakePush(address) +
         MakePush(gas) + "f150";
}

constexpr uint64_t kCallee = 0xca11;

struct CostCase {
  std::string name;
  std::string code;
  std::string callee_code;
  uint64_t gas = 300'000;
  uint64_t max_cycles_per_gas = kMaxCyclesPerGas;
  uint64_t timestamp = kOsakaTime;
};

void ExpectBoundedCost(const CostCase& test) {
  static const Guest guest("validator");
  const GeneratedBlock block =
      BuildBlock({{{0xc0de}, Unhex(test.code)}, {{kCallee}, Unhex(test.callee_code + "00")}},
                 {0xc0de}, test.gas, test.timestamp);
  EXPECT_GT(block.gas_used, test.gas / 2) << test.name;
  const absl::StatusOr<uint64_t> cycles = guest.CountCycles(
      PackInput(block.block, block.witness).value(), test.max_cycles_per_gas * block.gas_used);
  EXPECT_TRUE(cycles.ok()) << test.name << ": " << cycles.status();
}

TEST(CyclesPerGas, AreBoundedForPrecompilesWithLongInput) {
  constexpr uint64_t kInputSize = 64 << 10;
  for (const uint64_t address :
       {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 0x100}) {
    ExpectBoundedCost({absl::StrFormat("precompile %d without gas", address),
                       MakeLoop("", MakeCall(address, 0, kInputSize)), "", 100'000, 15});
  }
  // These have one price for any length.
  for (const uint64_t address : {1, 5, 6, 7, 0x100}) {
    ExpectBoundedCost({absl::StrFormat("precompile %d with unused input", address),
                       MakeLoop("", MakeCall(address, 10'000, 2 * kInputSize)), "", 300'000, 10});
  }
  ExpectBoundedCost({"modexp with only an exponent",
                     MakeLoop(MakePush(kInputSize) + "602052", MakeCall(5, 200, 2 * kInputSize)),
                     "", 300'000, 10, kPragueTime});
  ExpectBoundedCost(
      {"identity", MakeLoop("", MakeCall(4, 10'000, kInputSize, kInputSize)), "", 300'000, 15});
}

// The interpreter checks gas at jumps, and this code has none.
TEST(CyclesPerGas, AreBoundedForStraightLineCodeThatRunsOutOfGas) {
  for (const std::string operation : {"19", "90", "51", "35", "811b"}) {
    const std::string code = "5f5f51" + RepeatHex(operation, 48000 / operation.size());
    for (const uint64_t gas : {10, 24'100, 48'100}) {
      ExpectBoundedCost({absl::StrFormat("opcodes %s with %d gas", operation, gas),
                         MakeLoop("", MakeCall(kCallee, gas)), code, 200'000});
    }
  }
}

TEST(CyclesPerGas, AreBoundedForJumpDestinationAnalysis) {
  // Each destination follows bytes that could be a PUSH32, so it needs a scan from further back.
  // A run of STOPs bounds that distance, which avoids the one full scan.
  std::string code = "610004 56";
  for (size_t offset = 4; offset < 24000;) {
    const size_t stop_count = offset / 400 != (offset + 7) / 400 ? 33 : 0;
    offset += 7 + stop_count;
    code += absl::StrFormat("5b 61%04x 56 607f", offset) + RepeatHex("00", stop_count);
  }
  // Each CREATE analyzes its own copy.
  const std::string size = MakePush(Unhex(code).size() + 1);
  ExpectBoundedCost({"overlapping scans",
                     MakeLoop(size + "5f5f" + MakePush(kCallee) + "3c", size + "5f5ff050"),
                     code + "5b", 500'000, 20});
  ExpectBoundedCost({"invalid destination", MakeLoop("", MakeCall(kCallee, 20)),
                     "6101f1 56" + RepeatHex("605b", 300), 100'000, 15});
}

TEST(CyclesPerGas, AreBoundedForRepeatedSelfDestruct) {
  // The constructor loads 1,500 slots, and deploys CALLER SELFDESTRUCT.
  const std::string init_code = "6105dc 5b 805450 600190 03 80 600357 6133ff 5f52 6002601ef3";
  const std::string size = MakePush(Unhex(init_code).size());
  const std::string create = size + "5f5f" + MakePush(kCallee) + "3c" + size + "5f5ff0";
  const std::string calls = MakePush(600) + "5b 5f5f5f5f5f 86 5a f1 50 600190 03 80" +
                            MakePush(Unhex(create).size() + 5) + "57";
  ExpectBoundedCost({"selfdestruct", create + calls, init_code, 7'000'000, 1});
}

TEST(CyclesPerGas, AreBoundedForMemoryStateAndLogs) {
  const std::string size = MakePush(24000);
  const std::string nonzero_code = RepeatHex("5b", 24000);
  const std::string increment = "600101";
  for (const CostCase& test : std::vector<CostCase>{
           {"EXTCODECOPY", MakeLoop("", size + "5f5f" + MakePush(kCallee) + "3c"), nonzero_code},
           {"MCOPY", MakeLoop("", absl::StrCat(size, "6001 5f 5e", size, "5f 6001 5e"))},
           {"CALLDATACOPY", MakeLoop("", size + "5f 6001 37")},
           {"RETURNDATACOPY", MakeLoop(MakeCall(kCallee, 9000), size + "5f 6001 3e"),
            size + "5ff3"},
           {"KECCAK256", MakeLoop(size + "5f5f" + MakePush(kCallee) + "3c", size + "5f2050"),
            nonzero_code},
           {"KECCAK256 of pairs", MakeLoop("5f", increment + "805f52 60405f2050")},
           {"frame memory", MakeLoop("", MakeCall(kCallee, 9000, 0, 4096)), "6110005ffd"},
           {"recursion", "6110005150 5f5f5f5f5f30 5af1 fe"},
           {"failing calls", MakeLoop("", MakeCall(kCallee, 0)), "fe"},
           {"TSTORE", MakeLoop("5f", increment + "8019815d")},
           {"reverted TSTORE", MakeLoop("", MakeCall(kCallee, 30'000)), MakeLoop("5f", "19805f5d")},
           {"SSTORE", "5f" + RepeatHex(increment + "808055", 12)},
           {"SLOAD", MakeLoop("5f", increment + "805450")},
           {"BALANCE", MakeLoop("5f", increment + "803150")},
           {"LOG4", "5f" + RepeatHex(increment + "80808080 5f5f a4", 140)},
           {"BLOCKHASH", MakeLoop("", "60014050")},
           {"CREATE2", MakeLoop("5f", increment + "80 61c000 5f5f f550")},
           {"EXP", MakeLoop("5f19", "80800a50")},
           {"DIV", MakeLoop("5f19 8060401c", "80820450")},
           {"MULMOD", MakeLoop("5f19 8060401c", "8082800950")},
       }) {
    ExpectBoundedCost(test);
  }
}

// Each call depth keeps every buffer that it has outgrown, and this code outgrows each by one word.
TEST(GuestMemory, HoldsABlockThatExpandsMemoryAtEveryDepth) {
  std::string code;
  for (uint64_t size = (16 << 10) + 32; size < 300'000; size = 2 * size + 32) {
    code += MakePush(size - 32) + "5150";
  }
  ExpectBoundedCost({"memory", code + "5f5f5f5f5f30 5af1 fe", "", 60'000'000, 1, kPragueTime});
}

// The length of the longest chain in a map with 4,096 buckets.
template <class Key>
int GetLongestChain(const KeyedHasher& hasher, const std::vector<Key>& keys) {
  std::vector<int> lengths(1 << 12);
  for (const Key& key : keys) ++lengths[hasher(key) >> 52];
  return std::ranges::max(lengths);
}

TEST(KeyedHasher, SpreadsKeysThatCollideUnderAnotherBlockHash) {
  const KeyedHasher predicted(kEmptyCodeHash);
  std::vector<U256> keys;
  for (uint64_t i = 0; keys.size() < 200; ++i) {
    if (predicted(U256{i}) >> 52 == 0) keys.push_back({i});
  }
  EXPECT_LT(GetLongestChain(KeyedHasher(kEmptyTrieRoot), keys), 6);
}

// These collide under every multiplier, if a round keeps only the low half of its product.
TEST(KeyedHasher, SpreadsKeysThatDifferOnlyInTheTopBitsOfLimbs) {
  std::vector<U256> keys(4096);
  for (uint64_t i = 0; i < keys.size(); ++i) {
    keys[i] = {i << 61, i >> 3 << 61, i >> 6 << 61, i >> 9 << 61};
  }
  std::mt19937_64 random(1);
  for (int round = 0; round < 100; ++round) {
    EXPECT_LT(GetLongestChain(KeyedHasher({random(), random()}), keys), 16);
  }
}

TEST(WitnessIndex, SpreadsHashesWithACommonPrefix) {
  ethereum::Witness witness;
  for (uint64_t i = 0; witness.codes.size() < 200; ++i) {
    const std::string code = std::to_string(i);
    if (Keccak256(AsByteSpan(code)).word[0] >> 57 == 0) witness.codes.push_back(code);
  }
  const std::vector<uint8_t> input = PackInput("block", witness).value();
  size_t run_length = 0;
  for (size_t i = 0; i < Load<Prologue>(input.data()).index_size; ++i) {
    const auto entry = Load<IndexEntry>(&input[sizeof(Prologue) + sizeof(IndexEntry) * i]);
    run_length = entry.offset == 0 ? 0 : run_length + 1;
    ASSERT_LT(run_length, 30);
  }
}

}  // namespace
}  // namespace spillway::validator
