#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <bit>
#include <filesystem>
#include <map>
#include <string>

#include "absl/strings/escaping.h"
#include "absl/strings/str_replace.h"
#include "harness/workloads/witness_files.h"
#include "tests/support/temporary_directory.h"

namespace spillway::harness {
namespace {

using ethereum::kMaxWitnessEntries;
using ethereum::ParseWitness;
using ethereum::Witness;

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// ASCII text in UTF-16 or UTF-32, with a byte order mark.
std::string EncodeWide(const std::string& text, int unit_size, std::endian order) {
  std::string encoded;
  for (const char32_t code : U"\uFEFF" + std::u32string(text.begin(), text.end())) {
    for (int i = 0; i < unit_size; ++i) {
      encoded +=
          static_cast<char>(code >> 8 * (order == std::endian::little ? i : unit_size - 1 - i));
    }
  }
  return encoded;
}

class WitnessFile : public testing::Test {
 protected:
  absl::StatusOr<Witness> Read(const std::string& text) const {
    directory_.Write("witness.json", text);
    return ReadWitness(path_);
  }

  void ExpectRefused(const absl::Status& status, const std::string& cause) const {
    EXPECT_TRUE(absl::IsInvalidArgument(status)) << status;
    EXPECT_THAT(std::string(status.message()), AllOf(HasSubstr(path_.string()), HasSubstr(cause)));
    EXPECT_LT(status.message().size(), 500);
  }

