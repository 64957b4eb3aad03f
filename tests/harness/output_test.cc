// How the command writes its output files and standard output.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <csignal>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "tests/harness/sample_command.h"

namespace spillway::harness {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;

constexpr char kRunGuest[] = " run elf guest.elf --input input ";

class Output : public SampleCommand {
 protected:
  std::vector<std::string> ListTemporaryFiles() const {
    std::vector<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(directory_.path())) {
      const std::string name = entry.path().filename();
      if (name.starts_with('.')) names.push_back(name);
    }
    return names;
  }

  std::string MakeExpectedProof() {
    EXPECT_EQ(Run(kProveWide, "--proof expected"), 0) << err_;
    return directory_.Read("expected");
  }

  // Runs `script` in a mount namespace of its own.
  int RunWithMounts(const std::string& script) {
    directory_.Write("script", script);
    return RunScript("unshare --map-root-user --mount sh -e script");
  }
  bool CanMount() { return RunWithMounts("mount --bind input input") == 0; }
};

TEST_F(Output, RefusesEverySpellingOfAnInput) {
  ASSERT_EQ(RunScript("ln -s input symlink; ln input hard_link; mkdir -p a/b; ln -s a/b deep"), 0);
  for (const char* path : {"input", "./input", "\"$PWD/input\"", "symlink", "hard_link",
                           "deep/../../input", "/dev/fd/3 3>>input", "/dev/stdout >>input"}) {
    EXPECT_EQ(Run(kRunGuest, "--output ", path), 2) << path;
    EXPECT_THAT(err_, HasSubstr("is the same file as the input input")) << path;
  }
  EXPECT_EQ(Run("run elf guest.elf --input /dev/stdin --output input <input"), 2);
  EXPECT_EQ(directory_.Read("input"), "text");
}

TEST_F(Output, ProtectsTheInputsOfEverySubcommand) {
  directory_.Write("block.rlp", "block");
  directory_.Write("p", "proof");
  for (const auto& [arguments, input] : std::vector<std::pair<std::string, std::string>>{
           {"run elf guest.elf --output ", "guest.elf"},
           {"key elf guest.elf --out ", "guest.elf"},
           {"key keccak . --out ", "witness.json"},
           {"key block . --out ", "block.rlp"},
           {"prove keccak . --proof ", "witness.json"},
           {"prove block . --proof q --trace ", "block.rlp"},
           {"prove block . --proof q --report ", "witness.json"},
           {"drill keccak . >>", "witness.json"},
           {"verify keccak . --proof p >>", "p"}}) {
    const std::string contents = directory_.Read(input);
    EXPECT_EQ(Run(arguments, input), 2) << arguments;
    EXPECT_THAT(err_, HasSubstr("is the same file as the input")) << arguments;
    EXPECT_TRUE(directory_.Read(input) == contents) << arguments;
  }
}

TEST_F(Output, RefusesTwoOutputsInOneFile) {
  ASSERT_EQ(RunScript("ln -s new dangling; ln -s dangling chain; ln -s . here; ln input link"), 0);
  for (const char* options :
       {"--proof new --report \"$PWD/new\"", "--proof new --trace here/new",
        "--proof dangling --report new", "--proof chain --report dangling",
        "--proof input --report link", "--proof /dev/stdout --report /dev/fd/1",
        "--proof stdout --report /dev/fd/1", "--proof /dev/stderr"}) {
    EXPECT_EQ(Run(kProveWide, options), 2) << options;
    EXPECT_THAT(err_, HasSubstr("is the same file as")) << options;
    EXPECT_FALSE(directory_.Has("new"));
  }
  EXPECT_EQ(Run(kProveWide, "--proof /dev/null --report /dev/null"), 0) << err_;
}

TEST_F(Output, CreatesTheTargetOfADanglingLink) {
  ASSERT_EQ(RunScript("mkdir directory; ln -s ../target directory/link"), 0);
  ASSERT_EQ(Run(kProveWide, "--proof directory/link"), 0) << err_;
  EXPECT_TRUE(std::filesystem::is_symlink(directory_.path() / "directory/link"));
  EXPECT_TRUE(directory_.Read("target") == MakeExpectedProof());
}

