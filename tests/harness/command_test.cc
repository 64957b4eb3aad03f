// The command's subcommands and options, run through a shell.
#include "tests/harness/command.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>
#include <string>

#include "absl/strings/str_cat.h"
#include "harness/workloads/keccak_workload.h"
#include "spillway/prover.h"
#include "spillway/report.h"

namespace spillway::harness {
namespace {

using Json = nlohmann::json;
using testing::HasSubstr;

constexpr char kWide[] = " wide --log-rows 10 --width 5 ";
constexpr char kSampleBlock[] = " keccak '" SPILLWAY_SAMPLE_BLOCK "' ";
constexpr char kLowSecurity[] = " --security-bits 20 ";

TEST_F(Command, ProvesAndVerifiesTheSampleBlock) {
  const std::string digest = "0x6c52367714586075867c5103f129018f7630fc9abf3a265865acb68e99c4e53f\n";
  ASSERT_EQ(Run("prove", kSampleBlock, "--proof p --report report.json --strategy host"), 0)
      << err_;
  EXPECT_EQ(out_, digest);
  EXPECT_THAT(err_, HasSubstr("r4.fri (host)"));

  const Json report = ReadReport();
  EXPECT_EQ(report.at("permutations"), 332);
  EXPECT_DOUBLE_EQ(report.at("permutations_per_second"),
                   332 / report.at("prove_seconds").get<double>());
  EXPECT_EQ(report.at("proof_bytes"), directory_.Read("p").size());
  EXPECT_GE(report.at("security_bits"), 128);
  EXPECT_EQ(report.at("peak_device_bytes"), 0);
  EXPECT_EQ(report.at("cycles"), nullptr);
  EXPECT_EQ(report.at("device"), nullptr);
  EXPECT_EQ(report.at("recoveries"), Json::array());
  for (const char* field :
       {"setup_seconds", "self_check_seconds", "committed_cells", "peak_host_bytes"}) {
    EXPECT_TRUE(report.at(field).is_number()) << field;
  }
  ASSERT_EQ(report.at("steps").size(), kSites.size());
  for (size_t i = 0; i < kSites.size(); ++i) {
    const Json& step = report.at("steps").at(i);
    EXPECT_EQ(step.at("site"), std::string(Name(kSites[i])));
    EXPECT_EQ(step.at("strategy"), "host");
    EXPECT_TRUE(step.at("seconds").is_number());
  }

  EXPECT_EQ(Run("verify", kSampleBlock, "--proof p"), 0) << err_;
  EXPECT_EQ(out_, digest);
}

TEST_F(Command, RejectsTheProofOfAnotherWitness) {
  directory_.Write("witness.json", R"({"state":["0xabcd"],"codes":["0x"],"headers":["0x00ff"]})");
  ASSERT_EQ(Run("prove keccak . --proof p", kLowSecurity), 0) << err_;
  EXPECT_EQ(out_, "0x0f9f69c680a33f14dbc9e5f7562b526474678a8cdd2735b0bfc6555679b7b901\n");
  directory_.Write("witness.json", R"({"state":["0xabce"],"codes":["0x"],"headers":["0x00ff"]})");
  EXPECT_EQ(Run("verify keccak . --proof p", kLowSecurity), 1);
  EXPECT_EQ(out_, "");
}

TEST_F(Command, ProvesAnEmptyWitness) {
  directory_.Write("witness.json", R"({"state":[],"codes":[],"headers":[]})");
  ASSERT_EQ(Run("prove keccak . --proof p"), 0) << err_;
  EXPECT_EQ(Run("verify keccak . --proof p"), 0) << err_;
  EXPECT_EQ(out_, "0xc5d2460186f7233c927e7db2dcc703c0e500b653ca82273b7bfad8045d85a470\n");
}

TEST_F(Command, ProvesWideAtAnyShape) {
  for (const char* shape : {"--log-rows 0 --width 1", "--log-rows 1 --width 2",
                            "--log-rows 15 --width 3 --seed 7", "--log-rows 5 --width 4099"}) {
    ASSERT_EQ(Run("prove wide ", shape, " --proof p", kLowSecurity), 0) << shape << err_;
    EXPECT_EQ(out_, "");
    EXPECT_EQ(Run("verify wide ", shape, " --proof p", kLowSecurity), 0) << shape << err_;
  }
}

TEST_F(Command, TakesTheParametersFromTheProof) {
  ASSERT_EQ(Run("prove", kWide, "--proof p --hash keccak --blowup 4 --security-bits 60"), 0)
      << err_;
  const std::string bytes = directory_.Read("p");
  EXPECT_EQ(ReadParameters(Proof(bytes.begin(), bytes.end())).value(),
            (Parameters{.hash = Hash::kKeccak256, .blowup = 4, .security_bits = 60}));
  EXPECT_EQ(Run("verify", kWide, "--proof p --security-bits 60"), 0) << err_;
  EXPECT_EQ(Run("verify", kWide, "--proof p"), 1) << "the default minimum is 128 bits";
}

TEST_F(Command, RejectsOtherStatementsAndDamagedProofs) {
  ASSERT_EQ(Run("prove", kWide, "--proof p", kLowSecurity), 0) << err_;
  for (const char* other :
       {" wide --log-rows 11 --width 5 ", " wide --log-rows 10 --width 6 ",
        " wide --log-rows 10 --width 5 --seed 1 ", static_cast<const char*>(kSampleBlock)}) {
    EXPECT_EQ(Run("verify", other, "--proof p", kLowSecurity), 1) << other << err_;
  }
  const std::string proof = directory_.Read("p");
  std::string flipped = proof;
  flipped[proof.size() / 2] ^= 1;
  for (const std::string& damaged : {flipped, proof.substr(0, proof.size() - 8), proof + '\n',
                                     std::string(), std::string("some other file")}) {
    directory_.Write("damaged", damaged);
    EXPECT_EQ(Run("verify", kWide, "--proof damaged", kLowSecurity), 1) << err_;
    EXPECT_THAT(err_, HasSubstr("damaged: proof rejected"));
  }
}

TEST_F(Command, WritesTheSameProofWithEveryStrategy) {
  ASSERT_EQ(Run("prove --strategy host", kWide, "--proof expected", kLowSecurity), 0) << err_;
  for (const char* options : {
           "--threads 1 --repeat 3",
           "--strategy simulated --vram-limit 0",
           "--strategy simulated --vram-limit 64KiB",
           "--strategy simulated --vram-limit 7.6GB --trace-memory device",
           "--strategy simulated --trace-memory device --fault oom@r1.main --fault oom@r4.fri",
           "--strategy simulated --fault 'oom@alloc#3:sticky'",
       }) {
    ASSERT_EQ(Run("prove", kWide, options, " --proof p", kLowSecurity), 0) << options << err_;
    EXPECT_TRUE(directory_.Read("p") == directory_.Read("expected")) << options;
  }
}

TEST_F(Command, PinsATraceOnlyWithAGpu) {
  const int exit_code = Run("prove", kWide, "--trace-memory pinned --proof p", kLowSecurity);
  if (ListDevices().ok()) {
    ASSERT_EQ(exit_code, 0) << err_;
    EXPECT_EQ(Run("verify", kWide, "--proof p", kLowSecurity), 0) << err_;
  } else {
    EXPECT_EQ(exit_code, 3);
    EXPECT_THAT(err_, HasSubstr("cannot pin the trace: "));
  }
}

TEST_F(Command, RecoversFromAStickyFaultAtEverySite) {
  directory_.Write("witness.json", R"({"state":["0xabcd"],"codes":["0x"],"headers":[]})");
  ASSERT_EQ(Run("prove keccak . --proof expected --strategy host", kLowSecurity), 0) << err_;
  for (const Site fault_site : kSites) {
    const std::string site(Name(fault_site));
    ASSERT_EQ(Run("prove keccak . --proof p --report report.json --strategy simulated --fault oom@",
                  site, ":sticky", kLowSecurity),
              0)
        << err_;
    EXPECT_TRUE(directory_.Read("p") == directory_.Read("expected")) << site;
    EXPECT_THAT(err_, HasSubstr(site + ": "));
    const Json report = ReadReport();
    EXPECT_EQ(report.at("device"), "simulated");
    const Json& recovery = report.at("recoveries").back();
    EXPECT_EQ(recovery.at("site"), site);
    EXPECT_EQ(recovery.at("action"), "host");
    EXPECT_NE(recovery.at("cause"), "");
  }
}

TEST_F(Command, ShowsARecoveryOnTheTimeline) {
  ASSERT_EQ(Run("prove", kWide, kLowSecurity,
                "--proof p --trace report.json --strategy simulated --watchdog 0.01 --fault "
                "stall@r4.deep"),
            0)
      << err_;
  EXPECT_THAT(err_, HasSubstr("flight record"));
  const Json timeline = ReadReport();
  std::map<std::string, Json> events;
  for (const Json& event : timeline.at("traceEvents")) events[event.at("name")] = event;
  EXPECT_NE(events["r4.deep"].at("tid"), events["r1.main"].at("tid"));
  EXPECT_GT(events["r4.deep: host"].at("ts"), events["r4.deep"].at("ts"));
  EXPECT_LT(events["r4.deep: host"].at("ts"), events["r4.fri"].at("ts"));
}

TEST_F(Command, DrillFailsIfAnyCellFails) {
  constexpr char kDrill[] = "drill --strategy simulated --watchdog 0.005";
  ASSERT_EQ(Run(kDrill, kWide, kLowSecurity), 0) << out_ << err_;
  EXPECT_THAT(out_, testing::ContainsRegex("r4.deep +retry .*x +host "));
  EXPECT_EQ(Run(kDrill, kWide, kLowSecurity, "--lowest-rung resident"), 1);
  EXPECT_THAT(out_, HasSubstr("DIED"));
  EXPECT_EQ(Run(kDrill, kWide, kLowSecurity, "--vram-limit 0 --midway"), 1);
  EXPECT_THAT(out_, HasSubstr("NOT FIRED"));
}

TEST_F(Command, NamesTheCauseOfBadUsageBeforeAnyWork) {
  const std::string prove = absl::StrCat("prove", kWide, "--proof p ");
  const std::map<std::string, std::string> causes = {
      {"", "prove, verify, run"},
      {"prove --proof p", "wide, keccak"},
      {"prove narrow --proof p", "narrow"},
      {absl::StrCat("prove", kWide), "--proof"},
      {"prove wide --log-rows 3 --width 0 --proof p",
       "--width: expected an integer from 1 to 65536"},
      {"prove wide --log-rows 64 --width 1 --proof p",
       "--log-rows: expected an integer from 0 to 28"},
      {"prove keccak missing --proof p", "missing/witness.json: cannot read"},
      {prove + "--strategy fast", "--strategy"},
      {prove + "--blowup 3", "--blowup"},
      {prove + "--security-bits 129", "--security-bits"},
      {prove + "--vram-limit lots", "lots is not a size"},
      {prove + "--vram-limit=-1GB", "-1GB is not a size"},
      {prove + "--fault oom@missing", "--fault"},
      {prove + "--repeat 0", "--repeat"},
      {prove + "--report missing/r", "missing/r: cannot write"},
      {prove + "--report ./p", "--report ./p is the same file as --proof p"},
      {absl::StrCat("prove", kWide, "--proof ."), ".: cannot write"},
      {absl::StrCat("verify", kWide, "--proof p"), "p: cannot read"},
  };
  for (const auto& [arguments, cause] : causes) {
    EXPECT_EQ(Run(arguments), 2) << arguments;
    EXPECT_THAT(err_, HasSubstr(cause));
    EXPECT_THAT(err_, Not(HasSubstr("r1.main (")));
    EXPECT_EQ(out_, "");
    EXPECT_FALSE(directory_.Has("p"));
  }
}

TEST_F(Command, ReadsALeadingZeroAsDecimal) {
  ASSERT_EQ(Run("key wide --log-rows 10 --width 16 --security-bits 100 --blowup 8 --out key"), 0);
  const std::string expected_digest = out_;
  EXPECT_EQ(Run("key wide --log-rows 010 --width 0x10 --security-bits 0100 --out key --blowup 8"),
            0);
  EXPECT_EQ(out_, expected_digest);

  // 8 and 9 are not octal digits.
  EXPECT_EQ(Run("prove wide --log-rows 08 --width 09 --seed 019 --security-bits 019 --threads 08 ",
                "--repeat 08 --epoch-log 09 --max-cycles 09 --gpus 08,09 --blowup 08 ",
                "--strategy simulated --proof p"),
            0)
      << err_;
  EXPECT_EQ(Run("verify wide --log-rows 8 --width 9 --seed 19 --security-bits 19 --proof p"), 0);
}

TEST_F(Command, RefusesAnIntegerThatWouldWrapOrSaturate) {
  const std::string key = "key wide --log-rows 1 --width 1 --out key --seed ";
  EXPECT_EQ(Run(key, "18446744073709551615"), 0) << err_;
  for (const char* seed : {"18446744073709551616", "-1", "''", "0x", "1e3", "1.5"}) {
    EXPECT_EQ(Run(key, seed), 2) << seed;
    EXPECT_THAT(err_, HasSubstr("--seed: expected an integer")) << seed;
  }
}

TEST_F(Command, RefusesAFaultWithNoDevice) {
  launcher_ = "CUDA_VISIBLE_DEVICES= ";
  for (const char* strategy : {"auto", "host"}) {
    EXPECT_EQ(Run("prove", kWide, "--proof p --fault oom@r1.main --strategy ", strategy), 2);
    EXPECT_THAT(err_, HasSubstr("use --strategy simulated"));
    EXPECT_FALSE(directory_.Has("p"));
  }
}

TEST_F(Command, WarnsOfAFaultThatDidNotFire) {
  const std::string prove =
      absl::StrCat("prove", kWide, kLowSecurity, "--proof p --strategy simulated --fault ");
  for (const char* options :
       {"'oom@r4.deep#9'", "oom@r1.main:sticky --fault 'error@r4.fri#2'",
        "oom@r4.deep:midway --vram-limit 0", "oom@r1.main --fault 'lost@alloc#999999'"}) {
    EXPECT_EQ(Run(prove, options), 0) << err_;
    EXPECT_THAT(err_, HasSubstr("did not fire")) << options;
  }
  for (const char* options :
       {"oom@r4.deep", "corrupt@r4.fri", "lost@r2.tree:sticky",
        "oom@r4.deep --fault 'error@r4.deep#2'", "'oom@r4.deep#2' --repeat 2"}) {
    EXPECT_EQ(Run(prove, options), 0) << err_;
    EXPECT_THAT(err_, Not(HasSubstr("did not fire"))) << options;
  }
}

TEST_F(Command, LoadsNoLibraryFromTheCurrentDirectory) {
  directory_.Write("libc.so.6", "not a library");
  EXPECT_EQ(Run("--version"), 0) << err_;
}

TEST_F(Command, KeepsTheOldProofWhenOutOfResources) {
  directory_.Write("p", "old");
  EXPECT_EQ(Run("prove wide --log-rows 28 --width 10000 --proof p"), 3);
  EXPECT_THAT(err_, HasSubstr("GiB of host memory"));
  EXPECT_EQ(Run("prove", kWide, "--proof p --strategy gpu --vram-limit 0"), 3) << err_;
  EXPECT_EQ(directory_.Read("p"), "old");
}

TEST_F(Command, WritesThroughLinksAndIntoPipes) {
  directory_.Write("target", "old");
  std::filesystem::create_symlink("target", directory_.path() / "link");
  ASSERT_EQ(Run("prove", kWide, "--proof link --report /dev/stdout", kLowSecurity, "2>log | cat"),
            0);
  EXPECT_EQ(Json::parse(out_).at("proof_bytes"), directory_.Read("target").size());
  EXPECT_TRUE(std::filesystem::is_symlink(directory_.path() / "link"));
}

TEST_F(Command, ListsDevicesOrTheError) {
  EXPECT_EQ(Run("devices"), 0);
  EXPECT_THAT(out_, testing::StartsWith(ListDevices().ok() ? "GPU 0: " : "no GPU: "));
}

class MainnetBlocks : public Command {
 protected:
  void SetUp() override {
    const char* data = std::getenv("SPILLWAY_TEST_DATA");
    if (data == nullptr) GTEST_SKIP() << "SPILLWAY_TEST_DATA is not set";
    blocks_ = std::filesystem::absolute(data) / "blocks";
  }

