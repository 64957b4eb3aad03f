// Guests that trap, and invalid ELF files.
#include <elf.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <random>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "tests/support/status_matchers.h"
#include "tests/zkvm/guests.h"

namespace spillway::machine {
namespace {

using test::IsFailedPrecondition;
using test::IsInvalidArgument;

TEST(Failure, NamesThePcTheFunctionAndTheCause) {
  const std::string operands = "addi a0, sp, -256; mv a1, a0; mv a2, a0; mv a3, a0; mv a4, a0\n";
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"li a0, 3; li a7, 93; ecall", "exited with status 3, expected 0"},
      {"unimp", "trapped on unimp"},
      {"ebreak", "trapped on ebreak"},
      {".word 0x00052007", "0x00052007 is not an RV64IM instruction"},
      {"ld a0, 0(zero)", "read of 8 bytes at 0 is outside memory"},
      {"li a0, 0xFFFEFFFF; lh a0, 0(a0)", "read of 2 bytes at 0xfffeffff is outside memory"},
      {"li a0, 1 << 32; add a0, a0, sp; sb a0, 0(a0)", "outside memory"},
      {"lla a0, _start; sw a0, 0(a0)", "in read-only memory"},
      {"jr sp", "is not an instruction"},
      {"lla a0, _start; jr 2(a0)", "is not an instruction"},
      {"li a7, 57; ecall", "unknown ecall number 57"},
      {"li a0, 3; li a7, 64; ecall", "to descriptor 3"},
      {"li a0, 1; lla a1, _start; li a2, (1 << 20) + 1; li a7, 64; ecall", "the limit of 1 MiB"},
      {"li a1, 1 << 20; li a2, 49; li a7, 0x100; ecall", "a hint of 49 bytes; the limit is 48"},
      {operands + "addi a1, a1, 4; li a7, 0x110; ecall", "is not aligned to 8 bytes"},
      {operands + "lla a0, _start; andi a0, a0, -8; li a7, 0x120; ecall", "in read-only memory"},
      {operands + "li a7, 0x121; ecall", "modulus is below 2^248"},
      {operands + "li t0, -1; sd t0, 24(a0); li a7, 0x121; ecall", "is not invertible"},
      {"1: j 1b", "exceeded the limit of 1000 cycles"}};
  for (const auto& [text, cause] : cases) {
    const ByteString elf =
        Assemble(absl::StrCat("nop; .type work, @function; work:\n", text, kExit));
    EXPECT_THAT(RunElf(elf, {}, {.max_cycles = 1000}).status(),
                testing::AllOf(IsFailedPrecondition("failed at pc 0x"),
                               IsFailedPrecondition(" in work"), IsFailedPrecondition(cause)));
  }
}

TEST(Failure, LeavesNoProofEvenAfterSomeShards) {
  const ByteString elf = Assemble("li t0, 400; 1: addi t0, t0, -1; bnez t0, 1b; unimp");
  EXPECT_THAT(ProveElf(elf, {}, {.epoch_log = 7}).status(),
              IsFailedPrecondition("trapped on unimp"));
}

TEST(ElfFile, InvalidFileIsRejectedWithItsCause) {
  const auto get_load_status = [](const ByteString& file) {
    return Program::FromElf(file).status();
  };
  EXPECT_THAT(get_load_status({}), IsInvalidArgument("not an ELF file"));
  EXPECT_THAT(get_load_status(Assemble(kExit, "-march=rv64imc")),
              IsInvalidArgument("compressed instructions"));
  EXPECT_THAT(get_load_status(Assemble(kExit, "-march=rv64imfd -mabi=lp64d")),
              IsInvalidArgument("floating-point"));
  EXPECT_THAT(get_load_status(Assemble(kExit, "-march=rv32im -mabi=ilp32")),
              IsInvalidArgument("not a 64-bit"));
  EXPECT_THAT(get_load_status(Assemble(kExit, "-Wl,-N")),
              IsInvalidArgument("both writable and executable"));
  EXPECT_THAT(get_load_status(Assemble(kExit, "-Wl,-Ttext=0xF0000000")),
              IsInvalidArgument("is not within"));

  const ByteString elf = Assemble(kExit);
  for (const auto& [offset, value, cause] : std::vector<std::tuple<size_t, uint8_t, std::string>>{
           {offsetof(Elf64_Ehdr, e_machine), EM_X86_64, "not for RISC-V"},
           {offsetof(Elf64_Ehdr, e_type), ET_DYN, "not a static executable"},
           {offsetof(Elf64_Ehdr, e_entry) + 3, 1, "is not an instruction"}}) {
    ByteString changed = elf;
    changed[offset] = value;
    EXPECT_THAT(get_load_status(changed), IsInvalidArgument(cause));
  }
  for (size_t size = SELFMAG; size < elf.size(); ++size) {
    EXPECT_THAT(get_load_status({elf.begin(), elf.begin() + size}),
                IsInvalidArgument("truncated at offset"))
        << size;
  }
}

TEST(ElfFile, CorruptFileIsRejectedOrRuns) {
  const ByteString elf = Assemble(absl::StrCat(".data; .dword 1; .text", kExit));
  std::mt19937_64 random(1);
  std::vector<int> outcomes(3);
  for (int i = 0; i < 500; ++i) {
    ByteString damaged = elf;
    for (int k = 0; k < 4; ++k) damaged[random() % elf.size()] ^= 1 << random() % 8;
    const absl::Status status = RunElf(damaged, {}, {.max_cycles = 100}).status();
    ASSERT_TRUE(status.ok() || absl::IsInvalidArgument(status) ||
                absl::IsFailedPrecondition(status));
    ++outcomes[status.ok() ? 0 : absl::IsInvalidArgument(status) ? 1 : 2];
  }
  EXPECT_THAT(outcomes, testing::Each(testing::Gt(0)));
}

}  // namespace
}  // namespace spillway::machine
