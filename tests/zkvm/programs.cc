#include "tests/zkvm/programs.h"

#include <gmpxx.h>

#include <algorithm>
#include <array>
#include <functional>
#include <random>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/substitute.h"
#include "spillway/field.h"
#include "spillway/keccak.h"
#include "zkvm/sdk/include/spillway_calls.h"

namespace spillway::machine {
namespace {

// clang-format off
constexpr auto kEdges = std::to_array<uint64_t>({
    0, 1, 2, 31, 32, 33, 63, 64, 0x80, 0xFF, 0x8000, 0xFFFF, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF,
    0x100000000, 0x123456789ABCDEF0, 0x7FFFFFFFFFFFFFFF, 0x8000000000000000, 0x8000000000000001,
    kModulus - 1, kModulus, 0xFFFFFFFF80000000, 0xFFFFFFFFFFFFFFFE, 0xFFFFFFFFFFFFFFFF});
// clang-format on
constexpr auto kEdgeImmediates = std::to_array({0, 1, -1, 255, 256, 2047, -2048});

constexpr char kOnRegisters[] =
    "add sub sll slt sltu xor srl sra or and addw subw sllw srlw sraw "
    "mul mulh mulhsu mulhu div divu rem remu mulw divw divuw remw remuw";
constexpr char kBranches[] = "beq bne blt bge bltu bgeu";

// x31 points to the next result. $0 is a register.
constexpr char kKeep[] = "sd $0, 0(x31); addi x31, x31, 8\n";
constexpr char kPrologue[] = R"(
  .pushsection .bss
  .balign 8
  scratch: .zero 48
  results: .zero 1 << 20
  .popsection
  lla x31, results
)";
constexpr char kPublish[] = "li a0, 1; lla a1, scratch; sub a2, x31, a1; li a7, 64; ecall\n";

std::vector<std::string> Words(const char* text) { return absl::StrSplit(text, ' '); }

class CallWriter {
 public:
  explicit CallWriter(uint64_t seed) : random_(seed) {}

  void Keccak() {
    std::vector<uint64_t> data(keccak::kLanes + keccak::kRateLanes);
    std::ranges::generate(data, std::ref(random_));
    const size_t block = random_() % (keccak::kLanes + 1);
    keccak::State<uint64_t> state;
    for (int i = 0; i < keccak::kLanes; ++i) {
      state[i] = data[i] ^ (i < keccak::kRateLanes ? data[block + i] : 0);
    }
    keccak::Permute(state);
    Call(guest::kKeccak, data, {0, block}, {state.begin(), state.end()});
  }

  void MultiplyAdd(int number, size_t words) {
    const mpz_class stated = Number(words);
    const mpz_class modulus = stated == 0 ? mpz_class(1) << 64 * words : stated;
    const mpz_class a = Number(words) % modulus;
    const mpz_class b = Number(words);
    const mpz_class c = Number(words);
    Call(number, Flatten(words, {a, b, c, stated}),
         {random_() % (3 * words), 0, words, 2 * words, 3 * words},
         Flatten(words, {(a * b + c) % modulus}));
  }

  void Curve(int number, size_t words, bool doubles) {
    mpz_class prime = Number(words) / (random_() % 2 == 0 ? 2 : 256) | mpz_class(1)
                                                                           << (64 * words - 8);
    mpz_nextprime(prime.get_mpz_t(), prime.get_mpz_t());
    const mpz_class a = Number(words);
    const mpz_class x1 = Number(words);
    const mpz_class y1 = Number(words) | 1;
    const mpz_class x2 = doubles ? x1 : Number(words);
    const mpz_class y2 = doubles ? y1 : Number(words);
    mpz_class slope = doubles ? mpz_class(2 * y1) : mpz_class(x2 - x1);
    if (mpz_invert(slope.get_mpz_t(), slope.get_mpz_t(), prime.get_mpz_t()) == 0) return;
    slope *= doubles ? mpz_class(3 * x1 * x1 + a) : mpz_class(y2 - y1);
    const mpz_class x3 = ((slope * slope - x1 - x2) % prime + prime) % prime;
    const mpz_class y3 = ((slope * (x1 - x3) - y1) % prime + prime) % prime;
    Call(number + (doubles ? 1 : 0), Flatten(words, {x1, y1, x2, y2, prime, a}),
         {random_() % (4 * words), 0, doubles ? 0 : 2 * words, 4 * words},
         Flatten(words, {x3, y3}));
  }

