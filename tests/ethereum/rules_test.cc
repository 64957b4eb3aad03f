// Rules that the conformance vectors cover thinly or not at all, with figures from the EIPs.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <functional>
#include <map>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

#include "ethereum/block/processor.h"
#include "ethereum/block/requests.h"
#include "ethereum/evm/precompiles.h"
#include "ethereum/primitives/opcodes.h"
#include "ethereum/prover/pack.h"
#include "tests/ethereum/test_chain_state.h"
#include "tests/ethereum/vector_kind.h"
#include "tests/zkvm/crypto/hex.h"
#include "tests/zkvm/crypto/numbers.h"
#include "zkvm/crypto/hashes.h"

namespace spillway::validator {
namespace {

using testing::HasSubstr;

// The message of the rejection, or "valid".
std::string GetValidationResult(const std::function<void()>& check) {
  try {
    check();
    return "valid";
  } catch (const std::domain_error& rejection) {
    return rejection.what();
  }
}

std::string Push(const U256& word) { return "7f" + Hex(ToHash(word).bytes()); }

TEST(Instructions, MatchGmp) {
  using Z = mpz_class;
  const Z range = Z(1) << 256;
  const auto sign = [&](const Z& x) -> Z { return x >= range / 2 ? x - range : x; };
  const auto bits = [](const Z& x) { return x > 300 ? 300 : x.get_ui(); };
  std::mt19937_64 random(1);
  TestChainState world;
  for (int round = 0; round < 1500; ++round) {
    const U256 words[] = {round % 3 == 0 ? U256{random() % 260} : MakeEdgeCaseWord(random),
                          MakeEdgeCaseWord(random), MakeEdgeCaseWord(random)};
    const Z a = ToMpz(words[0]);
    const Z b = ToMpz(words[1]);
    const Z c = ToMpz(words[2]);
    Z power;
    mpz_powm(power.get_mpz_t(), a.get_mpz_t(), b.get_mpz_t(), range.get_mpz_t());
    const Z half = Z(1) << (8 * bits(a) + 7);
    const std::map<uint8_t, Z> results = {
        {kAdd, a + b},
        {kMul, a * b},
        {kSub, a - b},
        {kDiv, b == 0 ? b : Z(a / b)},
        {kSDiv, b == 0 ? b : Z(sign(a) / sign(b))},
        {kMod, b == 0 ? b : Z(a % b)},
        {kSMod, b == 0 ? b : Z(sign(a) % sign(b))},
        {kAddMod, c == 0 ? c : Z((a + b) % c)},
        {kMulMod, c == 0 ? c : Z(a * b % c)},
        {kExp, power},
        {kSignExtend, (b + half) % (2 * half) - half},
        {kLt, a < b},
        {kGt, a > b},
        {kSLt, sign(a) < sign(b)},
        {kSGt, sign(a) > sign(b)},
        {kEq, a == b},
        {kByte, (b << 8 * bits(a)) >> 248 & 255},
        {kShl, b << bits(a)},
        {kShr, b >> bits(a)},
        {kSar, sign(b) >> bits(a)},
        {kClz, a == 0 ? 256 : 256 - mpz_sizeinbase(a.get_mpz_t(), 2)},
    };
    const std::string operands = Push(words[2]) + Push(words[1]) + Push(words[0]);
    for (const auto& [opcode, result] : results) {
      const std::string code = operands + Hex({&opcode, 1});
      ASSERT_TRUE(ToMpz(*world.Evaluate(code)) == (result & (range - 1))) << code;
    }
  }
}

TEST(Instructions, CountLeadingZerosFromOsakaOnForFiveGas) {
  EXPECT_EQ(TestChainState().Evaluate("5f 1e"), U256{256});
  EXPECT_EQ(TestChainState().Evaluate("5a 5f1e50 5a 90 03"), U256{2 + 5 + 2 + 2});
  EXPECT_EQ(TestChainState(Rules::kPrague).Evaluate("5f 1e"), std::nullopt);
}

TEST(Instructions, KeepTheStacksLimitsWhenAPushIsFusedWithItsJump) {
  const auto after_pushes = [](int count, const std::string& rest) {
    std::string code;
    for (int i = 0; i < count; ++i) code += "5f";
    return TestChainState().Evaluate(code + rest).has_value();
  };
  EXPECT_TRUE(after_pushes(1023, "610403 56 5b"));
  EXPECT_FALSE(after_pushes(1024, "610404 56 5b 50"));
  EXPECT_TRUE(after_pushes(1, "610005 57 5b 5f"));
  EXPECT_FALSE(after_pushes(0, "610004 57 5b 5f"));
}

TEST(Instructions, FindTheJumpDestinationsOfAFullScanInAnyOrder) {
  std::mt19937_64 random(2);
  for (int round = 0; round < 400; ++round) {
    Arena arena;
    const std::span<uint8_t> bytes = Code::Allocate(1 + random() % 1500, arena);
    const uint64_t push_rarity = 1 + random() % 40;
    for (uint8_t& byte : bytes) {
      byte = random() % 3 == 0             ? uint64_t{kJumpDest}
             : random() % push_rarity == 0 ? kPush0 + random() % 34
                                           : 0xe0 + random() % 0x60;
    }
    std::vector<bool> expected(bytes.size());
    for (size_t at = 0; at < bytes.size(); ++at) {
      expected[at] = bytes[at] == kJumpDest;
      if (bytes[at] > kPush0 && bytes[at] < kDup1) at += bytes[at] - kPush0;
    }
    Code& code = *Code::Make(bytes, arena);
    for (int i = 0; i < 200; ++i) {
      const size_t offset = random() % bytes.size();
      ASSERT_EQ(code.FindDestination(offset), expected[offset]) << offset << " in " << Hex(bytes);
    }
  }
}

TEST(Instructions, NeedNoHeaderOutsideTheWindowOfBlockHash) {
  TestChainState world;
  for (const uint64_t number : {743, 1000, 1001}) {
    EXPECT_EQ(world.Evaluate(Push({number}) + "40"), U256{});
  }
  EXPECT_THAT(GetValidationResult([&] { world.Evaluate(Push({744}) + "40"); }),
              HasSubstr("lacks the header"));
}

// A node's witness has only what its own execution read.
TEST(Witnesses, NeedNothingForAnAccessListOrForAnAccessThatRunsOutOfGas) {
  TestChainState world;
  const Account& contract = world.Deploy(kContract, "61beef 31");
  const Hash keys[] = {ToHash({7})};
  const AccessListEntry list[] = {{{0xaaaa}, keys}, {kContract, keys}};
  Transaction transaction = world.NewTransaction(21000 + 2 * (2400 + 1900) + 3 + 2599);
  transaction.access_list = list;
  EXPECT_FALSE(world.processor.Apply(transaction));
  EXPECT_FALSE(world.state.Find({0xaaaa}).loaded);
  EXPECT_FALSE(world.state.Find({0xbeef}).loaded);
  EXPECT_EQ(contract.loaded_slots, nullptr);
}

// The table in EIP-3529, where the slot is warm.
TEST(Storage, CostsAndRefundsMatchEip3529) {
  struct Row {
    uint64_t original;
    std::vector<uint64_t> values;
    uint64_t gas;
    uint64_t refund;
  };
  for (const auto& [original, values, gas, refund] : std::vector<Row>{{0, {0, 0}, 212, 0},
                                                                      {0, {0, 1}, 20112, 0},
                                                                      {0, {1, 0}, 20112, 19900},
                                                                      {0, {1, 2}, 20112, 0},
                                                                      {1, {0, 0}, 3012, 4800},
                                                                      {1, {0, 1}, 3012, 2800},
                                                                      {1, {0, 2}, 3012, 0},
                                                                      {1, {2, 0}, 3012, 4800},
                                                                      {1, {2, 1}, 3012, 2800},
                                                                      {1, {1, 0}, 3012, 4800},
                                                                      {1, {1, 1}, 212, 0},
                                                                      {0, {1, 0, 1}, 40118, 19900},
                                                                      {1, {0, 1, 0}, 5918, 7600}}) {
    TestChainState world;
    const auto store = [](uint64_t value) { return Push({value}) + "6000 55"; };
    world.Evaluate(store(original) + "5f");
    std::string code;
    for (const uint64_t value : values) code += store(value);
    world.Deploy(kContract, code);
    world.processor.Apply(world.NewTransaction(100000));
    const uint64_t spent = 21000 + 2100 + gas;
    EXPECT_EQ(world.state.refund(), refund) << code;
    EXPECT_EQ(world.processor.gas_used(), spent - std::min(refund, spent / 5)) << code;
  }
}

TEST(Rejections, NameTheActualAndTheExpectedValue) {
  TestChainState world;
  Transaction transaction = world.NewTransaction(21000);
  const auto apply = [&] { return GetValidationResult([&] { world.MeasureGas(transaction); }); };
  transaction.nonce = 7;
  EXPECT_EQ(apply(), "the nonce is too high: got 7, expected 0");
  transaction.max_priority_fee = {0xab, 0x1c};
  EXPECT_THAT(apply(), HasSubstr("got 0x1c00000000000000ab, expected at most 0"));
  transaction.chain_id = 1337;
  EXPECT_EQ(apply(), "the chain id does not match the chain's: got 1337, expected 1");
}

TEST(Transactions, AreCappedFromOsakaOn) {
  const auto result_text = [](Rules rules, uint64_t gas_limit, size_t blobs) {
    TestChainState world(rules);
    Transaction transaction = world.NewTransaction(gas_limit);
    const std::vector<Hash> hashes(blobs, {kKzgHashVersion});
    transaction.type = TransactionType::kBlob;
    transaction.blob_hashes = hashes;
    transaction.max_blob_fee = {1};
    return GetValidationResult([&] { world.MeasureGas(transaction); });
  };
  EXPECT_EQ(result_text(Rules::kOsaka, 1 << 24, 6), "valid");
  EXPECT_THAT(result_text(Rules::kOsaka, (1 << 24) + 1, 6),
              HasSubstr("over the cap of 2^24: got 16777217, expected at most 16777216"));
  EXPECT_THAT(result_text(Rules::kOsaka, 1 << 24, 7), HasSubstr("too many blobs"));
  EXPECT_EQ(result_text(Rules::kPrague, (1 << 24) + 1, 9), "valid");
}

TEST(Transactions, PayTheCalldataFloorFromPragueOn) {
  const std::string data = std::string(13, '\0') + std::string(100, '\x80');
  for (const auto& [rules, price] : {std::pair(Rules::kCancun, 4), std::pair(Rules::kPrague, 10)}) {
    TestChainState world(rules);
    Transaction transaction = world.NewTransaction(100000);
    transaction.data = AsByteSpan(data);
    EXPECT_EQ(world.MeasureGas(transaction), 21000 + price * 413);
  }
}

TEST(Delegations, OutliveARevertAndAreNotFollowedTwice) {
  TestChainState world;
  const Signature first = {.r = {1}, .s = {2}};
  const Signature second = {.r = {1}, .s = {3}};
  Account& alice = world.LoadSigner(first);
  Account& bob = world.LoadSigner(second);
  world.Deploy(kContract, "00");
  const Authorization list[] = {
      {.delegate = bob.address, .signature = first},
      {.chain_id = {2}, .delegate = {0xdead}, .signature = second},
      {.chain_id = {1}, .delegate = kContract, .signature = second},
      {.delegate = {0xdead}, .signature = second},  // its nonce has been used
  };
  Transaction transaction = world.NewTransaction(200000);
  transaction.type = TransactionType::kSetCode;
  transaction.authorizations = list;
  transaction.to = alice.address;
  EXPECT_FALSE(world.processor.Apply(transaction)) << "0xef is no instruction";
  EXPECT_EQ(world.state.GetCode(alice).GetDelegate(), bob.address);
  EXPECT_EQ(world.state.GetCode(bob).GetDelegate(), kContract);
  EXPECT_EQ(bob.nonce, 1);
}

TEST(Precompiles, ModExpPriceAndLimitsFollowTheFork) {
  Arena arena;
  Scratch scratch(arena);
  PrecompileBuffers buffers(arena);
  const auto price = [&](Rules rules, const U256& base, const U256& exponent, const U256& modulus) {
    std::vector<uint8_t> input(96 + 3000, 0xff);
    Store(input.data(), std::array{ToHash(base), ToHash(exponent), ToHash(modulus)});
    int64_t gas = 30'000'000;
    return CallPrecompile(5, rules, Mirrored::FromBytes(input, scratch.Get(input.size())), gas,
                          buffers)
               ? 30'000'000 - gas
               : -1;
  };
  EXPECT_EQ(price(Rules::kPrague, {32}, {32}, {32}), 16 * 255 / 3);
  EXPECT_EQ(price(Rules::kOsaka, {32}, {32}, {32}), 16 * 255);
  EXPECT_EQ(price(Rules::kOsaka, {33}, {33}, {1}), 2 * 25 * (16 + 255));
  EXPECT_EQ(price(Rules::kOsaka, {1024}, {1}, {1}), 2 * 128 * 128 * 7);
  EXPECT_EQ(price(Rules::kOsaka, {1025}, {1}, {1}), -1);
  EXPECT_EQ(price(Rules::kPrague, {1025}, {1}, {1}), 129 * 129 * 7 / 3);
  EXPECT_EQ(price(Rules::kPrague, {}, kOnes, {}), 200);
  EXPECT_EQ(price(Rules::kOsaka, {}, kOnes, {}), -1);
  EXPECT_EQ(price(Rules::kPrague, {}, kOnes, {1}), -1);
  EXPECT_EQ(price(Rules::kPrague, kOnes, {}, {}), -1);
}

TEST(Requests, HashTheDepositsOfTheDepositContractAlone) {
  TestChainState world;
  world.Deploy(Address::FromHex("00000961ef480eb55e80d19ad83579a64c007002"), "00");
  world.Deploy(Address::FromHex("0000bbddc7ce488642fb579f8b00f3a590007251"), "60015ff3");
  std::string event;
  std::string deposit;
  for (const uint64_t offset : {160, 256, 320, 384, 512}) event += Text(ToHash({offset}).bytes());
  for (const uint64_t size : {48, 32, 8, 96, 8}) {
    const std::string field(size, static_cast<char>(deposit.size() + 1));
    deposit += field;
    event += Text(ToHash({size}).bytes()) + field + std::string(-size % 32, '\0');
  }
  const U256 topic = ToWord(Keccak256(AsByteSpan("DepositEvent(bytes,bytes,bytes,bytes,bytes)")));
  Account* const contract = &world.state.Load(kMainnet.deposit_contract);
  const Log log = {contract, {&topic, 1}, AsByteSpan(event)};
  const Log logs[] = {log,
                      {&world.state.Load(kContract), log.topics, log.data},
                      {contract, {&kOnes, 1}, {}},
                      {contract, {}, {}},
                      log};
  Requests requests(kMainnet.deposit_contract);
  requests.AddDeposits(logs);

  const auto sha = [](const std::string& text) {
    return Text(crypto::Sha256(AsByteSpan(text)).bytes());
  };
  EXPECT_EQ(Text(requests.Finish(world.processor, world.state).bytes()),
            sha(sha('\0' + deposit + deposit) + sha(Unhex("0200"))));
}

TEST(Headers, FollowMainnetsSchedule) {
  const auto fork_at = [](uint64_t timestamp, size_t fields) {
    std::string name;
    const std::string result_text = GetValidationResult([&] {
      name = GetSupportedFork({.field_count = fields, .timestamp = timestamp}, kMainnet).name;
    });
    return name.empty() ? result_text : name;
  };
  // A fork starts with an epoch of the beacon chain.
  const auto start = [](uint64_t epoch) { return 1606824023 + epoch * 32 * 12; };
  EXPECT_EQ(fork_at(start(194048) - 12, 16), "unsupported fork: Paris");
  EXPECT_EQ(fork_at(start(269568) - 12, 17), "unsupported fork: Shanghai");
  const char* before = "Cancun";
  EXPECT_EQ(fork_at(start(269568), 20), before);
  for (const auto& [epoch, name] : std::map<uint64_t, const char*>{
           {364032, "Prague"}, {411392, "Osaka"}, {412672, "BPO1"}, {419072, "BPO2"}}) {
    EXPECT_EQ(fork_at(start(epoch) - 12, epoch == 364032 ? 20 : 21), before);
    EXPECT_EQ(fork_at(start(epoch), 21), before = name);
  }
  EXPECT_THAT(fork_at(start(364032), 20),
              HasSubstr("wrong number of fields for Prague: got 20, expected 21"));
  EXPECT_THAT(fork_at(start(600000), 22), HasSubstr("unsupported fork"));
}

TEST(Headers, CarryExcessBlobGasUnderTheChildsSchedule) {
  // The blob base fee is 1 here, so EIP-7918's reserve price binds from a base fee of 17.
  const auto follows = [](uint64_t timestamp, uint64_t base_fee, uint64_t blobs, uint64_t excess) {
    const Header parent = {.gas_limit = 10000,
                           .gas_used = 5000,
                           .base_fee = {base_fee},
                           .blob_gas_used = blobs * kGasPerBlob,
                           .excess_blob_gas = kGasPerBlob};
    Header child = parent;
    child.ommers_hash = Keccak256(AsByteSpan("\xc0"));
    child.number = 1;
    child.timestamp = timestamp;
    child.excess_blob_gas = excess;
    return GetValidationResult([&] { CheckHeader(child, parent, kMainnet.FindFork(timestamp)); }) ==
           "valid";
  };
  constexpr uint64_t kOsaka = 1764798551;
  constexpr uint64_t kBpo1 = 1765290071;
  constexpr uint64_t kBpo2 = 1767747671;
  EXPECT_TRUE(follows(kOsaka - 1, 17, 9, 4 * kGasPerBlob));
  EXPECT_TRUE(follows(kOsaka, 16, 9, 4 * kGasPerBlob));
  EXPECT_TRUE(follows(kOsaka, 17, 6, 3 * kGasPerBlob));
  EXPECT_FALSE(follows(kOsaka, 17, 6, kGasPerBlob));
  EXPECT_TRUE(follows(kBpo1, 17, 8, 0));
  EXPECT_TRUE(follows(kBpo1, 17, 9, 4 * kGasPerBlob));
  EXPECT_TRUE(follows(kBpo1, 16, 15, 6 * kGasPerBlob));
  EXPECT_TRUE(follows(kBpo2, 16, 15, 2 * kGasPerBlob));
  EXPECT_TRUE(follows(kBpo2, 17, 14, kGasPerBlob + 14 * kGasPerBlob / 3));
}

}  // namespace
}  // namespace spillway::validator
