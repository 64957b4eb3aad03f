// `verify --key`, and how `verify` reads large files.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdint>
#include <filesystem>
#include <string>
#include <system_error>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "harness/files.h"
#include "tests/harness/sample_command.h"

namespace spillway::harness {
namespace {

using testing::HasSubstr;

class VerifyCommand : public SampleCommand {
 protected:
  // Writes a key and a proof of `workload`, and returns the options that verify them.
  std::string ProveWithKey(const std::string& workload) {
    EXPECT_EQ(Run("prove ", workload, " --proof p --security-bits 20"), 0) << err_;
    EXPECT_EQ(Run("key ", workload, " --out key --security-bits 20"), 0) << err_;
    return absl::StrCat(" --proof p --security-bits 20 --key key --key-digest ",
                        absl::StripAsciiWhitespace(out_));
  }

  void ExpectKeyMismatch(const std::string& workload, const std::string& options) {
    EXPECT_EQ(Run("verify ", workload, options), 1) << workload;
    EXPECT_THAT(err_, HasSubstr("key mismatch: key is not the key of")) << workload;
    EXPECT_EQ(out_, "");
  }

  // Extends a file to 8 TiB without allocating blocks, if the file system can.
  bool MakeSparse(const std::string& name) {
    std::error_code error;
    std::filesystem::resize_file(directory_.path() / name, uint64_t{8} << 40, error);
    return !error;
  }
};

TEST_F(VerifyCommand, ChecksTheKeyAgainstTheElfFileIfOneIsGiven) {
  const std::string options = ProveWithKey("elf guest.elf --input input");
  const std::string output = " --expect-output input";
  EXPECT_EQ(Run("verify elf guest.elf", output, options), 0) << err_;
  EXPECT_EQ(Run("verify elf", output, options), 0) << err_;
  EXPECT_EQ(Run("verify elf", options), 1);
  ExpectKeyMismatch("elf '" SPILLWAY_GUESTS "/word_count.elf'" + output, options);
  EXPECT_EQ(Run("verify elf ''", output, options), 2);
  EXPECT_EQ(Run("verify elf --proof p"), 2);
  EXPECT_THAT(err_, HasSubstr("FILE or --key is required"));
}

TEST_F(VerifyCommand, ChecksTheKeyAgainstEachPartOfTheShapeThatIsGiven) {
  const std::string options = ProveWithKey("wide --log-rows 5 --width 3 --seed 7");
  for (const char* shape : {"", "--log-rows 5", "--width 3", "--log-rows 5 --width 3"}) {
    EXPECT_EQ(Run("verify wide --seed 7 ", shape, options), 0) << shape << err_;
    EXPECT_EQ(Run("verify wide --seed 8 ", shape, options), 1) << shape;
  }
  for (const std::string shape : {"--log-rows 20 --width 3", "--log-rows 4", "--width 4"}) {
    ExpectKeyMismatch("wide --seed 7 " + shape, options);
  }
  EXPECT_EQ(Run("verify wide --width 3 --proof p"), 2);
  EXPECT_THAT(err_, HasSubstr("--log-rows or --key is required"));
}

TEST_F(VerifyCommand, RejectsTheKeyOfAnotherWorkload) {
  // This guest outputs any block hash that it is given.
  directory_.Write("input", std::string(32, '\x11'));
  const std::string options = ProveWithKey("elf guest.elf --input input");
  ExpectKeyMismatch("block --block-hash " + std::string(64, '1'), options);
  ExpectKeyMismatch("keccak .", options);
  ExpectKeyMismatch("wide", options);
}

TEST_F(VerifyCommand, ChecksAHeaderBeforeReadingTheRemainder) {
  const std::string options = ProveWithKey("wide --log-rows 4 --width 2");
  const std::string verify = "verify wide --log-rows 4 --width 2";
  const std::string key = directory_.Read("key");
  for (const std::string& header : {std::string("other"), key.substr(0, 8), key.substr(0, 24)}) {
    directory_.Write("key", header);
    if (!MakeSparse("key")) GTEST_SKIP() << "the file system has no sparse files of this size";
    EXPECT_EQ(Run(verify, options), 2);
    EXPECT_THAT(err_, HasSubstr("key: unreadable key"));
  }
  for (const char* path : {"key", "/dev/zero"}) {
    EXPECT_EQ(Run(verify, " --proof ", path), 1);
    EXPECT_THAT(err_, HasSubstr("not a spillway proof"));
  }
}

TEST_F(VerifyCommand, LimitsAProofByAvailableMemoryAlone) {
  ASSERT_EQ(Run(kProveWide, "--proof p"), 0) << err_;
  const std::string verify = " verify wide --log-rows 4 --width 2 --security-bits 20 --proof ";
  EXPECT_EQ(RunScript("cat p | \"$spillway\"", verify, "/dev/stdin"), 0) << err_;
  if (!MakeSparse("p")) GTEST_SKIP() << "the file system has no sparse files of this size";
  EXPECT_EQ(Run(verify, "p"), 3);
  EXPECT_THAT(err_, HasSubstr("reading p needs 8192.0 GiB of host memory"));
}

TEST(ReadFile, AllocatesTheFileSizeAndEnforcesTheLimit) {
  constexpr size_t kSize = 3 << 20;
  const test::TemporaryDirectory directory;
  directory.Write("file", std::string(kSize, 'x'));
  const std::vector<uint8_t> bytes = ReadFile(directory.path() / "file", 3).value();
  EXPECT_TRUE(bytes == std::vector<uint8_t>(kSize, 'x'));
  EXPECT_EQ(bytes.capacity(), kSize);
  for (const std::filesystem::path& path : {directory.path() / "file", {"/dev/zero"}}) {
    EXPECT_THAT(ReadFile(path, 2).status().ToString(), HasSubstr("larger than the limit of 2 MiB"));
  }
}

}  // namespace
}  // namespace spillway::harness
