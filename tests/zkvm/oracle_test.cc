// The machine computes what qemu-riscv64 and the textbook do, and proves it.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/escaping.h"
#include "tests/support/status_matchers.h"
#include "tests/zkvm/guests.h"
#include "tests/zkvm/programs.h"
#include "zkvm/executor/inverse.h"

namespace spillway::machine {
namespace {

void ExpectAsInQemu(const ByteString& elf, const ByteString& input = {}) {
  const ByteString expected = RunInQemu(elf, input);
  ASSERT_FALSE(expected.empty());
  ASSERT_OK_AND_ASSIGN(const Execution execution, ProveElf(elf, input));
  ASSERT_EQ(execution.output.size(), expected.size());
  EXPECT_EQ(std::ranges::mismatch(execution.output, expected).in2 - expected.begin(),
            expected.size());
}

ByteString WordsToBytes(const std::vector<uint64_t>& words) {
  const auto* const bytes = reinterpret_cast<const uint8_t*>(words.data());
  return {bytes, bytes + 8 * words.size()};
}

// The hash, r, s and the parity of y, for the private key 1.
ByteString SignatureOfKeyOne() {
  return WordsToBytes({0xE3A313E3E648DA09, 0x338EB883C7D5D3C6, 0xC727E2EDF4D59C00,
                       0x828A6DDF92272877, 0x961D915D1EDB95E9, 0x2165C97B3B82F6C5,
                       0x6777BF0641FE4E04, 0xD0CD57D41AF5B560, 0x713E0B48B139F0AB,
                       0xA01AF133BA20887A, 0x2E92117CF9530256, 0x6D95A16059A7E58F, 0});
}

TEST(Oracle, RandomPrograms) {
  for (uint64_t seed = 0; seed < 4; ++seed) {
    SCOPED_TRACE(seed);
    ExpectAsInQemu(Assemble(MakeRandomProgram(seed, 25) + kExit), ToBytes("some twenty bytes in"));
  }
}

TEST(Oracle, EveryPairOfEdgeOperands) { ExpectAsInQemu(Assemble(MakeEdgeProgram() + kExit)); }

TEST(Oracle, WordCount) {
  const ByteString input = ToBytes("to be or not to be\nthat is to say");
  EXPECT_EQ(RunInQemu(ReadCompiledGuest("word_count"), input), ToBytes("to 3\n"));
  ExpectAsInQemu(ReadCompiledGuest("word_count"), input);
}

TEST(Oracle, Ledger) { ExpectAsInQemu(ReadCompiledGuest("ledger"), ToBytes("100")); }

TEST(Oracle, TheCLibraryAndSoftFloats) {
  ExpectAsInQemu(ReadCompiledGuest("statistics"), ToBytes("2.5 -1e3 17 0.001 4e10"));
}

TEST(Oracle, ReadsAndWritesOfEveryAlignment) {
  ExpectAsInQemu(Assemble(std::string(R"(
      .lcomm buffer, 64
      li s0, 0
      again: andi s1, s0, 7; lla a1, buffer; add a1, a1, s1
      li a0, 0; srli a2, s0, 3; li a7, 63; ecall
      mv a2, a0; li a0, 1; li a7, 64; ecall
      addi s0, s0, 1; li t0, 160; bne s0, t0, again)") +
                          kExit),
                 ToBytes(MakeRandomProgram(0, 1).substr(0, 1000)));
}

TEST(Accelerators, MatchTheReferenceWithOverlappingOperands) {
  const auto [text, expected] = MakeAcceleratorProgram(/*seed=*/1, /*rounds=*/40);
  ASSERT_OK_AND_ASSIGN(const Execution execution, ProveElf(Assemble(text + kExit)));
  EXPECT_EQ(execution.output, WordsToBytes(expected));
}

// Long runs of equal bits make numbers that are close, or share a factor, or a power of two apart.
TEST(Accelerators, InverseMatchesGmp) {
  gmp_randstate_t random;
  gmp_randinit_default(random);
  mpz_class modulus;
  mpz_class x;
  mpz_class expected;
  mpz_class inverse;
  for (int i = 0; i < 100'000; ++i) {
    const auto draw = i % 3 == 0 ? mpz_urandomb : mpz_rrandomb;
    draw(modulus.get_mpz_t(), random, 1 + i % 400);
    draw(x.get_mpz_t(), random, gmp_urandomm_ui(random, 400));
    if (modulus == 0) continue;
    if (i % 7 < 3) x = modulus * (i % 7) - x;
    const bool exists = mpz_invert(expected.get_mpz_t(), x.get_mpz_t(), modulus.get_mpz_t()) != 0;
    ASSERT_EQ(Invert(inverse, x, modulus), exists) << i;
    ASSERT_TRUE(!exists || inverse == expected) << i;
  }
  gmp_randclear(random);
}

TEST(Accelerators, RecoverASignerInUnderFiveMillionCells) {
  Report report;
  ASSERT_OK_AND_ASSIGN(const Execution execution,
                       ProveElf(ReadCompiledGuest("recover"), SignatureOfKeyOne(), {}, &report));
  EXPECT_EQ(execution.output,
            ToBytes(absl::HexStringToBytes("7e5f4552091a69125d5dfcb7b8c2659029395bdf")));
  EXPECT_LT(report.committed_cells, 5'000'000);
}

TEST(Accelerators, AWrongHintTraps) {
  ASSERT_OK_AND_ASSIGN(const Program program, Program::FromElf(ReadCompiledGuest("recover")));
  const ByteString input = SignatureOfKeyOne();
  for (const guest::Hint hint : {guest::kInverse, guest::kSquareRoot}) {
    Executor executor(program, input);
    Log log;
    absl::Status status;
    while (status.ok() && !executor.exited()) {
      log.Clear();
      status = Advance(program, executor, log, 1);
      for (const StreamStep& step : log.GetRecords<StreamTable>()) {
        const auto [kind, buffer, size] = step.call.arguments;
        if (step.call.number == guest::kHint && kind == hint) executor.memory()[buffer] ^= 1;
      }
    }
    EXPECT_THAT(status, test::IsFailedPrecondition("trapped on"));
  }
}

}  // namespace
}  // namespace spillway::machine
