#include "zkvm/crypto/hashes.h"

#include <algorithm>
#include <bit>

namespace spillway::crypto {
namespace {

constexpr size_t kBlockBytes = 64;

// Calls `compress` on each block of the message, padded as MD4's descendants pad it.
template <class Compress>
void ForEachBlock(Bytes message, std::endian length_order, const Compress& compress) {
  const uint64_t bits = 8 * message.size();
  for (; message.size() >= kBlockBytes; message = message.subspan(kBlockBytes)) {
    compress(message.data());
  }
  alignas(8) uint8_t tail[2 * kBlockBytes] = {};
  *std::ranges::copy(message, tail).out = 0x80;
  const size_t size = message.size() < kBlockBytes - 8 ? kBlockBytes : 2 * kBlockBytes;
  Store(tail + size - 8, length_order == std::endian::big ? ByteSwap(bits) : bits);
  for (size_t at = 0; at < size; at += kBlockBytes) compress(tail + at);
}

// The fractional parts of the square roots of the first primes: where SHA-2 and BLAKE2b start.
constexpr uint64_t kRootsOfPrimes[] = {0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b,
                                       0xa54ff53a5f1d36f1, 0x510e527fade682d1, 0x9b05688c2b3e6c1f,
                                       0x1f83d9abfb41bd6b, 0x5be0cd19137e2179};

// And of their cube roots.
constexpr uint32_t kSha256Constants[] = {
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2};

void CompressSha256(std::array<uint32_t, 8>& state, const uint8_t* block) {
  using std::rotr;
  uint32_t w[16];
  for (int i = 0; i < 16; i += 2) {
    const uint64_t pair = ByteSwap(Load(block + 4 * i));
    w[i] = pair >> 32;
    w[i + 1] = static_cast<uint32_t>(pair);
  }
  auto [a, b, c, d, e, f, g, h] = state;
#pragma GCC unroll 64
  for (int i = 0; i < 64; ++i) {
    if (i >= 16) {
      const uint32_t x = w[(i + 1) % 16];
      const uint32_t y = w[(i + 14) % 16];
      w[i % 16] += (rotr(x, 7) ^ rotr(x, 18) ^ x >> 3) + w[(i + 9) % 16] +
                   (rotr(y, 17) ^ rotr(y, 19) ^ y >> 10);
    }
    const uint32_t t1 = h + (rotr(e, 6) ^ rotr(e, 11) ^ rotr(e, 25)) + (g ^ (e & (f ^ g))) +
                        kSha256Constants[i] + w[i % 16];
    const uint32_t t2 = (rotr(a, 2) ^ rotr(a, 13) ^ rotr(a, 22)) + (b ^ ((a ^ b) & (b ^ c)));
    h = g, g = f, f = e, e = d + t1;
    d = c, c = b, b = a, a = t1 + t2;
  }
  const uint32_t mixed[] = {a, b, c, d, e, f, g, h};
  for (int i = 0; i < 8; ++i) state[i] += mixed[i];
}

// One of RIPEMD-160's two lines of five rounds.
std::array<uint32_t, 5> RipemdLine(const std::array<uint32_t, 5>& state, const uint8_t* block,
                                   bool right) {
  // Each round permutes the order of the words by rho. Rotations go by round and word.
  static constexpr uint8_t kRho[] = {7, 4, 13, 1, 10, 6, 15, 3, 12, 0, 9, 5, 2, 14, 11, 8};
  static constexpr uint8_t kRotations[5][16] = {
      {11, 14, 15, 12, 5, 8, 7, 9, 11, 13, 14, 15, 6, 7, 9, 8},
      {12, 13, 11, 15, 6, 9, 9, 7, 12, 15, 11, 13, 7, 8, 7, 7},
      {13, 15, 14, 11, 7, 7, 6, 8, 13, 14, 13, 12, 5, 5, 6, 9},
      {14, 11, 12, 14, 8, 6, 5, 5, 15, 12, 15, 14, 9, 9, 8, 6},
      {15, 12, 13, 13, 9, 5, 8, 6, 14, 11, 12, 11, 8, 6, 5, 5}};
  static constexpr uint32_t kConstants[2][5] = {
      {0, 0x5a827999, 0x6ed9eba1, 0x8f1bbcdc, 0xa953fd4e},
      {0x50a28be6, 0x5c4dd124, 0x6d703ef3, 0x7a6d76e9, 0}};
  uint8_t order[16];
  for (int i = 0; i < 16; ++i) order[i] = right ? (9 * i + 5) % 16 : i;
  auto [a, b, c, d, e] = state;
#pragma GCC unroll 5
  for (int round = 0; round < 5; ++round) {
    for (uint8_t& word : order) {
      const uint32_t functions[] = {b ^ c ^ d, (b & c) | (~b & d), (b | ~c) ^ d, (b & d) | (c & ~d),
                                    b ^ (c | ~d)};
      const uint32_t sum = a + (right ? functions[4 - round] : functions[round]) +
                           Load<uint32_t>(block + 4 * word) + kConstants[right ? 1 : 0][round];
      const uint32_t next = std::rotl(sum, kRotations[round][word]) + e;
      a = e, e = d, d = std::rotl(c, 10), c = b, b = next;
      word = kRho[word];
    }
  }
  return {a, b, c, d, e};
}

}  // namespace

Hash Sha256(Bytes message) {
  std::array<uint32_t, 8> state;
  for (int i = 0; i < 8; ++i) state[i] = kRootsOfPrimes[i] >> 32;
  ForEachBlock(message, std::endian::big,
               [&](const uint8_t* block) { CompressSha256(state, block); });
  Hash hash;
  for (int i = 0; i < 4; ++i)
    hash.word[i] = ByteSwap(uint64_t{state[2 * i]} << 32 | state[2 * i + 1]);
  return hash;
}

std::array<uint8_t, 20> Ripemd160(Bytes message) {
  std::array<uint32_t, 5> state = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0};
  ForEachBlock(message, std::endian::little, [&](const uint8_t* block) {
    const std::array<uint32_t, 5> old = state;
    const std::array<uint32_t, 5> left = RipemdLine(old, block, false);
    const std::array<uint32_t, 5> right = RipemdLine(old, block, true);
    for (int i = 0; i < 5; ++i)
      state[i] = old[(i + 1) % 5] + left[(i + 2) % 5] + right[(i + 3) % 5];
  });
  return std::bit_cast<std::array<uint8_t, 20>>(state);
}

