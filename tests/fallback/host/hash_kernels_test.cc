#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "stark/hash/hash.h"
#include "tests/fallback/host/host_test.h"

namespace spillway {
namespace {

constexpr std::array kHashes = {Hash::kBlake3, Hash::kKeccak256};

std::vector<uint64_t> Row(WordColumns columns, uint64_t width, uint64_t row) {
  std::vector<uint64_t> words(width);
  for (uint64_t c = 0; c < width; ++c) words[c] = columns[c][row];
  return words;
}

Digest DigestAt(WordColumns digests, uint64_t row) {
  return {digests[0][row], digests[1][row], digests[2][row], digests[3][row]};
}

class HashKernelsTest : public HostTest {
 protected:
  void ExpectRowsHashed(Hash hash, uint64_t rows, uint32_t width, uint32_t part_words) {
    const WordColumns cells = values_.Matrix(width, rows);
    const WordColumns digests = values_.Matrix(kDigestWords, rows);
    const bool stateless = width <= std::min(part_words, 128U);
    const WordColumns state =
        stateless ? WordColumns() : values_.Matrix(GetStateWordCount(hash, width), rows);
    for (uint32_t begin = 0; begin < width; begin += part_words) {
      const MessagePart part = {begin, std::min(width, begin + part_words), width};
      std::vector<const uint64_t*> words;
      for (uint32_t c = part.begin; c < part.end; ++c) words.push_back(cells[c]);
      Submit(HashRows{hash, rows, words, part, state, digests});
    }
    for (uint64_t row = 0; row < rows; ++row) {
      ASSERT_EQ(DigestAt(digests, row), HashWords(hash, Row(cells, width, row)))
          << "row " << row << " of " << rows << ", " << width << " words, parts of " << part_words;
    }
  }
};
SPILLWAY_TEST_ON_EACH_TARGET(HashKernelsTest);

TEST_P(HashKernelsTest, HashesRowsOfAnyWidth) {
  for (const Hash hash : kHashes) {
    for (const uint32_t width : {1, 7, 8, 9, 16, 17, 18, 34, 127, 128, 129, 256, 385, 1100}) {
      ExpectRowsHashed(hash, 37, width, width);
    }
  }
}

TEST_P(HashKernelsTest, HashesAnyNumberOfRows) {
  for (const Hash hash : kHashes) {
    for (const uint64_t rows : {1, 2, 15, 16, 17, 5003}) {
      for (const uint32_t width : {3, 40, 150}) ExpectRowsHashed(hash, rows, width, width);
    }
  }
}

TEST_P(HashKernelsTest, HashesRowsInParts) {
  for (const Hash hash : kHashes) {
    for (const uint32_t blocks : {1, 3, 16, 20}) {
      for (const uint32_t width : {24, 34, 128, 136, 700}) {
        ExpectRowsHashed(hash, 37, width, blocks * GetBlockWordCount(hash));
      }
    }
  }
}

TEST_P(HashKernelsTest, BuildsTheLevelsAskedForAndNoOthers) {
  const std::array<std::array<int, 2>, 7> spans = {
      {{0, 0}, {1, 0}, {5, 0}, {9, 3}, {10, 9}, {14, 0}, {14, 11}}};
  for (const Hash hash : kHashes) {
    for (const auto& [from, to] : spans) {
      const uint64_t rows = uint64_t{2} << from;
      const std::vector trees = {values_.Matrix(kDigestWords, rows),
                                 values_.Matrix(kDigestWords, rows)};
      std::vector<Digest> expected;
      for (const WordColumns tree : trees) {
        for (uint64_t row = 0; row < rows; ++row) expected.push_back(DigestAt(tree, row));
        Digest* nodes = &expected[expected.size() - rows];
        for (uint64_t m = rows / 4; m >= uint64_t{1} << to; m /= 2) {
          for (uint64_t r = 0; r < m; ++r) {
            std::array<uint64_t, 2 * kDigestWords> pair;
            std::ranges::copy(nodes[3 * m + r],
                              std::ranges::copy(nodes[2 * m + r], pair.begin()).out);
            nodes[m + r] = HashWords(hash, pair);
          }
        }
      }
      Submit(HashLevels{hash, PowerOfTwo::FromLog(from), PowerOfTwo::FromLog(to), trees});
      for (uint64_t i = 0; i < expected.size(); ++i) {
        ASSERT_EQ(DigestAt(trees[i / rows], i % rows), expected[i]) << from << " to " << to;
      }
    }
  }
}

TEST_P(HashKernelsTest, GrindsTheSmallestNonce) {
  for (const Hash hash : kHashes) {
    for (const int bits : {0, 1, 5, 9, 13, 14, 15}) {
      const Digest seed = {values_.Word(), values_.Word(), values_.Word(), values_.Word()};
      uint64_t expected = 0;
      while (!IsProofOfWork(hash, seed, expected, bits)) ++expected;
      uint64_t nonce = UINT64_MAX;
      Submit(Grind{hash, seed, bits, &nonce});
      EXPECT_EQ(nonce, expected) << bits << " bits";
    }
  }
}

}  // namespace
}  // namespace spillway
