// Ethereum's conformance vectors, from $SPILLWAY_TEST_DATA/evm.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdio>
#include <cstdlib>
#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "ethereum/evm/precompiles.h"
#include "ethereum/prover/pack.h"
#include "tests/ethereum/validator_runner.h"
#include "tests/ethereum/vector_kind.h"
#include "tests/zkvm/crypto/hex.h"

namespace spillway::validator {
namespace {

using Json = nlohmann::json;

Rules ParseRules(const Json& vector) {
  return std::ranges::find(kLoneForks, vector["fork"].get<std::string>(), &Fork::name)->rules;
}

std::vector<uint8_t> InputOf(const Json& vector) {
  const auto list = [&](const char* name) {
    std::vector<std::string> strings;
    for (const Json& hex : vector["witness"][name]) strings.push_back(Unhex(hex));
    return strings;
  };
  return *PackInput(Unhex(vector["block"]), {list("state"), list("codes"), list("headers")});
}

class Conformance : public testing::Test {
 protected:
  void SetUp() override {
    if (std::getenv("SPILLWAY_TEST_DATA") == nullptr) {
      GTEST_SKIP() << "SPILLWAY_TEST_DATA is not set";
    }
  }

  // The machine runs one vector in this many.
  static int Stride() { return std::getenv("SPILLWAY_TEST_EVERY_VECTOR") != nullptr ? 1 : 16; }

  template <class Visit>
  static void ForEachVector(const std::string& name, const Visit& visit) {
    FILE* const lines =
        popen(("xz -dc \"$SPILLWAY_TEST_DATA\"/evm/" + name + ".jsonl.xz").c_str(), "r");
    char* line = nullptr;
    size_t capacity = 0;
    while (getline(&line, &capacity, lines) > 0) {
      const Json vector = Json::parse(line);
      SCOPED_TRACE(vector["name"].get<std::string>());
      visit(vector);
    }
    std::free(line);
    EXPECT_EQ(pclose(lines), 0);
  }
};

// A fixture's exception, and words of the validator's message for it.
constexpr std::pair<const char*, const char*> kReasons[] = {
    {"BASEFEE", "base fee"},
    {"BLOB", "blob"},
    {"BLOCK_NUMBER", "block number"},
    {"BLOOM", "bloom"},
    {"CONTRACT_CALL_FAILED", "contract failed"},
    {"CONTRACT_CREATION", "cannot create"},
    {"CONTRACT_EMPTY", "has no code"},
    {"DEPOSIT", "deposit event"},
    {"DIFFICULTY", "difficulty"},
    {"EMPTY_AUTHORIZATION", "authorization list"},
    {"EXTRA_DATA", "extra data"},
    {"FEE_PER_GAS", "maximum fee"},
    {"FLOOR", "floor"},
    {"FUNDS", "funds"},
    {"GASLIMIT", "gas limit"},
    {"GAS_ALLOWANCE", "remaining gas"},
    {"GAS_LIMIT_EXCEEDS", "cap of"},
    {"GAS_TOO_LOW", "intrinsic"},
    {"GAS_USED", "gas used"},
    {"INITCODE", "init code"},
    {"NONCE", "nonce"},
    {"NOT_EOA", "is a contract"},
    {"PARENT", "parent"},
    {"PRE_FORK", "before Prague"},
    {"RECEIPTS_ROOT", "receipts root"},
    {"REQUESTS", "requests hash"},
    {"RLP", "RLP"},
    {"STATE_ROOT", "state root"},
    {"TRANSACTIONS_ROOT", "transactions root"},
    {"UNCLES", "ommers"},
    {"WITHDRAWALS_ROOT", "withdrawals root"},
};

void ExpectResult(const Json& vector, const std::string& output_or_error) {
  if (vector["valid"]) {
    EXPECT_EQ(output_or_error, vector["hash"].get<std::string>());
    return;
  }
  // The oldest fixtures leave an invalid transaction out of the root as well.
  const std::string exception = vector["exception"];
  if (vector["name"].get<std::string>().starts_with("tests/") &&
      exception.starts_with("Transaction") && output_or_error.contains("transactions root")) {
    return;
  }
  EXPECT_TRUE(std::ranges::any_of(kReasons,
                                  [&](const auto& reason) {
                                    return exception.contains(reason.first) &&
                                           output_or_error.contains(reason.second);
                                  }))
      << output_or_error << ", for " << exception;
}

// The output of the guest that takes its rules from its input.
std::string RunVectorGuest(const VectorKind& kind, Bytes payload) {
  static const Guest guest("vector_guest");
  std::vector<uint8_t> input(sizeof(kind) + payload.size());
  Store(input.data(), kind);
  std::ranges::copy(payload, input.begin() + sizeof(kind));
  return guest.GetValidationResult(input);
}

TEST_F(Conformance, EveryBlockNativelyAndSomeInTheMachine) {
  int index = 0;
  ForEachVector("blocks", [&](const Json& vector) {
    const std::vector<uint8_t> input = InputOf(vector);
    ExpectResult(vector, RunNativeValidator(MakeChain(ParseRules(vector)), input));
    if (index++ % Stride() == 0) ExpectResult(vector, RunVectorGuest({ParseRules(vector)}, input));
  });
  EXPECT_GE(index, 5809);
}

TEST_F(Conformance, EveryPrecompileCallNativelyAndSomeOfEachInTheMachine) {
  std::map<std::pair<uint64_t, bool>, int> counts;  // by address and success
  ForEachVector("precompiles", [&](const Json& vector) {
    const VectorKind kind = {ParseRules(vector),
                             std::stoull(vector["address"].get<std::string>(), nullptr, 16)};
    ASSERT_TRUE(IsPrecompile(kind.precompile, kind.rules));
    const std::string text = Unhex(vector["input"]);
    const std::vector<uint8_t> input(text.begin(), text.end());
    const bool succeeds = !vector["output"].is_null();
    std::string expected = "0x";
    if (succeeds) {
      expected = Hex(ToHash({vector["gas"].get<uint64_t>()}).bytes()) +
                 vector["output"].get<std::string>().substr(2);
    }
    EXPECT_EQ(Hex(RunPrecompileVector(kind, input)), expected);
    if (counts[{kind.precompile, succeeds}]++ % Stride() == 0) {
      EXPECT_EQ(RunVectorGuest(kind, input), expected);
    }
  });
  EXPECT_EQ(std::ranges::count_if(counts, [](const auto& entry) { return entry.first.second; }),
            18);
}

}  // namespace
}  // namespace spillway::validator
