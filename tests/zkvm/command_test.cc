// The `elf` workload, through the command itself.
#include "tests/harness/command.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "tests/zkvm/guests.h"

namespace spillway::machine {
namespace {

using testing::HasSubstr;

// Several shards, at little security.
constexpr char kGuest[] = " elf '" SPILLWAY_GUESTS "/word_count.elf' ";
constexpr char kProve[] = " --input in --epoch-log 9 --security-bits 20 ";
constexpr char kVerify[] = " --proof p --security-bits 20 ";

class Elf : public harness::Command {
 protected:
  Elf() { directory_.Write("in", "to be or not to be, that is to ask"); }

  void WriteGuest(const std::string& text) {
    const ByteString elf = Assemble(text);
    directory_.Write("guest.elf", {elf.begin(), elf.end()});
  }
};

TEST_F(Elf, RunsProvesAndVerifies) {
  ASSERT_EQ(Run("run", kGuest, "--input in --output ran"), 0) << err_;
  const std::string cycles = out_;
  EXPECT_EQ(directory_.Read("ran"), "to 3\n");
  ASSERT_EQ(Run("run", kGuest, "--input in --profile"), 0) << err_;
  EXPECT_THAT(out_, testing::AllOf(HasSubstr(" main\n"), HasSubstr(" lbu\n")));

  ASSERT_EQ(Run("prove", kGuest, kProve, "--output out --proof p --report report.json"), 0) << err_;
  EXPECT_EQ(out_, cycles);
  EXPECT_EQ(directory_.Read("out"), "to 3\n");
  EXPECT_EQ(ReadReport().at("cycles"), std::stoi(cycles));
  EXPECT_GT(ReadReport().at("steps").back().at("shard"), 0);

  EXPECT_EQ(Run("verify", kGuest, kVerify, "--expect-output out"), 0) << err_;
  directory_.Write("other", "to 4\n");
  EXPECT_EQ(Run("verify", kGuest, kVerify, "--expect-output other"), 1);
  EXPECT_EQ(Run("verify", kGuest, kVerify), 1);
  EXPECT_THAT(err_, HasSubstr("--expect-output"));
  EXPECT_EQ(Run("verify elf '" SPILLWAY_GUESTS "/ledger.elf' --expect-output out", kVerify), 1);

  ASSERT_EQ(Run("prove", kGuest, kProve, "--proof q --strategy simulated --fault lost@r2.tree#2"),
            0)
      << err_;
  EXPECT_THAT(err_, HasSubstr("r2.tree: "));
  EXPECT_TRUE(directory_.Read("p") == directory_.Read("q"));
}

TEST_F(Elf, VerifiesWithAKeyOfAKnownDigest) {
  WriteGuest(kExit);
  ASSERT_EQ(Run("prove elf guest.elf", kVerify), 0) << err_;
  ASSERT_EQ(Run("key elf guest.elf --out key --security-bits 20"), 0) << err_;
  const std::string digest(absl::StripSuffix(out_, "\n"));
  const std::string verify = absl::StrCat("verify elf guest.elf", kVerify, "--key key");
  EXPECT_EQ(Run(verify, " --key-digest ", digest), 0) << err_;
  EXPECT_EQ(Run(verify), 2);
  EXPECT_EQ(Run(verify, " --key-digest 0x12"), 2);

  ASSERT_EQ(Run("key", kGuest, "--out key --security-bits 20"), 0) << err_;
  const std::string other(absl::StripSuffix(out_, "\n"));
  EXPECT_EQ(Run(verify, " --key-digest ", digest), 1);
  EXPECT_THAT(err_, HasSubstr("has the digest " + other));
  EXPECT_EQ(Run(verify, " --key-digest ", other), 1);
}

TEST_F(Elf, AFailureLeavesNoFile) {
  WriteGuest("1: j 1b");
  EXPECT_EQ(Run("prove elf guest.elf --max-cycles 99 --proof p --output out"), 1);
  EXPECT_THAT(err_, HasSubstr("in _start, after 99 cycles"));
  EXPECT_EQ(Run("prove elf in --proof p --output out"), 2);
  EXPECT_THAT(err_, HasSubstr("in: not an ELF file"));
  EXPECT_EQ(Run("run", kGuest, "--input missing --output out"), 2);
  EXPECT_EQ(Run("prove", kGuest, "--input in --proof p --output p"), 2);
  EXPECT_FALSE(directory_.Has("p") || directory_.Has("out"));
}

TEST_F(Elf, TheInstalledSdkBuildsGuests) {
  const std::string sdk = directory_.path() / "share/spillway/sdk";
  directory_.Write("CMakeLists.txt",
                   "cmake_minimum_required(VERSION 4.4)\nproject(guests CXX)\n"
                   "add_subdirectory(share/spillway/sdk/example example)\n"
                   "add_executable(library \"" SPILLWAY_GUEST_SOURCES "/library.cc\")\n");
  launcher_ = absl::StrCat("cmake --install '" SPILLWAY_GUESTS
                           "/../zkvm/sdk' --prefix . >log && cmake -G Ninja -B build --toolchain '",
                           sdk, "/toolchain.cmake' >log && cmake --build build >log && ");
  ASSERT_EQ(Run("run elf build/example/word_count --input in --output out"), 0) << err_;
  EXPECT_EQ(directory_.Read("out"), "to 3\n");
  launcher_.clear();
  ASSERT_EQ(Run("run elf build/library --input in --output out"), 0) << err_;
  EXPECT_EQ(directory_.Read("out"),
            "197 32 32 32 32 32 -9223372036854775808 18446744073709551615 0 shared gone ");
}

class Mpi : public Elf {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists(SPILLWAY_MPIRUN)) GTEST_SKIP() << "this build has no MPI";
  }

  // Over shared memory, on this machine alone.
  static std::string Launcher(int ranks) {
    return absl::StrCat("timeout 120 " SPILLWAY_MPIRUN " --allow-run-as-root --oversubscribe ",
                        "--bind-to none --mca btl self,vader --mca pml ob1 -n ", ranks, " ");
  }
};

TEST_F(Mpi, ProofMatchesASingleProcess) {
  ASSERT_EQ(Run("prove", kGuest, kProve, "--proof alone"), 0) << err_;
  const std::string cycles = out_;
  launcher_ = Launcher(3);
  ASSERT_EQ(Run("prove", kGuest, kProve, "--proof p --output out"), 0) << err_;
  EXPECT_EQ(out_, cycles);
  EXPECT_EQ(directory_.Read("out"), "to 3\n");
  EXPECT_TRUE(directory_.Read("p") == directory_.Read("alone"));
}

TEST_F(Mpi, ARankThatFailsEndsTheJob) {
  const std::string prove = absl::StrCat("prove", kGuest, kProve, "--proof p");
  const std::string second = " : -n 1 '" SPILLWAY_COMMAND "' ";
  launcher_ = Launcher(1);
  EXPECT_EQ(Run(prove, second, "prove elf missing --proof p"), 2);
  EXPECT_THAT(err_, HasSubstr("missing"));
  EXPECT_EQ(Run(prove, second, prove, " --strategy simulated --lowest-rung resident",
                " --fault oom@r4.deep:sticky"),
            3);
  EXPECT_THAT(err_, HasSubstr("rank 1: "));
  EXPECT_FALSE(directory_.Has("p"));
}

}  // namespace
}  // namespace spillway::machine
