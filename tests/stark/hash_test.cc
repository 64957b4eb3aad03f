#include "stark/hash/hash.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "stark/hash/blake3.h"
#include "stark/hash/keccak256.h"
#include "stark/verifier/hash_each.h"

namespace spillway {
namespace {

// The message of BLAKE3's own test vectors: byte i is i mod 251.
std::vector<uint64_t> Pattern(uint32_t words) {
  std::vector<uint64_t> message(words);
  for (uint64_t i = 0; i < 8 * uint64_t{words}; ++i) message[i / 8] |= i % 251 << (i % 8 * 8);
  return message;
}

std::string ToBytes(std::span<const uint64_t> words) {
  std::string bytes;
  for (uint64_t i = 0; i < words.size_bytes(); ++i) {
    bytes.push_back(static_cast<char>(words[i / 8] >> (i % 8 * 8)));
  }
  return bytes;
}

std::string HexDigest(Hash hash, const std::vector<uint64_t>& message) {
  return absl::BytesToHexString(ToBytes(HashWords(hash, message)));
}

// The digest that b3sum prints for `message`, or nullopt if b3sum is not installed.
std::optional<std::string> B3sum(const std::vector<uint64_t>& message) {
  const std::string path = absl::StrCat(testing::TempDir(), "spillway_b3sum_", getpid());
  std::ofstream(path, std::ios::binary) << ToBytes(message);
  FILE* pipe = popen(absl::StrCat("b3sum --no-names '", path, "'").c_str(), "r");
  std::string digest(64, ' ');
  const bool read = pipe != nullptr && std::fread(digest.data(), digest.size(), 1, pipe) == 1;
  const bool succeeded = pipe != nullptr && pclose(pipe) == 0;
  std::filesystem::remove(path);
  return read && succeeded ? std::optional(digest) : std::nullopt;
}

TEST(Blake3, MatchesThePublishedDigestOfNothing) {
  EXPECT_EQ(HexDigest(Hash::kBlake3, {}),
            "af1349b9f5f9a1a6a0404dea36dcc9499bcb25c9adc112b7cc9a93cae41f3262");
}

// Tests lengths around block boundaries, and every tree shape of up to nine chunks.
TEST(Blake3, MatchesB3sum) {
  if (!B3sum({}).has_value()) GTEST_SKIP() << "b3sum is not installed";
  std::vector<uint32_t> lengths = {0, 1, 4, 5, 7, 8, 9, 16, 64, 2300, 4096, 12800};
  for (uint32_t end = 128; end <= 9 * 128; end += 128) {
    lengths.insert(lengths.end(), {end - 1, end, end + 1, end + 8});
  }
  for (const uint32_t words : lengths) {
    EXPECT_EQ(HexDigest(Hash::kBlake3, Pattern(words)), B3sum(Pattern(words))) << words << " words";
  }
}

// Ethereum's hash of empty code, and the slots of a Solidity array and mapping at position zero.
TEST(Keccak256, MatchesEthereumsDigestsOfZeros) {
  EXPECT_EQ(HexDigest(Hash::kKeccak256, {}),
            "c5d2460186f7233c927e7db2dcc703c0e500b653ca82273b7bfad8045d85a470");
  EXPECT_EQ(HexDigest(Hash::kKeccak256, std::vector<uint64_t>(4)),
            "290decd9548b62a8d60345a988386fc84ba6bc95484008f6362f93160ef3e563");
  EXPECT_EQ(HexDigest(Hash::kKeccak256, std::vector<uint64_t>(8)),
            "ad3228b676f7d3cd4284a5443f17f1962b36e491b30a40b2405849e597ba5fb5");
}

// The expected digests come from a separate sponge that matches OpenSSL with SHA3-256 padding.
TEST(Keccak256, PadsAroundTheEndOfABlock) {
  const std::vector<std::pair<uint32_t, std::string>> digests = {
      {1, "59e7c99f6be4fd053d7c99f54e371304a33213473dc41f1825b7f3ceb33841a6"},
      {16, "ed4c9adc183fb8cb025b1500ec3eeae1b45517314441a187605de1bb8a64726e"},
      {17, "7ce759f1ab7f9ce437719970c26b0a66ff11fe3e38e17df89cf5d29c7d7f807e"},
      {18, "36b6c310c763efcdcd51591b27ac640ec854bf8da8e413f4cc0f4a29e2a48dbc"},
      {34, "8e2476e65823b24d96ebe239f2c1534cdf763e689e2410c3b1cb0c74e6177bfc"},
      {300, "477c474f1bd610f03aed17ccd344b0a594890c08205acce2b1087a326e4c975f"},
  };
  for (const auto& [words, digest] : digests) {
    EXPECT_EQ(HexDigest(Hash::kKeccak256, Pattern(words)), digest) << words << " words";
  }
}

template <class Hasher>
Digest HashInParts(const std::vector<uint64_t>& message, uint32_t blocks) {
  const auto total = static_cast<uint32_t>(message.size());
  std::vector<uint64_t> state(Hasher::GetStateWordCount(total));
  Digest digest = {};
  for (uint32_t begin = 0, end = 0; begin < total; begin = end) {
    end = std::min(total, begin + blocks * Hasher::kBlockWords);
    const auto word = [&](uint32_t i) {
      return Lanes<typename Hasher::Word>::Load(&message.at(begin + i));
    };
    Hasher::Absorb(word, {begin, end, total}, {state.data(), 1}, {digest.data(), 1});
  }
  return digest;
}

TEST(MessagePart, GivesTheDigestOfTheWholeMessage) {
  for (uint32_t words = 1; words <= 1100; ++words) {
    const std::vector<uint64_t> message = Pattern(words);
    for (const uint32_t blocks : {1, 5, 16}) {
      ASSERT_EQ(HashInParts<Blake3<uint32_t>>(message, blocks), HashWords(Hash::kBlake3, message))
          << words << " words, " << blocks << " blocks a part";
      ASSERT_EQ(HashInParts<Keccak256<uint64_t>>(message, blocks),
                HashWords(Hash::kKeccak256, message))
          << words << " words, " << blocks << " blocks a part";
    }
  }
}

TEST(IsProofOfWork, CountsTheTrailingZerosOfTheFirstWord) {
  for (const Hash hash : {Hash::kBlake3, Hash::kKeccak256}) {
    for (uint64_t nonce = 0; nonce < 200; ++nonce) {
      const uint64_t first = HashWords(hash, std::array<uint64_t, 5>{1, 2, 3, 4, nonce})[0];
      for (int bits = 0; bits <= 8; ++bits) {
        EXPECT_EQ(IsProofOfWork(hash, {1, 2, 3, 4}, nonce, bits), first % (1U << bits) == 0);
      }
    }
  }
}

TEST(HashEach, AgreesWithOneAtATimeInEveryVectorSize) {
  const std::vector<uint64_t> words = Pattern(700);
  // The piece lengths end before, at and after block, part and chunk boundaries.
  const std::vector<std::array<size_t, 3>> splits = {
      {0, 0, 0},  {0, 0, 1},   {4, 4, 0},   {4, 4, 9},   {4, 4, 56},   {64, 0, 1},
      {4, 4, 57}, {4, 4, 120}, {0, 0, 136}, {4, 4, 129}, {3, 200, 450}};
  for (const Hash hash : {Hash::kBlake3, Hash::kKeccak256}) {
    for (const auto& [a, b, c] : splits) {
      std::vector<Pieces> messages;
      std::vector<uint64_t> expected;
      for (size_t i = 0; i < 19; ++i) {
        const std::span<const uint64_t> whole = std::span(words).subspan(i, a + b + c);
        messages.push_back({whole.first(a), whole.subspan(a, b), whole.last(c)});
        std::ranges::copy(HashWords(hash, whole), std::back_inserter(expected));
      }
      for (int bytes = 16; bytes <= GetMaxVectorBytes(); bytes *= 2) {
        std::vector<uint64_t> digests(expected.size());
        HashEach(hash, messages, digests, bytes);
        EXPECT_EQ(digests, expected) << a + b + c << " words in vectors of " << bytes << " bytes";
      }
    }
  }
}

}  // namespace
}  // namespace spillway
