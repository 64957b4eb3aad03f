// zkvm_modexp: on the accelerators for a modulus of up to 384 bits, and in software beyond.
#include <algorithm>
#include <bit>
#include <span>
#include <vector>

#include "zkvm/crypto/accelerators.h"
#include "zkvm/crypto/primes.h"
#include "zkvm/sdk/include/zkvm_accelerators.h"

namespace spillway::crypto {
namespace {

using Limbs = std::vector<uint64_t>;

Bytes Trimmed(Bytes number) {
  while (!number.empty() && number[0] == 0) number = number.subspan(1);
  return number;
}

Limbs ReadLimbs(Bytes number, size_t count) {
  Limbs limbs(count);
  ReadBigEndian(number, limbs.data());
  return limbs;
}

// (high, low) / divisor by halves, given high < divisor and the divisor's top bit.
uint64_t DivideTwoLimbs(uint64_t high, uint64_t low, uint64_t divisor) {
  uint64_t quotient = 0;
  for (const uint64_t half : {low >> 32, low << 32 >> 32}) {
    uint64_t digit = high / (divisor >> 32);
    const uint64_t excess = digit * (divisor << 32 >> 32);
    high = high % (divisor >> 32) << 32 | half;
    // The estimate is at most two too large.
    if (high < excess) {
      --digit;
      high += divisor;
      if (high >= divisor && high < excess) {
        --digit;
        high += divisor;
      }
    }
    high -= excess;
    quotient = quotient << 32 | digit;
  }
  return quotient;
}

// Adds factor * x to `sum`, which is as long, and returns the carry.
uint64_t AddProduct(uint64_t* sum, std::span<const uint64_t> x, uint64_t factor) {
  uint64_t carry = 0;
#pragma GCC unroll 4
  for (size_t i = 0; i < x.size(); ++i) {
    const U128 wide = U128{x[i]} * factor + sum[i] + carry;
    sum[i] = static_cast<uint64_t>(wide);
    carry = static_cast<uint64_t>(wide >> 64);
  }
  return carry;
}

// Arithmetic modulo a number of any length, by Knuth's algorithm D.
class LongRing {
 public:
  using Element = Limbs;

  explicit LongRing(Bytes modulus)
      : modulus_(ReadLimbs(modulus, (modulus.size() + 7) / 8)),
        scale_(uint64_t{1} << std::countl_zero(modulus_.back())),
        negated_(modulus_.size()),
        wide_(2 * modulus_.size() + 1) {
    AddProduct(modulus_.data(), modulus_, scale_ - 1);
    for (size_t i = 0; i < modulus_.size(); ++i) negated_[i] = ~modulus_[i];
    for (size_t i = 0; ++negated_[i] == 0;) ++i;
  }

  Element Read(Bytes number) const {
    Limbs wide = ReadLimbs(number, std::max((number.size() + 7) / 8, modulus_.size()) + 1);
    Element element(modulus_.size());
    Reduce(element, wide);
    return element;
  }

  void Multiply(Element& out, const Element& a, const Element& b) {
    std::ranges::fill(wide_, 0);
    for (size_t i = 0; i < b.size(); ++i) {
      if (b[i] != 0) wide_[i + a.size()] = AddProduct(&wide_[i], a, b[i]);
    }
    Reduce(out, wide_);
  }

  static std::span<const uint64_t> ToLimbs(const Element& element) { return element; }

 private:
  // `wide` ends in a zero limb, and is overwritten.
  void Reduce(Element& out, Limbs& wide) const {
    const size_t n = modulus_.size();
    if (scale_ != 1) AddProduct(wide.data(), wide, scale_ - 1);
    for (size_t j = wide.size() - n; j-- > 0;) {
      uint64_t* const window = &wide[j];
      const uint64_t digit = window[n] >= modulus_.back()
                                 ? UINT64_MAX
                                 : DivideTwoLimbs(window[n], window[n - 1], modulus_.back());
      if (digit != 0) window[n] += AddProduct(window, negated_, digit) - digit;
      // The digit is at most two too large, which leaves a negative top limb.
      while (window[n] != 0) window[n] += AddProduct(window, modulus_, 1);
    }
    const int shift = std::countr_zero(scale_);
    for (size_t i = 0; i < n; ++i) out[i] = wide[i] >> shift | wide[i + 1] << 1 << (63 - shift);
  }

  Limbs modulus_;  // times scale_, which sets its top bit
  uint64_t scale_;
  Limbs negated_;  // in two's complement
  Limbs wide_;
};

template <int N>
class AcceleratedRing {
 public:
  using Element = UInt<N>;

