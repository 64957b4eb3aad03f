#include "zkvm/executor/modular.h"

#include "absl/strings/str_format.h"
#include "zkvm/executor/inverse.h"
#include "zkvm/sdk/include/spillway_calls.h"

namespace spillway::machine {
namespace {

static_assert(GMP_NUMB_BITS == 64);

void Import(mpz_class& number, const WordAccess* words, int count) {
  mp_limb_t* const limbs = mpz_limbs_write(number.get_mpz_t(), count);
  for (int i = 0; i < count; ++i) limbs[i] = words[i].value;
  mpz_limbs_finish(number.get_mpz_t(), count);
}

// In two's complement.
template <size_t kWords>
void Export(const mpz_class& number, std::array<uint64_t, kWords>& words) {
  for (size_t i = 0; i < kWords; ++i) words[i] = mpz_getlimbn(number.get_mpz_t(), i);
  if (number < 0) mpn_neg(words.data(), words.data(), kWords);
}

void DivideFloor(mpz_class& quotient, mpz_class& remainder, const mpz_class& x,
                 const mpz_class& y) {
  mpz_fdiv_qr(quotient.get_mpz_t(), remainder.get_mpz_t(), x.get_mpz_t(), y.get_mpz_t());
}

}  // namespace

template <int kWords>
absl::Status ModularUnit::Solve(MultiplyAddStep<kWords>& record) {
  for (int i = 1; i < 5; ++i) Import(numbers_[i], record.operands[i].data(), kWords);
  mpz_class& sum = numbers_[0];
  mpz_class& modulus = numbers_[4];
  mpz_class& quotient = numbers_[5];
  mpz_class& result = numbers_[6];
  if (modulus == 0) mpz_setbit(modulus.get_mpz_t(), 64 * kWords);
  sum = numbers_[1] * numbers_[2];
  sum += numbers_[3];
  DivideFloor(quotient, result, sum, modulus);
  if (mpz_size(quotient.get_mpz_t()) > kWords) {
    return absl::FailedPreconditionError(absl::StrFormat(
        "the quotient of a multiply-add is over %d bits; reduce a factor first", 64 * kWords));
  }
  Export(quotient, record.quotient);
  Export(result, record.result);
  return absl::OkStatus();
}

template <int kWords>
absl::Status ModularUnit::Solve(CurveStep<kWords>& record, bool doubles) {
  for (int i = 0; i < 6; ++i) {
    Import(numbers_[i], &record.operands[1 + i / 2][i % 2 * kWords], kWords);
  }
  auto& [x1, y1, x2, y2, modulus, a, run, rise, inverse, slope, x3, y3, sum, quotient] = numbers_;
  if (mpz_sizeinbase(modulus.get_mpz_t(), 2) <= 64 * kWords - 8) {
    return absl::FailedPreconditionError(
        absl::StrFormat("a curve's modulus is below 2^%d", 64 * kWords - 8));
  }
  if (doubles) {
    run = y1 * 2;
    rise = x1 * x1;
    rise *= 3;
    rise += a;
  } else {
    run = x2 - x1;
    rise = y2 - y1;
  }
  if (!Invert(inverse, run, modulus)) {
    return absl::FailedPreconditionError(
        doubles ? "point doubling failed: 2 * y is not invertible"
                : "point addition failed: q.x - p.x is not invertible");
  }

  sum = inverse * run;
  DivideFloor(quotient, x3, sum, modulus);  // leaves 1
  Export(quotient, record.quotients[0]);

  sum = inverse * rise;
  DivideFloor(quotient, slope, sum, modulus);
  sum = slope * run;
  sum -= rise;
  DivideFloor(quotient, x3, sum, modulus);  // leaves 0
  Export(quotient, record.quotients[1]);

  sum = slope * slope;
  sum -= x1;
  sum -= x2;
  DivideFloor(quotient, x3, sum, modulus);
  Export(quotient, record.quotients[2]);

  run = x1 - x3;
  sum = slope * run;
  sum -= y1;
  DivideFloor(quotient, y3, sum, modulus);
  Export(quotient, record.quotients[3]);

  Export(inverse, record.unknowns[0]);
  Export(slope, record.unknowns[1]);
  Export(x3, record.unknowns[2]);
  Export(y3, record.unknowns[3]);
  return absl::OkStatus();
}

template absl::Status ModularUnit::Solve(MultiplyAddStep<4>&);
template absl::Status ModularUnit::Solve(MultiplyAddStep<6>&);
template absl::Status ModularUnit::Solve(CurveStep<4>&, bool);
template absl::Status ModularUnit::Solve(CurveStep<6>&, bool);

std::string ModularUnit::ComputeHint(uint64_t kind, std::string_view x, std::string_view modulus) {
  mpz_class& value = numbers_[0];
  mpz_class& divisor = numbers_[1];
  mpz_class& answer = numbers_[2];
  mpz_import(value.get_mpz_t(), x.size(), -1, 1, 0, 0, x.data());
  mpz_import(divisor.get_mpz_t(), modulus.size(), -1, 1, 0, 0, modulus.data());
  std::string bytes(x.size(), '\0');
  if (divisor == 0) return bytes;
  if (kind == guest::kQuotient) {
    answer = value / divisor;
  } else if (kind == guest::kSquareRoot) {
    answer = (divisor + 1) / 4;
    mpz_powm(answer.get_mpz_t(), value.get_mpz_t(), answer.get_mpz_t(), divisor.get_mpz_t());
  } else if (kind != guest::kInverse || !Invert(answer, value, divisor)) {
    return bytes;
  }
  mpz_export(bytes.data(), nullptr, -1, 1, 0, 0, answer.get_mpz_t());
  return bytes;
}

}  // namespace spillway::machine
