// One forgery against each rule of the machine. docs/machine.md lists the rules.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdint>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "tests/support/status_matchers.h"
#include "tests/zkvm/cheater.h"
#include "tests/zkvm/guests.h"

namespace spillway::machine {
namespace {

constexpr uint8_t kT0 = 5;

auto ViolatesConstraint(const std::string& constraint) {
  return test::IsFailedPrecondition(absl::StrCat("constraint \"", constraint));
}
auto UnbalancesBus(const std::string& bus) {
  return test::IsFailedPrecondition(absl::StrCat("bus \"", bus, "\""));
}

// t0 points to a line that starts as zeros, t1 to one of the image, and t2 holds 7.
constexpr char kPointers[] = R"(
  .data; .balign 64; image: .dword 1, 2, 3, 4
  .bss; .balign 64; zeros: .zero 256
  .text; lla t0, zeros; lla t1, image; li t2, 7
)";

TEST(Cheat, UnmodifiedTraceIsAccepted) {
  Cheater cheater("li t0, 100; li t1, -7", "div t2, t0, t1");
  cheater.Forge<DivideTable>({{"quotient", 14}, {"remainder", 2}});
  EXPECT_OK(cheater.FinishAndProve());
}

// Registers and arithmetic.

TEST(Cheat, WritesToX0) {
  Cheater cheater("li t0, 5", "mv zero, t0", "add t1, zero, zero");
  cheater.target_instruction().rd = 0;
  cheater.Forge<MoveTable>({{"rd", 0}});
  EXPECT_THAT(cheater.FinishAndProve(), UnbalancesBus("program"));
}

TEST(Cheat, ReadsAnotherValueFromX0) {
  Cheater cheater("nop", "add t1, zero, zero");
  cheater.registers()[0] = 5;
  EXPECT_THAT(cheater.FinishAndProve(), UnbalancesBus("registers"));
}

TEST(Cheat, KeepsACarryInALimb) {
  Cheater cheater("li t0, 0xFFFF; li t1, 1", "add t2, t0, t1");
  cheater.Forge<AddTable>({{"result", 0x10000}, {"result[1]", 0}});
  EXPECT_THAT(cheater.FinishAndProve(), UnbalancesBus("limb"));
}

TEST(Cheat, ForgesALowCarry) {
  Cheater cheater("li t0, 2; li t1, 3", "add t2, t0, t1");
  cheater.StepWithResult(6);
  cheater.Forge<AddTable>({{"result", 6}});
  EXPECT_THAT(cheater.FinishAndProve(), ViolatesConstraint("the low carry is 0 or 1"));
}

TEST(Cheat, DropsAHighCarry) {
  Cheater cheater("li t0, 0xFFFFFFFF; li t1, 1", "add t2, t0, t1");
  cheater.StepWithResult(0);
  cheater.Forge<AddTable>({{"result[2]", 0}});
  EXPECT_THAT(cheater.FinishAndProve(), ViolatesConstraint("the high carry is 0 or 1"));
}

TEST(Cheat, ClearsASignBit) {
  Cheater cheater("li t0, 0x7FFFFFFF; li t1, 1", "addw t2, t0, t1");
  cheater.StepWithResult(0x80000000);
  cheater.Forge<AddHalfTable>({{"sign", 0}});
  EXPECT_THAT(cheater.FinishAndProve(), UnbalancesBus("sign"));
}

TEST(Cheat, ShiftsZeroIntoTheModulus) {
  Cheater cheater("li t0, 0", "slli t2, t0, 1");
  cheater.StepWithResult(kModulus);
  cheater.Forge<ShiftConstantTable>({{"scaled", 1}, {"scaled[2]", 0xFFFF}, {"scaled[3]", 0xFFFF}});
  EXPECT_THAT(cheater.FinishAndProve(), UnbalancesBus("sign"));
}

TEST(Cheat, ChangesAProduct) {
  Cheater cheater("li t0, 6; li t1, 7", "mul t2, t0, t1");
  cheater.StepWithResult(43);
  cheater.Forge<MultiplyTable>({{"product", 43}});
  EXPECT_THAT(cheater.FinishAndProve(), ViolatesConstraint("the limbs add up"));
}

TEST(Cheat, ClaimsEqualWordsAreLess) {
  Cheater cheater("li t0, 9", "sltu t2, t0, t0");
  cheater.StepWithResult(1);
  cheater.Forge<SetLessTable<false>>({{"less", 1}, {"margin", -1}, {"margin[1]", 0}});
  EXPECT_THAT(cheater.FinishAndProve(), UnbalancesBus("limb"));
}

TEST(Cheat, LeavesADivisorInTheRemainder) {
  Cheater cheater("li t0, 100; li t1, 7", "divu t2, t0, t1");
  cheater.StepWithResult(13);
  cheater.Forge<DivideTable>({{"quotient", 13}, {"remainder", 9}});
  EXPECT_THAT(cheater.FinishAndProve(), ViolatesConstraint("the remainder is below a divisor"));
}

TEST(Cheat, ChoosesAQuotientForAZeroDivisor) {
  Cheater cheater("li t0, 100", "divu t2, t0, zero");
  cheater.StepWithResult(-2);
  cheater.Forge<DivideTable>({{"quotient", 0xFFFE}});
  EXPECT_THAT(cheater.FinishAndProve(), ViolatesConstraint("dividing by zero gives -1"));
}

TEST(Cheat, SaturatesAQuotientThatOverflows) {
  Cheater cheater("li t0, 1 << 63; li t1, -1", "div t2, t0, t1");
  cheater.StepWithResult(INT64_MAX);
  cheater.Forge<DivideTable>({{"quotient", 0xFFFF},
                              {"quotient[1]", 0xFFFF},
                              {"quotient[2]", 0xFFFF},
                              {"quotient[3]", 0x7FFF},
                              {"remainder", 1}});
  EXPECT_THAT(cheater.FinishAndProve(), ViolatesConstraint("the remainder is below a divisor"));
}

// Control.

TEST(Cheat, KeepsBitZeroOfAJump) {
  Cheater cheater("lla t0, 1f; li a0, 0; li a7, 93", "jalr zero, 1(t0)", "1: ecall");
  cheater.Forge<JumpRegisterTable>({{"odd", 0}});
  ++cheater.GetLastCell(kIndexOf<ExitTable>, "pc");
  EXPECT_THAT(cheater.FinishAndProve(), UnbalancesBus("program"));
}

TEST(Cheat, ClearsMoreThanBitZeroOfAJump) {
  Cheater cheater("lla t0, 1f", "jalr zero, 0(t0)", "nop; 1:");
  cheater.Step();
  cheater.executor().pc() -= 4;
  cheater.Forge<JumpRegisterTable>({{"odd", 4}});
  EXPECT_THAT(cheater.FinishAndProve(), ViolatesConstraint("odd"));
}

TEST(Cheat, FallsThroughABranchOnEqualWords) {
  Cheater cheater("nop", "beq t0, t0, 1f", "nop; 1:");
  cheater.Step();
  cheater.Forge<BranchEqualTable>({{"next pc", cheater.executor().pc() -= 4}});
  EXPECT_THAT(cheater.FinishAndProve(), ViolatesConstraint("equal words pass"));
}

TEST(Cheat, TakesABranchOnWordsThatDifferByTheModulus) {
  Cheater cheater(absl::StrCat("li t0, ", kModulus), "beq t0, zero, 1f", "nop; 1:");
  cheater.Step();
  cheater.Forge<BranchEqualTable>({{"next pc", cheater.executor().pc() += 4}});
  EXPECT_THAT(cheater.FinishAndProve(), ViolatesConstraint("unequal low halves fail"));
}

TEST(Cheat, StartsPastTheEntryPoint) {
  Cheater cheater("", "unimp");
  cheater.executor().pc() += 4;
  EXPECT_THAT(cheater.FinishAndProve(), UnbalancesBus("state"));
}

TEST(Cheat, StopsWithoutAnExit) {
  Cheater cheater("li a7, 93", "unimp");
  cheater.registers().LogFinalState(cheater.log());
  cheater.memory().LogFinalState(cheater.log());
  EXPECT_THAT(cheater.ProveCurrentTrace(), UnbalancesBus("state"));
}

TEST(Cheat, ExitsWithAnotherStatus) {
  Cheater cheater("li a0, 1; li a7, 93", "ecall");
  cheater.registers()[kA0] = 0;
  EXPECT_THAT(cheater.FinishAndProve(), UnbalancesBus("registers"));
}

// Memory.

TEST(Cheat, StartsAWordAsOtherThanZero) {
  Cheater cheater(kPointers, "ld a0, 0(t0)");
  cheater.memory()[cheater.registers()[kT0]] = 1;
  EXPECT_THAT(cheater.FinishAndProve(), UnbalancesBus("memory"));
}

TEST(Cheat, StartsAWordAsOtherThanTheImage) {
  Cheater cheater(kPointers, "ld a0, 0(t1)");
  cheater.memory()[cheater.registers()[kT0 + 1]] = 0;
  EXPECT_THAT(cheater.FinishAndProve(), UnbalancesBus("memory"));
}

// The load takes its zero from a second row for the word, and so misses what was there.
Cheater& LoadFromASecondZero(Cheater& cheater, uint8_t pointer) {
  const uint64_t address = cheater.registers()[pointer];
  const uint32_t now = cheater.executor().cycles() + 1;
  const WordAccess before = cheater.memory().Touch(address, 0);
  cheater.memory()[address] = 0;
  cheater.Step();
  cheater.memory()[address] = before.value;
  cheater.memory().Touch(address, -1 - before.gap);
  cheater.Finish();
  cheater.log().Add<ZeroTable>({static_cast<uint32_t>(address / kLineBytes), 0, {{{0, now}}}});
  return cheater;
}

TEST(Cheat, ZeroesALineTwice) {
  Cheater cheater(absl::StrCat(kPointers, "sd t2, 0(t0)"), "ld a0, 0(t0)");
  EXPECT_THAT(LoadFromASecondZero(cheater, kT0).FinishAndProve(), UnbalancesBus("lines"));
}

TEST(Cheat, ZeroesAnImageLineInADisjointCycle) {
  Cheater cheater(kPointers, "ld a0, 0(t1)");
  LoadFromASecondZero(cheater, kT0 + 1).Forge<ZeroTable>({{"skipped", -1}});
  EXPECT_THAT(cheater.FinishAndProve(), UnbalancesBus("limb"));
}

// With a gap of -1 an access takes off the bus just what it puts on, whatever that is.
TEST(Cheat, ReadsAWordFromItsOwnTime) {
  Cheater cheater(kPointers, "ld a0, 0(t0)");
  const uint64_t address = cheater.registers()[kT0];
  cheater.memory()[address] = 42;
  cheater.Step();
  cheater.memory()[address] = 0;
  cheater.memory().Touch(address, 0);
  cheater.Forge<LoadWordTable>({{"memory gap", -1}});
  EXPECT_THAT(cheater.FinishAndProve(), UnbalancesBus("limb"));
}

TEST(Cheat, ReadsARegisterFromItsOwnTime) {
  Cheater cheater("nop", "mv t1, t0");
  cheater.registers()[kT0] = 42;
  cheater.Step();
  cheater.registers()[kT0] = 0;
  cheater.registers().Touch(kT0, 0);
  cheater.Forge<MoveTable>({{"register gap", -1}});
  EXPECT_THAT(cheater.FinishAndProve(), UnbalancesBus("limb"));
}

TEST(Cheat, OverflowsTheClock) {
  Cheater cheater("nop", "mv t1, t0");
  cheater.GetLastCell(kIndexOf<MoveTable>, "time") = kModulus - 1;
  EXPECT_THAT(cheater.FinishAndProve(), UnbalancesBus("state"));
}

TEST(Cheat, WritesToCode) {
  Cheater cheater("lla t0, _start; andi t0, t0, -8", "sd zero, 0(t0)");
  const uint64_t code = cheater.registers()[kT0];
  // The executor refuses, so it stores on the stack, and the store is then moved.
  cheater.registers()[kT0] = kInitialStack;
  cheater.Step();
  cheater.registers()[kT0] = code;
  cheater.memory().Touch(kInitialStack, 0);
  MemoryStep<1>& store = cheater.log().GetRecords<StoreWordTable>().back();
  store.base = code;
  store.words[0] = cheater.memory().Touch(code, store.step.time);
  cheater.memory()[code] = 0;
  EXPECT_THAT(cheater.FinishAndProve(), UnbalancesBus("memory"));
}

// Input and output.

constexpr char kWrite[] = "li a0, 1; mv a1, t1; li a2, 9; li a7, 64";

TEST(Cheat, ClaimsAnotherOutput) {
  Cheater cheater(absl::StrCat(kPointers, kWrite), "ecall");
  cheater.Finish();
  EXPECT_OK(cheater.FinishAndProve());
  for (const ByteString& output :
       {ByteString{1, 0, 0, 0, 0, 0, 0, 0, 3}, ByteString{1, 0, 0, 0, 0, 0, 0, 0},
        ByteString{1, 0, 0, 0, 0, 0, 0, 0, 2, 0}}) {
    cheater.output() = output;
    EXPECT_THAT(cheater.FinishAndProve(), UnbalancesBus("public"));
  }
}

TEST(Cheat, WritesFewerBytesThanRequested) {
  Cheater cheater(absl::StrCat(kPointers, kWrite), "ecall");
  cheater.registers()[kA0 + 2] = 8;
  cheater.Step();
  cheater.registers()[kA0 + 2] = cheater.log().GetRecords<StreamTable>().back().call.arguments[2] =
      9;
  EXPECT_THAT(cheater.FinishAndProve(), ViolatesConstraint("only a read stops short"));
}

TEST(Cheat, PutsAHintOutsideItsBuffer) {
  Cheater cheater(absl::StrCat(kPointers, "mv a1, t0; li a2, 3; li a7, 0x100"), "ecall");
  cheater.Step();
  cheater.memory()[cheater.registers()[kT0]] = cheater.log().GetRecords<InputTable>().back().after =
      1 << 24;
  EXPECT_THAT(cheater.FinishAndProve(), ViolatesConstraint("other bytes are kept"));
}

// The executor traps on the hint, so it reads the same bytes from the input instead.
absl::Status ProveReadAsHint(uint64_t size) {
  Cheater cheater(absl::StrCat(kPointers, "mv a1, t0; li a7, 0x100; li a2, ", size), "ecall");
  cheater.registers()[kA7] = guest::kRead;
  cheater.Step();
  cheater.registers()[kA7] = cheater.log().GetRecords<StreamTable>().back().call.number =
      guest::kHint;
  return cheater.FinishAndProve();
}

TEST(Cheat, TakesAHintAboveTheSizeLimit) {
  EXPECT_OK(ProveReadAsHint(guest::kMaxHintBytes));
  EXPECT_THAT(ProveReadAsHint(guest::kMaxHintBytes + 1), UnbalancesBus("limb"));
  EXPECT_THAT(ProveReadAsHint(64), UnbalancesBus("limb"));
}

// Accelerators.

// 5 * 6 + 7 modulo 10, into the first factor.
constexpr char kMultiplyAdd[] = R"(
  .data; .balign 8; numbers: .octa 5, 0, 6, 0, 7, 0, 10, 0
  .text; lla a0, numbers; mv a1, a0; addi a2, a0, 32; addi a3, a0, 64; addi a4, a0, 96
  li a7, 0x120
)";