  test::TemporaryDirectory directory_;
  std::filesystem::path path_ = directory_.path() / "witness.json";
};

TEST_F(WitnessFile, AcceptsEverySupportedEncoding) {
  const std::string bare = R"({"state":["0xabcd","0x80"],"codes":["0x"],"headers":["0x01ff"]})";
  for (
      const std::string& text : std::initializer_list<std::string>{
          bare,
          "\xEF\xBB\xBF" + bare + "\r\n",
          R"({"jsonrpc":"2.0","id":1,"result":)" + bare + "}",
          R"({"error":null,"result":)" + bare + "}",
          R"({"headers":["0X01FF"],"keys":["0x77"],"codes":[""],"state":["0xAbCd","80"]})",
          absl::StrReplaceAll(bare, {{",", ",\r\n\t"}}),
          EncodeWide(bare, 2, std::endian::little),
          EncodeWide(bare, 2, std::endian::big),
          EncodeWide(bare, 4, std::endian::little),
          R"([{"id":1,"result":)" + bare + "}]",
          R"([{"result":"0xc0"},{"result":)" + bare + R"(},{"error":{"code":1}},{"result":null}])",
          R"({"state":{"0x01":"0xabcd","0x02":"0x80"},"codes":{"0x03":"0x"},"headers":["0x01ff"]})",
          R"({"keys":[{"state":["0x00"]}],)" + bare.substr(1),
      }) {
    const absl::StatusOr<Witness> witness = Read(text);
    ASSERT_TRUE(witness.ok()) << witness.status() << " for " << text;
    EXPECT_THAT(witness->state, ElementsAre("\xab\xcd", "\x80"));
    EXPECT_THAT(witness->codes, ElementsAre(""));
    EXPECT_THAT(witness->headers, ElementsAre("\x01\xff"));
  }
}

TEST_F(WitnessFile, MayHaveEmptyLists) {
  const absl::StatusOr<Witness> witness = Read(R"({"state":[],"codes":null,"headers":[]})");
  ASSERT_TRUE(witness.ok()) << witness.status();
  EXPECT_THAT(witness->state, IsEmpty());
  EXPECT_THAT(witness->codes, IsEmpty());
}

TEST_F(WitnessFile, IsRefusedWithItsCause) {
  const std::map<std::string, std::string> causes = {
      {"", "not valid UTF-8 JSON"},
      {R"({"state":["0x)" + std::string(10000, 'a'), "not valid UTF-8 JSON"},
      {"[]", "expected a witness object, found array"},
      {R"({"id":1,"result":null})", "expected a witness object, found null"},
      {R"({"id":1,"error":{"code":-32601,"message":"no such method"}})", "no such method"},
      {R"({"error":"rate limited"})", "rate limited"},
      {R"({"state":[],"headers":[]})", R"("codes" is missing)"},
      {R"({"state":"0x","codes":[],"headers":[]})", "state: expected a list, found string"},
      {R"({"state":[{}],"codes":[],"headers":[]})",
       "state[0]: expected a hex string, found object"},
      {"{\n\"state\": [,", "at line 2, column 11"},
      {R"({"state":[],"state":[]})", R"("state" appears more than once)"},
      {R"({"result":null})", "the node lacks this block"},
      {R"([{"error":{"code":-32005}}])", "the node replied with an error: code -32005"},
      {R"([{"result":{}},{"result":{}}])", "more than one result is a witness object"},
      {R"({"error":{"message":"\u001b[2J)" + std::string(10000, 'a') + "\"}}",
       "error: \\x1b[2Jaaa"},
      {"\x1f\x8b\x08", "compressed with gzip"},
      {"\x28\xb5\x2f\xfd", "compressed with zstd"},
      {EncodeWide("{}", 2, std::endian::little).substr(2), "UTF-16 without a byte order mark"},
      {EncodeWide("{}", 2, std::endian::big) + "x", "invalid UTF-16BE at byte offset 6"},
      {R"({"state":[],"codes":[],"headers":[7]})", "headers[0]: expected a hex string"},
      {R"({"state":["0x","0xag"],"codes":[],"headers":[]})", "state[1]: 'g' is not a hex digit"},
      {R"({"state":[],"codes":["0xabc"],"headers":[]})", "codes[0]: odd number of hex digits"},
      {std::string(100000, '['), "nested more than 16 levels deep"},
  };
  for (const auto& [text, cause] : causes) ExpectRefused(Read(text).status(), cause);
}

TEST_F(WitnessFile, IsRefusedIfMissingOrOversize) {
  ExpectRefused(ReadWitness(path_).status(), "No such file");
  directory_.Write("witness.json", "");
  std::filesystem::resize_file(path_, (256 << 20) + 1);
  ExpectRefused(ReadWitness(path_).status(), "larger than the limit of 256 MiB");
}

std::string RepeatText(const std::string& text, size_t count) {
  std::string repeated;
  while (count-- > 0) repeated += text;
  return repeated;
}

TEST(WitnessText, StoresABoundedNumberOfEntries) {
  const auto parse = [](const std::string& entries) {
    return ParseWitness(R"({"headers":[],"codes":[],"state":[)" + entries + R"("80"]})");
  };
  EXPECT_EQ(parse(RepeatText(R"("",)", kMaxWitnessEntries - 1)).value().state.size(),
            kMaxWitnessEntries);
  EXPECT_THAT(parse(RepeatText(R"("",)", kMaxWitnessEntries)).status().ToString(),
              HasSubstr("state[2097152]: the witness exceeds the limit of 2097152 entries"));
}

// A parser that is quadratic in the list's length exceeds the test's timeout.
TEST(WitnessText, SkipsALongListOfObjects) {
  const std::string keys = RepeatText("{},", 2'000'000);
  EXPECT_TRUE(ParseWitness(R"({"state":[],"codes":[],"headers":[],"keys":[)" + keys + "{}]}").ok());
}

// Mainnet's genesis header, whose hash is well known.
std::string MakeGenesisWitness() {
  const std::string empty_root = "56e81f171bcc55a6ff8345e692c0f86e5b48e01b996cadc001622fb5e363b421";
  return absl::StrReplaceAll(
      R"({"state":[],"codes":[],"headers":[{"parentHash":"0x$Z","mixHash":"0x$Z",
      "sha3Uncles":"0x1dcc4de8dec75d7aab85b567b6ccd41ad312451b948a7413f0a142fd40d49347",
      "miner":"0x0000000000000000000000000000000000000000",
      "stateRoot":"0xd7f8974fb5ac78d9ac099b9ad5018bedc2ce0a72dad1827a1709da30580f0544",
      "transactionsRoot":"0x$E","receiptsRoot":"0x$E","logsBloom":"0x$Z$Z$Z$Z$Z$Z$Z$Z",
      "difficulty":"0x400000000","number":"0x0","gasLimit":"0x1388","gasUsed":"0x0","timestamp":"0x0",
      "extraData":"0x11bbe8db4e347b4e8c937c1c8370e4b5ed33adb3db69cbdb7a38e1e50b1b82fa",
      "nonce":"0x0000000000000042","baseFeePerGas":null,"requestsHash":null,"uncles":[{"number":1}],
      "hash":"0xd4e56740f876aef8c010b86a40d5f56745a118d0906a34e69aec8c0db1cb8fa3"}]})",
      {{"$Z", std::string(64, '0')}, {"$E", empty_root}});
}

