// Recovers the Ethereum address that made a secp256k1 signature, with every kind of accelerator.
// It does not handle the point at infinity, which only a crafted signature reaches.
#include <array>
#include <bit>
#include <cstdint>
#include <optional>

#include "spillway_guest.h"
#include "zkvm_io.h"

namespace {

namespace guest = spillway::guest;
using Number = guest::Number<4>;
using Point = guest::Point<4>;

constexpr uint64_t kOnes = ~uint64_t{0};
constexpr guest::Curve<4> kCurve = {{0xFFFFFFFEFFFFFC2F, kOnes, kOnes, kOnes}, {}};
constexpr Number kOrder = {0xBFD25E8CD0364141, 0xBAAEDCE6AF48A03B, kOnes - 1, kOnes};
constexpr Point kGenerator = {
    {0x59F2815B16F81798, 0x029BFCDB2DCE28D9, 0x55A06295CE870B07, 0x79BE667EF9DCBBAC},
    {0x9C47D08FFB10D4B8, 0xFD17B448A6855419, 0x5DA4FBFC0E1108A8, 0x483ADA7726A3C465}};

Number Product(const Number& a, const Number& b, const Number& modulus, const Number& plus = {}) {
  Number result;
  guest::MultiplyAdd(result, a, b, plus, modulus);
  return result;
}

Number Negated(const Number& a, const Number& odd_modulus) {
  Number minus_one = odd_modulus;
  --minus_one[0];
  return Product(a, minus_one, odd_modulus);
}

}  // namespace

int main() {
  struct Signature {
    Number hash;
    Number r;
    Number s;
    uint64_t y_parity;
  };
  const uint8_t* input = nullptr;
  size_t size = 0;
  read_input(&input, &size);
  if (size != sizeof(Signature)) return 1;
  const auto& [hash, r, s, y_parity] = *reinterpret_cast<const Signature*>(input);

  const Number& prime = kCurve.modulus;
  Point nonce = {r, {}};
  if (!guest::SquareRoot(nonce.y, Product(Product(r, r, prime), r, prime, {7}), prime)) return 2;
  if (nonce.y[0] % 2 != y_parity) nonce.y = Negated(nonce.y, prime);

  // The key is (s nonce - hash generator) / r.
  const Number inverse = guest::Invert(r, kOrder);
  const Number u = Negated(Product(hash, inverse, kOrder), kOrder);
  const Number v = Product(s, inverse, kOrder);
  std::array<Point, 4> addends = {{{}, kGenerator, nonce}};
  guest::CurveAdd(addends[3], kGenerator, nonce, kCurve);
  std::optional<Point> key;
  for (int bit = 255; bit >= 0; --bit) {
    const uint64_t pick = (u[bit / 64] >> bit % 64 & 1) + 2 * (v[bit / 64] >> bit % 64 & 1);
    if (key.has_value()) {
      guest::CurveDouble(*key, *key, kCurve);
      if (pick != 0) guest::CurveAdd(*key, *key, addends[pick], kCurve);
    } else if (pick != 0) {
      key = addends[pick];
    }
  }
  if (!key.has_value()) return 3;

  std::array<uint64_t, 17> block = {};
  for (int i = 0; i < 4; ++i) {
    block[i] = std::byteswap(key->x[3 - i]);
    block[4 + i] = std::byteswap(key->y[3 - i]);
  }
  block[8] = 1;
  block[16] = uint64_t{1} << 63;
  std::array<uint64_t, 25> state = {};
  guest::KeccakAbsorb(state.data(), block.data());
  write_output(reinterpret_cast<const uint8_t*>(state.data()) + 12, 20);
  return 0;
}