TEST(Cheat, LeavesAProductUnreduced) {
  Cheater cheater(kMultiplyAdd, "ecall");
  cheater.Step();
  auto& record = cheater.log().GetRecords<MultiplyAddTable<4>>().back();
  record.quotient[0] = 2;
  cheater.memory()[cheater.registers()[kA0]] = record.result[0] = 17;
  EXPECT_THAT(cheater.FinishAndProve(), ViolatesConstraint("the result is reduced"));
}

TEST(Cheat, ReadsAnOperandElsewhere) {
  Cheater cheater(kMultiplyAdd, "ecall");
  cheater.registers()[kA0 + 2] += 32;
  cheater.Step();
  cheater.registers()[kA0 + 2] -= 32;
  EXPECT_THAT(cheater.FinishAndProve(), UnbalancesBus("registers"));
}

TEST(Cheat, ReadsAnOperandAfterTheResultHasReplacedIt) {
  Cheater cheater(kMultiplyAdd, "ecall");
  cheater.Step();
  auto& record = cheater.log().GetRecords<MultiplyAddTable<4>>().back();
  record.operands[1][0].value = record.result[0];
  record.quotient[0] = 4;
  cheater.memory()[cheater.registers()[kA0]] = record.result[0] = 9;
  EXPECT_THAT(cheater.FinishAndProve(), UnbalancesBus("memory"));
}