  explicit AcceleratedRing(Bytes modulus) : modulus_(Element::FromBigEndian(modulus)) {}

  // By Horner's rule, in digits of N - 1 limbs.
  Element Read(Bytes number) const {
    constexpr size_t kDigitBytes = Element::kBytes - 8;
    static constexpr Element kRadix = Element{1} << 8 * kDigitBytes;
    Element element = {};
    for (size_t size = Element::kBytes; !number.empty(); size = kDigitBytes) {
      size = number.size() <= size ? number.size() : (number.size() - 1) % kDigitBytes + 1;
      MultiplyAdd(element, element, kRadix, Element::FromBigEndian(number.first(size)), modulus_);
      number = number.subspan(size);
    }
    return element;
  }

  SPILLWAY_ALWAYS_INLINE void Multiply(Element& out, const Element& a, const Element& b) const {
    MultiplyAdd(out, a, b, kZero<N>, modulus_);
  }

  static std::span<const uint64_t> ToLimbs(const Element& element) { return element.limb; }

 private:
  Element modulus_;
};

// The exponent's first byte is not zero.
template <class Ring, class Element = typename Ring::Element>
Element Power(Ring& ring, const Element& base, Bytes exponent) {
  Element power = base;
  const auto multiply_by_bits = [&](uint8_t byte, int bits) {
    while (bits-- > 0) {
      ring.Multiply(power, power, power);
      if ((byte >> bits & 1) != 0) ring.Multiply(power, power, base);
    }
  };
  multiply_by_bits(exponent[0], std::bit_width(exponent[0]) - 1);
  exponent = exponent.subspan(1);
  if (exponent.size() < 8) {
    for (const uint8_t byte : exponent) multiply_by_bits(byte, 8);
    return power;
  }

  Element table[16] = {base, base};
  for (int i = 2; i < 16; ++i) ring.Multiply(table[i] = base, table[i - 1], base);
  for (const uint8_t byte : exponent) {
    for (const int digit : {byte >> 4, byte & 15}) {
      for (int i = 0; i < 4; ++i) ring.Multiply(power, power, power);
      if (digit != 0) ring.Multiply(power, power, table[digit]);
    }
  }
  return power;
}

// Writes the number's low bytes.
void Write(std::span<const uint64_t> limbs, std::span<uint8_t> out) {
  const size_t size = std::min(out.size(), limbs.size_bytes());
  CopyReversed(out.last(size).data(), reinterpret_cast<const uint8_t*>(limbs.data()), size);
}

template <class Ring>
void WritePower(Bytes base, Bytes exponent, Bytes modulus, std::span<uint8_t> out) {
  static constexpr uint8_t kOne[] = {1};
  Ring ring(modulus);
  Write(Ring::ToLimbs(exponent.empty() ? ring.Read(kOne) : Power(ring, ring.Read(base), exponent)),
        out);
}

// Contracts that verify SNARKs invert by Fermat's little theorem, and a hint does that in one step.
bool WriteInverse(Bytes base, Bytes exponent, Bytes modulus, std::span<uint8_t> out) {
  if (modulus.size() != U256::kBytes || exponent.size() != U256::kBytes) return false;
  const U256 prime = U256::FromBigEndian(modulus.data());
  if (prime != kBn254Order && prime != kBn254Prime && prime != kBls12Order) return false;
  if (U256::FromBigEndian(exponent.data()) != prime - U256{2}) return false;
  const U256 x = AcceleratedRing<4>(modulus).Read(base);
  if (!x.IsZero()) Write(guest::Invert(x.limb, prime.limb), out);
  return true;
}

}  // namespace

extern "C" zkvm_status zkvm_modexp(const uint8_t* base, size_t base_len, const uint8_t* exp,
                                   size_t exp_len, const uint8_t* modulus, size_t mod_len,
                                   uint8_t* output) {
  const Bytes b = Trimmed({base, base_len});
  const Bytes e = Trimmed({exp, exp_len});
  const Bytes m = Trimmed({modulus, mod_len});
  const std::span out(output, mod_len);
  std::ranges::fill(out, 0);
  if (m.empty() || WriteInverse(b, e, m, out)) return ZKVM_EOK;
  if (m.size() <= U256::kBytes) {
    WritePower<AcceleratedRing<4>>(b, e, m, out);
  } else if (m.size() <= U384::kBytes) {
    WritePower<AcceleratedRing<6>>(b, e, m, out);
  } else {
    WritePower<LongRing>(b, e, m, out);
  }
  return ZKVM_EOK;
}

}  // namespace spillway::crypto
