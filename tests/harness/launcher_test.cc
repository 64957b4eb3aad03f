// The command under mpirun, and with the environment that srun gives it.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "tests/harness/sample_command.h"

namespace spillway::harness {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr char kSrunTask[] =
    "SLURM_NTASKS=4 SLURM_STEP_ID=0 SLURM_STEP_NUM_TASKS=4 SLURM_PROCID=0 ";

using Slurm = SampleCommand;

TEST_F(Slurm, RefusesSeveralTasksWithoutMpi) {
  for (const char* environment :
       {static_cast<const char*>(kSrunTask), "SLURM_STEP_NUM_TASKS=4 ",
        "SLURM_NTASKS=4 SLURM_PROCID=3 ", "SLURM_NTASKS=4 SLURM_STEP_ID=2 SLURM_PROCID=0 ",
        "SLURM_STEP_NUM_TASKS=4 SPILLWAY_NO_MPI=0 "}) {
    launcher_ = environment;
    EXPECT_EQ(Run(kProveWide, "--proof p"), 2) << environment;
    EXPECT_THAT(err_, testing::AllOf(HasSubstr("started 4 processes"), HasSubstr("--no-mpi")));
    EXPECT_FALSE(directory_.Has("p"));
  }
}

TEST_F(Slurm, ProvesInABatchScriptAShellOrASingleTask) {
  for (const char* environment :
       {"SLURM_NTASKS=4 SLURM_PROCID=0 ",
        "SLURM_NTASKS=4 SLURM_STEP_ID=0 SLURM_STEP_NUM_TASKS=1 SLURM_PROCID=0 ",
        "SLURM_NTASKS=4 SLURM_STEP_ID=4294967290 SLURM_PROCID=0 ",
        "SLURM_STEP_NUM_TASKS=4 SLURM_PTY_PORT=1 SLURM_PROCID=0 "}) {
    launcher_ = environment;
    EXPECT_EQ(Run(kProveWide, "--proof p"), 0) << environment << err_;
  }
}

TEST_F(Slurm, RunsIndependentTasks) {
  launcher_ = kSrunTask;
  EXPECT_EQ(Run(kProveWide, "--proof p --no-mpi"), 0) << err_;
  for (const char* arguments : {"verify wide --log-rows 4 --width 2 --security-bits 20 --proof p",
                                "run elf guest.elf", "key keccak . --out key", "devices"}) {
    EXPECT_EQ(Run(arguments), 0) << arguments << err_;
    EXPECT_EQ(Run(arguments, " --no-mpi"), 0) << arguments << err_;
  }
  launcher_ += "SPILLWAY_NO_MPI=1 ";
  EXPECT_EQ(Run(kProveWide, "--proof p"), 0) << err_;
}

class Mpirun : public SampleCommand {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists(SPILLWAY_MPIRUN)) GTEST_SKIP() << "this build has no MPI";
  }

  // Over shared memory, on this machine only.
  int RunTwoRanks(const std::string& first_arguments, const std::string& second_arguments) {
    return RunScript(launcher_, "timeout 120 " SPILLWAY_MPIRUN " --allow-run-as-root ",
                     "--oversubscribe --bind-to none --mca btl self,vader --mca pml ob1 ",
                     "--mca odls_base_sigkill_timeout 0 -n 1 \"$spillway\" ", first_arguments,
                     " : -n 1 \"$spillway\" ", second_arguments);
  }
};

TEST_F(Mpirun, NamesWhatDiffersBetweenRanksBeforeProving) {
  struct Case {
    std::string first_arguments;
    std::string second_arguments;
    std::vector<std::string> expected_messages;
  };
  ASSERT_EQ(RunScript("mkdir other; sed s/abcd/abce/ witness.json >other/witness.json; ",
                      "cp '" SPILLWAY_SAMPLE_BLOCK "/block.rlp' .; cp block.rlp other"),
            0);
  for (const Case& mismatch : std::vector<Case>{
           {"elf guest.elf", "elf '" SPILLWAY_GUESTS "/word_count.elf'", {"the ELF program"}},
           {"elf guest.elf",
            "elf guest.elf --input input --epoch-log 9 --repeat 2",
            {"the input's digest", "--epoch-log is 23 on rank 0 and 9 on rank 1", "--repeat is 1"}},
           {"keccak .",
            "keccak other --hash keccak --blowup 4 --security-bits 20",
            {"the witness's digest", "--hash is blake3", "--blowup is 2",
             "--security-bits is 128"}},
           {"block .", "block other", {"the block and witness"}},
           {"wide --log-rows 3 --width 2",
            "wide --log-rows 4 --width 3 --seed 1",
            {"log-rows is 3", "width is 2", "seed is 0"}},
           {"keccak .", "elf guest.elf", {"the workload is keccak on rank 0 and elf on rank 1"}}}) {
    EXPECT_EQ(RunTwoRanks("prove --proof p " + mismatch.first_arguments,
                          "prove --proof p " + mismatch.second_arguments),
              2);
    for (const std::string& message : mismatch.expected_messages) {
      EXPECT_THAT(err_, HasSubstr(message));
    }
    ASSERT_THAT(err_, Not(HasSubstr("r1.main")));
  }
}

TEST_F(Mpirun, MakesIndependentProofsAndVerifiesEachOne) {
  ASSERT_EQ(RunTwoRanks(absl::StrCat(kProveWide, "--no-mpi --proof a"),
                        absl::StrCat(kProveWide, "--no-mpi --proof b --seed 1")),
            0)
      << err_;
  const std::string verify = "verify wide --log-rows 4 --width 2 --security-bits 20 --proof ";
  EXPECT_EQ(RunTwoRanks(verify + "a", verify + "b --seed 1"), 0) << err_;
  EXPECT_EQ(RunTwoRanks(verify + "a", verify + "b"), 1);
}

}  // namespace
}  // namespace spillway::harness
