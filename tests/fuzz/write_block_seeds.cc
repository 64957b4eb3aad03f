// Writes the block fuzzers' first inputs under the current directory, in seeds/TARGET.
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "ethereum/rpc/replies.h"
#include "tests/ethereum/forgeries.h"

namespace spillway::validator {
namespace {

void WriteSeed(const std::string& target, const std::string& contents) {
  const std::filesystem::path directory = "seeds/" + target;
  std::filesystem::create_directories(directory);
  std::ofstream(directory / ToHex(Keccak256(AsByteSpan(contents))).substr(2, 16), std::ios::binary)
      << contents;
}

std::string ReadSource(const std::string& path) {
  std::ostringstream contents;
  contents << std::ifstream(SPILLWAY_SOURCE_DIRECTORY "/" + path, std::ios::binary).rdbuf();
  return contents.str();
}

void WriteBlockSeeds() {
  const std::string block = ReadSource("examples/sample-block/block.rlp");
  const ethereum::Witness witness =
      ethereum::ParseWitness(ReadSource("examples/sample-block/witness.json")).value();
  WriteSeed("validator", Text(PackInput(block, witness).value()));
  WriteSeed("rlp", block);
  WriteSeed("rlp", SplitRlpList(block)[0]);
  for (const std::string& item : SplitRlpList(SplitRlpList(block)[1])) {
    RlpReader reader(AsByteSpan(item), "a transaction");
    WriteSeed("rlp", Text(reader.AtList() ? reader.Raw() : reader.String()));
  }
  for (const std::string& code : witness.codes) WriteSeed("evm", code.substr(0, 1024));
  WriteSeed("witness", block + "\n");
}

void WriteWitnessSeeds() {
  const std::string bare =
      R"({"state":["0xc0","80"],"codes":{"0x1":"0x00"},"keys":null,"headers":[]})";
  WriteSeed("witness", bare);
  WriteSeed("witness", R"([{"id":1,"result":"0xc0"},{"id":2.5,"result":)" + bare + "}]");
  WriteSeed("witness", R"({"result":null,"error":{"code":-1,"message":"\u00e9"}})");
  WriteSeed("witness", Unhex("fffe 3000 7800 6300 3000"));
  WriteSeed("witness", R"({"state":[],"codes":[],"headers":)" +
                           ReadSource("tests/ethereum/blocks/sample-geth-headers.json") + "}");
}

void WriteTrieSeeds() {
  const std::string previous = RlpString(std::string(sizeof(Hash), '\xee'));
  const auto make_branch = [](const std::string& child, size_t child_count) {
    std::vector<std::string> items(child_count, child);
    items.resize(17, RlpString(""));
    return RlpString(RlpList(items));
  };
  const auto make_short_node = [](const std::string& path, const std::string& item) {
    return RlpList({RlpString(Unhex(path)), item});
  };
  const std::string changes = RlpString(Unhex("000000 000105 100000 1f0040 200001"));
  const std::string leaf =
      RlpString(make_short_node("3" + std::string(63, '0'), RlpString("value")));
  for (const size_t child_count : {2, 16}) {
    WriteSeed("trie", changes + leaf + make_branch(previous, child_count));
    WriteSeed("trie", changes + make_branch(make_short_node("20", "v"), child_count) +
                          RlpString(make_short_node("1" + std::string(63, '0'), previous)));
  }
}

// Each calls a precompile on the bytes after the first 32 of its calldata, and returns the output.
void WritePrecompileSeeds() {
  const std::string one = Text(ToHash({1}).bytes());
  const std::string two = Text(ToHash({2}).bytes());
  for (const int address : {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 0x100}) {
    std::string code =
        Unhex(absl::StrFormat("365f5f37 5f5f 60203603 6020 61%04x 5afa 3d5f5f3e 3d5ff3", address));
    code.resize(32);
    WriteSeed("evm", absl::StrCat(code, one, two, one, two));
    for (const size_t size : {64, 160, 192, 213, 256, 288, 384, 512}) {
      WriteSeed("evm", code + std::string(size, '\0'));
    }
  }
  WriteSeed("evm",
            Unhex("6133ff5f52 5f6002601e6001f5 60015f55 60015f5d 5f5f5fa1 5f5f5f5f6001305af1"));
}

}  // namespace
}  // namespace spillway::validator

int main() {
  spillway::validator::WriteBlockSeeds();
  spillway::validator::WriteWitnessSeeds();
  spillway::validator::WriteTrieSeeds();
  spillway::validator::WritePrecompileSeeds();
}