TEST(HeaderObjects, AreEncodedAsRlp) {
  const absl::StatusOr<Witness> witness = ParseWitness(MakeGenesisWitness());
  ASSERT_TRUE(witness.ok()) << witness.status();
  ASSERT_EQ(witness->headers.size(), 1);
  EXPECT_THAT(absl::BytesToHexString(witness->headers[0]),
              AllOf(testing::StartsWith("f90214a000"), HasSubstr("850400000000808213888080a011bb"),
                    testing::EndsWith("880000000000000042")));
}

TEST(HeaderObjects, AreRefusedWithTheirCause) {
  struct Change {
    const char* from;
    const char* to;
    const char* cause;
  };
  for (const auto& [from, to, cause] : std::initializer_list<Change>{
           {"0x1388", "0x1389", R"(headers[0]: "hash" is 0xd4e56740)"},
           {"0x1388", "5000", R"(gasLimit: expected 0x and hex digits, found "5000")"},
           {"0x1388", "0x", "gasLimit: expected 0x and hex digits"},
           {"0x1388", "0x10000000000000000", "gasLimit: expected at most 8 bytes, found 9"},
           {R"("0x1388")", "5000", "gasLimit: expected a hex string, found number"},
           {R"("0x1388")", "null", R"("gasLimit" is missing)"},
           {"0x0000000000000042", "0x42", "nonce: expected 8 bytes, found 1"},
           {R"("baseFeePerGas":null)", R"("blobGasUsed":"0x0")", R"("baseFeePerGas" is missing)"},
       }) {
    EXPECT_THAT(std::string(ParseWitness(absl::StrReplaceAll(MakeGenesisWitness(), {{from, to}}))
                                .status()
                                .message()),
                HasSubstr(cause));
  }
}

TEST(BlockFile, AcceptsEverySupportedEncoding) {
  const test::TemporaryDirectory directory;
  const std::string raw = "\xc3\x20\xab\x0a";
  for (const std::string& text : std::initializer_list<std::string>{
           raw,
           raw + "\n",
           raw + "\r\n",
           "\xEF\xBB\xBF" + raw,
           EncodeWide("0xc320ab0a\r\n", 2, std::endian::little),
           R"([{"id":2,"result":{"state":[]}},{"id":1,"result":"0xc320ab0a"}])",
           "0xc320ab0a",
           "0XC320AB0A\r\n",
           "\xEF\xBB\xBF c320\nab0a\n",
           "\"0xc320ab0a\"\n",
           R"({"jsonrpc":"2.0","id":1,"result":"0xc320ab0a"})",
       }) {
    directory.Write("block.rlp", text);
    EXPECT_EQ(ReadBlock(directory.path() / "block.rlp").value_or("refused"), raw) << text;
  }
}

TEST(BlockFile, IsRefusedWithItsCause) {
  const test::TemporaryDirectory directory;
  const std::filesystem::path path = directory.path() / "block.rlp";
  const auto refusal = [&] { return ReadBlock(path).status().ToString(); };
  const std::map<std::string, std::string> causes = {
      {"", "the block is empty"},
      {"0x\n", "the block is empty"},
      {"0xc32", "odd number of hex digits"},
      {"\xFF\xFE"
       "0",
       "invalid UTF-16LE"},
      {"\x1f\x8b\x08", "compressed with gzip"},
      {R"([{"result":"0xc0"},{"result":"0xc1"}])", "more than one result"},
      {"<html>", "'<' is not a hex digit"},
      {R"({"id":1,"result":null})", "found null"},
      {R"({"id":1,"result":{"number":"0x1"}})", "found object"},
      {R"({"id":1,"error":{"message":"block not found"}})", "block not found"},
      {std::string(100000, '['), "nested more than 16 levels deep"},
  };
  for (const auto& [text, cause] : causes) {
    directory.Write("block.rlp", text);
    EXPECT_THAT(refusal(),
                AllOf(HasSubstr("INVALID_ARGUMENT"), HasSubstr(path.string()), HasSubstr(cause)));
  }
  std::filesystem::resize_file(path, (64 << 20) + 1);
  EXPECT_THAT(refusal(), HasSubstr("64 MiB"));
}

}  // namespace
}  // namespace spillway::harness
