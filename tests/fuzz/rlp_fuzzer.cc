// RLP is rejected, or is the one encoding of what it decodes to. The decoders of headers and
// transactions reject any input or stay within it.
#include <cstdint>
#include <cstdlib>
#include <stdexcept>
#include <string>
#include <vector>

#include "ethereum/primitives/header.h"
#include "ethereum/primitives/rlp.h"
#include "ethereum/primitives/transaction.h"
#include "tests/ethereum/rlp_text.h"
#include "tests/zkvm/crypto/hex.h"

namespace spillway::validator {
namespace {

// Decodes one item, and encodes it with the tests' own encoder.
std::string ReencodeItem(RlpReader& reader, int remaining_depth) {
  if (!reader.AtList()) return RlpString(Text(reader.String()));
  if (remaining_depth == 0) return Text(reader.Raw());
  std::vector<std::string> items;
  for (RlpReader list = reader.List(); !list.empty();) {
    items.push_back(ReencodeItem(list, remaining_depth - 1));
  }
  return RlpList(items);
}

void CheckRoundTrip(Bytes bytes) {
  RlpReader reader(bytes, "the input");
  const std::string encoding = ReencodeItem(reader, 32);
  if (encoding + Text(reader.rest()) != Text(bytes)) std::abort();
}

void DecodeHeader(Bytes bytes) { Header::Decode(bytes); }

void DecodeTransaction(Bytes bytes) {
  if (bytes.empty()) return;
  Arena arena;
  Scratch scratch(arena);
  Transaction::Decode(bytes, arena).signature.RecoverSigner(scratch);
}

}  // namespace
}  // namespace spillway::validator

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  namespace validator = spillway::validator;
  for (const auto check :
       {validator::CheckRoundTrip, validator::DecodeHeader, validator::DecodeTransaction}) {
    try {
      check({data, size});
    } catch (const std::domain_error&) {
      continue;  // a rejection
    }
  }
  return 0;
}
