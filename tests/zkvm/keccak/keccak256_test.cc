#include "zkvm/air/keccak/keccak256.h"

#include <gtest/gtest.h>

#include <map>
#include <string>

namespace spillway::keccak_air {
namespace {

// The digests in this file come from js-sha3.
TEST(Keccak256OfBytes, MatchesKnownDigests) {
  EXPECT_EQ(ToHex(Keccak256("")),
            "0xc5d2460186f7233c927e7db2dcc703c0e500b653ca82273b7bfad8045d85a470");
  EXPECT_EQ(ToHex(Keccak256("abc")),
            "0x4e03657aea45a94fc7d47ba826c8d667c0d1e6e33a64a036ec44f58fa12d6c45");
}

TEST(Keccak256OfBytes, PadsAtBlockBoundaries) {
  const std::map<size_t, std::string> digests = {
      {134, "0xe5de5653994e2fa6729d329b65b5f332dee942a7ea54515e173824c232a4ff91"},
      {135, "0x34367dc248bbd832f4e3e69dfaac2f92638bd0bbd18f2912ba4ef454919cf446"},
      {136, "0xa6c4d403279fe3e0af03729caada8374b5ca54d8065329a3ebcaeb4b60aa386e"},
      {137, "0xd869f639c7046b4929fc92a4d988a8b22c55fbadb802c0c66ebcd484f1915f39"},
      {271, "0x132f47effd6c8b1b299efa53fe68aece77ec8ae4eb2e294f668eec94f76001e1"},
      {272, "0xcf7fcd4f705ee749930d19ca84561a9bf62516bd90a471545fa2f49fdc7e63c8"},
      {273, "0x5a7b8187d2778e614097fac3097573de1fee4d972304d3360796a857029bb176"},
  };
  for (const auto& [length, digest] : digests) {
    EXPECT_EQ(ToHex(Keccak256(std::string(length, 'a'))), digest) << length << " bytes";
  }
}

}  // namespace
}  // namespace spillway::keccak_air