  const CheckedProgram& program() const { return program_; }

 private:
  // Zero, all ones, a short number or a long one.
  mpz_class Number(size_t words) {
    const uint64_t kind = random_() % 6;
    mpz_class number;
    for (size_t i = 0; i < (kind == 2 ? 1 : words); ++i) {
      number = (number << 64) + (kind < 2 ? 0 - kind : random_());
    }
    return number;
  }

  static std::vector<uint64_t> Flatten(size_t words, const std::vector<mpz_class>& numbers) {
    std::vector<uint64_t> flat;
    for (const mpz_class& number : numbers) {
      for (size_t i = 0; i < words; ++i) flat.push_back(mpz_getlimbn(number.get_mpz_t(), i));
    }
    return flat;
  }

  // The arguments are indices into `data`, all of which is written out afterwards.
  void Call(int number, std::vector<uint64_t> data, const std::vector<size_t>& arguments,
            const std::vector<uint64_t>& result) {
    std::string& text = program_.text;
    absl::StrAppend(&text, ".data; .balign 8; 1: .dword ", absl::StrJoin(data, ", "), "\n.text\n");
    for (size_t i = 0; i < arguments.size(); ++i) {
      absl::StrAppend(&text, "lla a", i, ", 1b + ", 8 * arguments[i], "\n");
    }
    absl::StrAppend(&text, "li a7, ", number, "; ecall; li a0, 1; lla a1, 1b; li a2, ",
                    8 * data.size(), "; li a7, 64; ecall\n");
    std::ranges::copy(result, data.begin() + arguments[0]);
    program_.output.append_range(data);
  }

  std::mt19937_64 random_;
  CheckedProgram program_;
};

}  // namespace

CheckedProgram MakeAcceleratorProgram(uint64_t seed, int rounds) {
  CallWriter writer(seed);
  for (int round = 0; round < rounds; ++round) {
    writer.Keccak();
    writer.MultiplyAdd(guest::kMultiplyAdd256, 4);
    writer.MultiplyAdd(guest::kMultiplyAdd384, 6);
    for (const bool doubles : {false, true}) {
      writer.Curve(guest::kCurveAdd256, 4, doubles);
      writer.Curve(guest::kCurveAdd384, 6, doubles);
    }
  }
  return writer.program();
}