// The point (2, 3) modulo 2^255 - 19, at a1 and again at a2.
std::string CurveCall(int number) {
  return absl::StrCat(R"(
      .data; .balign 8; points: .octa 2, 0, 3, 0, 2, 0, 3, 0
      .dword -19, -1, -1, 0x7FFFFFFFFFFFFFFF, 0, 0, 0, 0; .zero 64
      .text; lla a1, points; addi a2, a1, 64; addi a3, a1, 128; addi a0, a1, 192; li a7, )",
                      number);
}

// The chord through a point and itself has any slope, here 1.
TEST(Cheat, AddsAPointToItself) {
  Cheater cheater(CurveCall(guest::kCurveAdd256), "ecall");
  const uint64_t q = cheater.registers()[kA0 + 2];
  cheater.memory()[q] = 3;
  cheater.memory()[q + 32] = 4;
  cheater.Step();
  auto& record = cheater.log().GetRecords<CurveTable<4>>().back();
  cheater.memory()[q] = record.operands[2][0].value = 2;
  cheater.memory()[q + 32] = record.operands[2][4].value = 3;
  const uint64_t out = cheater.registers()[kA0];
  cheater.memory()[out] = ++record.unknowns[2][0];
  cheater.memory()[out + 32] = --record.unknowns[3][0];
  EXPECT_THAT(cheater.FinishAndProve(), ViolatesConstraint("the limbs add up"));
}