TEST_F(Output, AppendsToARedirectedLog) {
  for (const char* path : {"/dev/stdout >>log", "/dev/fd/1 >>log", "/proc/self/fd/1 >>log",
                           "/dev/fd/7 7>>log", "log >>log", "/dev/stderr 2>>log"}) {
    directory_.Write("log", "earlier line\n");
    ASSERT_EQ(Run(kProveWide, "--proof p --report ", path), 0) << path << err_;
    EXPECT_THAT(directory_.Read("log"), StartsWith("earlier line\n")) << path;
    EXPECT_THAT(directory_.Read("log"), HasSubstr("\"prove_seconds\"")) << path;
  }
}

TEST_F(Output, KeepsTheResultOutOfAFileOnStandardOutput) {
  for (const char* command : {"prove keccak . --security-bits 20 --proof ", "key keccak . --out ",
                              "run elf guest.elf --input input --profile --output "}) {
    ASSERT_EQ(Run(command, "expected"), 0) << err_;
    const std::string result = out_;
    for (const char* path : {"/dev/stdout | cat", "/dev/fd/1", "stdout"}) {
      ASSERT_EQ(Run(command, path), 0) << command << path << err_;
      EXPECT_TRUE(out_ == directory_.Read("expected")) << command << path;
      EXPECT_THAT(err_, HasSubstr(result));
    }
  }
}

TEST_F(Output, WritesToFifosInOrder) {
  ASSERT_EQ(RunScript("mkfifo a b; timeout 60 \"$spillway\"", kProveWide,
                      "--proof a --report b & timeout 60 sh -c 'cat a >p; cat b >report.json'"),
            0);
  EXPECT_EQ(ReadReport().at("proof_bytes"), directory_.Read("p").size());
}

TEST_F(Output, PreservesTheMode) {
  for (const std::string mode : {"600", "664", "750"}) {
    ASSERT_EQ(RunScript("touch p; chmod ", mode, " p; umask 022; \"$spillway\"", kProveWide,
                        "--proof p && stat -c %a p"),
              0);
    EXPECT_EQ(out_, mode + "\n");
  }
  ASSERT_EQ(RunScript("umask 027; \"$spillway\"", kProveWide, "--proof new && stat -c %a new"), 0);
  EXPECT_EQ(out_, "640\n");
}

TEST_F(Output, PreservesTheOwnerAndGroupWithOrWithoutPrivileges) {
  const std::string drop_privileges = "setpriv --bounding-set=-all --inh-caps=-all ";
  if (RunScript("chown 12:34 input && ", drop_privileges, "true") != 0) {
    GTEST_SKIP() << "changing a file's owner needs root: " << err_;
  }
  const std::string expected_proof = MakeExpectedProof();
  for (const std::string& prefix : {std::string(), drop_privileges}) {
    directory_.Write("p", expected_proof + "longer than the new contents");
    ASSERT_EQ(RunScript("chown 12:34 p; chmod 666 p; ", prefix, "\"$spillway\"", kProveWide,
                        "--proof p && stat -c '%u:%g %a' p"),
              0)
        << err_;
    EXPECT_EQ(out_, "12:34 666\n");
    EXPECT_TRUE(directory_.Read("p") == expected_proof);
  }
}

TEST_F(Output, FailsIfStandardOutputFails) {
  for (const char* arguments : {"devices", "--help", "--version", "key keccak . --out key",
                                "run elf guest.elf", "drill wide --log-rows 2 --width 1"}) {
    for (const char* redirection : {" >/dev/full", " >&-"}) {
      EXPECT_EQ(Run(arguments, redirection), 2) << arguments << redirection;
      EXPECT_THAT(err_, HasSubstr("standard output: cannot write"));
    }
  }
  EXPECT_EQ(Run("prove keccak . --proof p --security-bits 20 >/dev/full"), 2);
  EXPECT_EQ(Run("verify keccak . --proof p --security-bits 20 >/dev/full"), 2);
  EXPECT_EQ(Run("verify keccak . --proof p --security-bits 20"), 0) << err_;
}

