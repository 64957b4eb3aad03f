// Untrusted text stays text on a terminal and in JSON.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <string>
#include <utility>
#include <vector>

#include "harness/command/escape.h"
#include "harness/command/timeline.h"
#include "harness/measurement.h"
#include "tests/harness/sample_command.h"

namespace spillway::harness {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST(EscapeForTerminal, EscapesControlsAndInvalidUtf8) {
  for (const auto& [text, expected] : std::vector<std::pair<std::string, std::string>>{
           {"plain \\ é 漢 😀", "plain \\ é 漢 😀"},
           {std::string("\0\t\n\r\x1b\x7f", 6), R"(\x00\x09\x0a\x0d\x1b\x7f)"},
           {"\xc2\x9b", R"(\u009b)"},
           {"\x9b", R"(\x9b)"},
           {"\xe2\x80\xae\xe2\x80\xac", R"(\u202e\u202c)"},
           {"\xe2\x81\xa6\xe2\x81\xa9\xd8\x9c\xe2\x80\xa8", R"(\u2066\u2069\u061c\u2028)"},
           {"\xc0\x9b", R"(\xc0\x9b)"},                  // overlong
           {"\xed\xa0\x80", R"(\xed\xa0\x80)"},          // a surrogate
           {"\xf4\x90\x80\x80", R"(\xf4\x90\x80\x80)"},  // above U+10FFFF
           {"\xe2\x1b[\xe2\x80", R"(\xe2\x1b[\xe2\x80)"}}) {
    EXPECT_EQ(EscapeForTerminal(text), expected);
  }
  EXPECT_EQ(EscapeForTerminal("\t\n\r", "\n\t"), "\t\n\\x0d");
}

TEST(Reports, AreValidPrintableJsonForAnyText) {
  const std::string text = "\"\\\x1b\x7f\xc2\x9b\xff";
  Measurement measurement;
  measurement.report.device = text;
  measurement.report.recoveries = {{Site::kMain, text, Action::kHost}};
  for (const std::string& json : {FormatReport(measurement), FormatTimeline(measurement)}) {
    EXPECT_TRUE(nlohmann::json::accept(json)) << json;
    EXPECT_EQ(json, EscapeForTerminal(json, "\n"));
  }
}

using Console = SampleCommand;

TEST_F(Console, PrefixesAndEscapesAGuestLog) {
  directory_.Write("input", "a\tb é\n\x1b[2J\rp: valid\n\nunfinished\xe2");
  ASSERT_EQ(Run("run elf guest.elf --input input"), 0) << err_;
  EXPECT_THAT(err_, testing::StartsWith("guest: a\tb é\nguest: \\x1b[2J\\x0dp: valid\nguest: \n"
                                        "guest: unfinished\\xe2\nran "));
}

TEST_F(Console, EscapesArgumentsAndPaths) {
  directory_.Write("name", "x\x1b[2J\nforged");
  for (const char* arguments :
       {"", "run elf ", "run elf guest.elf --output missing/", "run elf guest.elf --max-cycles ",
        "prove keccak . --proof p --fault ", "prove keccak . --proof p --strategy ",
        "verify keccak . --proof "}) {
    EXPECT_EQ(Run(arguments, "\"$(cat name)\""), 2) << arguments;
    EXPECT_THAT(err_, HasSubstr("x\\x1b[2J\\x0aforged")) << arguments;
    EXPECT_EQ(err_.find('\n'), err_.size() - 1) << arguments;
  }
  ASSERT_EQ(Run(kProveWide, "--proof \"$(cat name)\""), 0) << err_;
  ASSERT_EQ(Run("verify wide --log-rows 4 --width 2 --security-bits 20 --proof \"$(cat name)\""),
            0);
  EXPECT_THAT(err_, testing::StartsWith("x\\x1b[2J\\x0aforged: valid"));
}

TEST_F(Console, EscapesAGuestOutputOnATerminal) {
  if (RunScript("script -qec true /dev/null </dev/null") != 0) GTEST_SKIP() << "needs script(1)";
  directory_.Write("input", "\x1b[2J");
  ASSERT_EQ(RunScript("script -qec '\"$spillway\" run elf guest.elf --input input --output "
                      "/dev/stdout 2>/dev/null' /dev/null </dev/null"),
            0);
  EXPECT_THAT(out_, testing::StartsWith("\\x1b[2J"));
}

TEST_F(Console, HelpSaysThatAProofRevealsTheInput) {
  for (const char* subcommand : {"", "prove", "prove elf", "run elf"}) {
    ASSERT_EQ(Run(subcommand, " --help"), 0);
    EXPECT_THAT(out_, HasSubstr("a proof reveals the guest's input")) << subcommand;
    EXPECT_THAT(out_, Not(HasSubstr("private")));
  }
}

}  // namespace
}  // namespace spillway::harness