TEST(Cheat, DoublesTwoPoints) {
  Cheater cheater(CurveCall(guest::kCurveDouble256), "ecall");
  cheater.registers()[kA0 + 2] -= 64;
  cheater.Step();
  cheater.registers()[kA0 + 2] =
      cheater.log().GetRecords<CurveTable<4>>().back().call.arguments[2] += 64;
  EXPECT_THAT(cheater.FinishAndProve(), ViolatesConstraint("a doubling has one point"));
}

TEST(Cheat, PermutesAnotherCallsState) {
  Cheater cheater(absl::StrCat(kPointers, "mv a0, t0; mv a1, t0; li a7, 0x110; ecall"), "ecall");
  cheater.Finish();
  const auto permutations = cheater.log().GetRecords<PermutationTable>();
  std::swap(permutations[0].tag, permutations[1].tag);
  EXPECT_THAT(cheater.FinishAndProve(), UnbalancesBus("keccak-f input"));
}

// Buses. tests/stark/soundness_test.cc has the cheats that do not depend on the AIR.

TEST(Cheat, MarksAnActiveRowAsPadding) {
  Cheater cheater("nop", "mv t1, t0");
  cheater.GetLastCell(kIndexOf<MoveTable>, "active") = 0;
  EXPECT_THAT(cheater.FinishAndProve(), UnbalancesBus("state"));
}

TEST(Cheat, CancelsARowWithItsNegative) {
  Cheater cheater("nop", "mv t1, t0");
  cheater.Finish();
  for (int i = 0; i < 2; ++i) {
    cheater.log().Add<MoveTable>(PairStep(cheater.log().GetRecords<MoveTable>().front()));
  }
  cheater.GetLastCell(kIndexOf<MoveTable>, "active") = kModulus - 1;
  EXPECT_THAT(cheater.FinishAndProve(), ViolatesConstraint(""));
}

TEST(Cheat, OmitsTheRegisterTable) {
  Cheater cheater("", "unimp");
  cheater.memory().LogFinalState(cheater.log());
  EXPECT_THAT(cheater.ProveCurrentTrace(), test::IsInvalidArgument("registers"));
}

}  // namespace
}  // namespace spillway::machine