TEST_F(Output, SurvivesAClosedPipe) {
  std::signal(SIGPIPE, SIG_DFL);  // the command inherits this
  launcher_ = "rm -f fifo; mkfifo fifo; exec 3<>fifo 4>fifo 3<&-; ";
  EXPECT_EQ(Run(kProveWide, "--proof p 2>&4"), 0);
  EXPECT_TRUE(directory_.Read("p") == MakeExpectedProof());
  EXPECT_EQ(Run(kRunGuest, ">&4"), 2);
  EXPECT_THAT(err_, HasSubstr("standard output: cannot write: Broken pipe"));
}

TEST_F(Output, KeepsTheOldFileAtTheFileSizeLimit) {
  directory_.Write("p", "old");
  launcher_ = "ulimit -f 1; ";
  EXPECT_EQ(Run(kProveWide, "--proof p 2>/dev/null"), 2);
  EXPECT_EQ(directory_.Read("p"), "old");
  EXPECT_THAT(ListTemporaryFiles(), IsEmpty());
}

TEST_F(Output, LeavesNoTemporaryFileAfterASignal) {
  if (RunScript("strace -o /dev/null true") != 0) GTEST_SKIP() << "needs strace: " << err_;
  const std::string expected_proof = MakeExpectedProof();
  for (const char* injection : {"fsync:signal=KILL", "fsync:signal=HUP", "linkat:signal=TERM"}) {
    directory_.Write("p", "old");
    EXPECT_GT(RunScript("strace -o /dev/null -e inject=", injection, " \"$spillway\"", kProveWide,
                        "--proof p; exit $?"),
              128)
        << injection;
    EXPECT_TRUE(directory_.Read("p") == "old" || directory_.Read("p") == expected_proof);
    EXPECT_THAT(ListTemporaryFiles(), IsEmpty()) << injection;
  }
}

TEST_F(Output, WritesABindMountedFile) {
  if (!CanMount()) GTEST_SKIP() << "needs a mount namespace: " << err_;
  const std::string expected_proof = MakeExpectedProof();
  for (const char* mode : {"rw", "ro"}) {
    directory_.Write("source", expected_proof + "longer than the new contents");
    EXPECT_EQ(RunWithMounts(absl::StrCat(
                  "mkdir -p d; mount -t tmpfs none d; touch d/p; mount --bind source d/p; ",
                  "mount -o remount,bind,", mode, " d; \"$spillway\"", kProveWide, "--proof d/p")),
              0)
        << err_;
    EXPECT_TRUE(directory_.Read("source") == expected_proof) << mode;
  }
}

TEST_F(Output, DetectsAFullFileSystemBeforeProving) {
  if (!CanMount()) GTEST_SKIP() << "needs a mount namespace: " << err_;
  EXPECT_EQ(RunWithMounts(absl::StrCat("mkdir d; mount -t tmpfs -o size=1 none d; echo >d/filler; ",
                                       "\"$spillway\"", kProveWide, "--proof d/p")),
            2);
  EXPECT_EQ(err_, "spillway: d/p: cannot write: No space left on device\n");
}

TEST_F(Output, DetectsAnUnwritablePathBeforeProving) {
  ASSERT_EQ(RunScript("ln -s missing/p dangling; ln -s loop loop"), 0);
  for (const std::string& path :
       std::vector<std::string>{"dangling", "loop", "input/p", "new/", "/dev/stdin <input",
                                "/dev/fd/9 9>&-", "''", std::string(300, 'x')}) {
    EXPECT_EQ(Run(kProveWide, "--proof ", path), 2) << path;
    EXPECT_THAT(err_, Not(HasSubstr("r1.main"))) << path;
  }
  EXPECT_EQ(directory_.Read("input"), "text");
}

TEST_F(Output, WritesTheOtherFilesIfTheReportFails) {
  EXPECT_EQ(Run(kProveWide, "--proof p --report /dev/full --trace timeline"), 2);
  EXPECT_THAT(err_, HasSubstr("/dev/full: cannot write"));
  EXPECT_THAT(directory_.Read("timeline"), HasSubstr("traceEvents"));
  EXPECT_TRUE(directory_.Read("p") == MakeExpectedProof());
}

}  // namespace
}  // namespace spillway::harness