std::string MakeRandomProgram(uint64_t seed, int rounds) {
  // $0 is the mnemonic; $1 to $3 are rd, rs1 and rs2; $4 is an immediate; $5 is below 64.
  const std::pair<const char*, const char*> forms[] = {
      {kOnRegisters, "$0 $1, $2, $3"},
      {"addi slti sltiu xori ori andi addiw", "$0 $1, $2, $4"},
      {"slli srli srai", "$0 $1, $2, $5"},
      {"slliw srliw sraiw", "$0 $1, $2, $5 % 32"},
      {"lui auipc", "$0 $1, ($4 << 8 | $5) & 0xFFFFF"},
      {"lb lh lw ld lbu lhu lwu", "lla x30, scratch + $5 % 40 - ($4); $0 $1, $4(x30)"},
      {"lw ld lwu", "lla x30, scratch + $5 % 5 * 8 - ($4); $0 $1, $4(x30)"},
      {"sb sh sw sd", "lla x30, scratch + $5 % 40 - ($4); $0 $3, $4(x30)"},
      {"sw sd", "lla x30, scratch + $5 % 5 * 8 - ($4); $0 $3, $4(x30)"},
      {kBranches, "$0 $2, $3, 1f; addi $1, $1, 1; 1:"},
      {kBranches, "j 2f; 1: addi $1, $1, 1; j 3f; 2: $0 $2, $3, 1b; 3:"},
      {"jal", "$0 $1, 1f; unimp; 1:"},
      {"jalr", "lla x30, 1f + $5 % 2 - ($4); $0 $1, $4(x30); unimp; 1:"},
      {"jalr", "lla x30, 1f; $0 x30, 0(x30); unimp; 1: mv $1, x30"},
      {"fence", "$0"}};
  std::vector<std::pair<std::string, const char*>> instructions;
  for (int round = 0; round < rounds; ++round) {
    for (const auto& [mnemonics, form] : forms) {
      for (const std::string& mnemonic : Words(mnemonics))
        instructions.emplace_back(mnemonic, form);
    }
  }
  std::mt19937_64 random(seed);
  std::ranges::shuffle(instructions, random);

  constexpr int kFreeRegisters = 30;
  const auto any_register = [&] { return absl::StrCat("x", random() % kFreeRegisters); };
  std::string text = kPrologue;
  const auto set = [&](const std::string& name) {
    const uint64_t value = random() % 3 == 0 ? random() : kEdges[random() % kEdges.size()];
    absl::StrAppend(&text, "li ", name, ", ", static_cast<int64_t>(value), "\n");
  };
  absl::StrAppend(&text, "li a0, 0; lla a1, scratch + ", random() % 8, "; li a2, ", random() % 40,
                  "; li a7, 63; ecall\n", absl::Substitute(kKeep, "a0"));
  for (int i = 1; i < kFreeRegisters; ++i) set(absl::StrCat("x", i));
  for (const auto& [mnemonic, form] : instructions) {
    const std::array names = {any_register(), any_register(), any_register()};
    if (random() % 4 != 0) set(names[1]);
    if (random() % 4 != 0) set(names[2]);
    const int immediate = random() % 2 == 0 ? static_cast<int>(random() % 4096) - 2048
                                            : kEdgeImmediates[random() % kEdgeImmediates.size()];
    const uint64_t small = random() % 2 == 0 ? random() : kEdges[random() % 8];
    absl::StrAppend(
        &text,
        absl::Substitute(form, mnemonic, names[0], names[1], names[2], immediate, small % 64), "\n",
        absl::Substitute(kKeep, names[0]));
  }
  return text + kPublish;
}

std::string MakeEdgeProgram() {
  std::string text = absl::StrCat(".section .rodata; .balign 8; edges: .dword ",
                                  absl::StrJoin(kEdges, ", "), "; end:\n.text", kPrologue, R"(
      lla s0, edges; lla s2, end
      outer: lla s1, edges
      inner: ld a0, 0(s0); ld a1, 0(s1)
  )");
  for (const std::string& mnemonic : Words(kOnRegisters)) {
    absl::StrAppend(&text, mnemonic, " a2, a0, a1\n", absl::Substitute(kKeep, "a2"));
  }
  for (const std::string& mnemonic : Words(kBranches)) {
    absl::StrAppend(&text, "li a2, 1; ", mnemonic, " a0, a1, 1f; li a2, 0; 1:\n",
                    absl::Substitute(kKeep, "a2"));
  }
  return absl::StrCat(text, "addi s1, s1, 8; bne s1, s2, inner\n",
                      "addi s0, s0, 8; bne s0, s2, outer\n", kPublish);
}

std::string MakeEveryTableProgram() {
  return absl::StrCat(MakeRandomProgram(7, 6), MakeAcceleratorProgram(7, 3).text,
                      "li t0, 9000; 1: addi t0, t0, -1; bnez t0, 1b");
}

}  // namespace spillway::machine