void Blake2Compress(uint32_t rounds, std::array<uint64_t, 8>& state,
                    const std::array<uint64_t, 16>& message, const std::array<uint64_t, 2>& offset,
                    bool is_last) {
  // Each round's order of the message words, a hexadecimal digit each.
  static constexpr uint64_t kSigma[] = {0x0123456789abcdef, 0xea489fd61c02b753, 0xb8c052fdae367194,
                                        0x7931dcbe265a40f8, 0x905724afe1bc683d, 0x2c6a0b834d75fe19,
                                        0xc51fed4a0763928b, 0xdb7ec13950f4862a, 0x6fe9b308c2d714a5,
                                        0xa2847615fb9e3cd0};
  uint64_t v[16];
  std::ranges::copy(kRootsOfPrimes, std::ranges::copy(state, v).out);
  v[12] ^= offset[0];
  v[13] ^= offset[1];
  if (is_last) v[14] = ~v[14];
  for (uint32_t round = 0; round < rounds; ++round) {
    const uint64_t sigma = kSigma[round % std::size(kSigma)];
    // Four columns, and then four diagonals.
#pragma GCC unroll 8
    for (int i = 0; i < 8; ++i) {
      const auto row = [&](int index) -> uint64_t& {
        return v[4 * index + (i + i / 4 * index) % 4];
      };
      const auto half = [&](int digit, int first, int second) {
        row(0) += row(1) + message[sigma >> (60 - 4 * digit) & 15];
        row(3) = std::rotr(row(3) ^ row(0), first);
        row(2) += row(3);
        row(1) = std::rotr(row(1) ^ row(2), second);
      };
      half(2 * i, 32, 24);
      half(2 * i + 1, 16, 63);
    }
  }
  for (int i = 0; i < 8; ++i) state[i] ^= v[i] ^ v[i + 8];
}

}  // namespace spillway::crypto