  std::filesystem::path blocks_;
};

TEST_F(MainnetBlocks, HaveTheirKnownDigests) {
  struct Expected {
    const char* number;
    uint64_t permutation_count;
    const char* digest;
  };
  for (const Expected& block : {
           Expected{"21429063", 4363,
                    "0xa3e1a78c55890aaabc69ccc1cba78d52edf32ba93b003121db96622ca0ea654a"},
           Expected{"23879620", 17792,
                    "0x7011a16cbdad415daa3eb5455a5f502e4d5a318262b9f2ccf84d64d7940965fb"},
           Expected{"25229957", 23161,
                    "0x69e4823fee17f8f4cdf1e8c3491c628bb77dc2ba8cab8fc1ac78c48167d6d845"},
       }) {
    const WorkloadOrError workload = LoadKeccakWorkload(blocks_ / block.number);
    ASSERT_TRUE(workload.ok()) << workload.status();
    EXPECT_EQ((*workload)->result(), block.digest);
    EXPECT_EQ((*workload)->work().at("permutations"), block.permutation_count);
  }
}

TEST_F(MainnetBlocks, TheSmallestProvesAndVerifies) {
  const std::string block = absl::StrCat(" keccak '", (blocks_ / "21429063").string(), "' ");
  ASSERT_EQ(Run("prove", block, "--proof p"), 0) << err_;
  EXPECT_EQ(Run("verify", block, "--proof p"), 0) << err_;
}

}  // namespace
}  // namespace spillway::harness
