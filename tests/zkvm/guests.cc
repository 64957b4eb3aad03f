#include "tests/zkvm/guests.h"

#include <gtest/gtest.h>

#include <cstdlib>

#include "absl/strings/str_cat.h"
#include "harness/files.h"
#include "tests/support/status_matchers.h"
#include "tests/support/temporary_directory.h"
#include "zkvm/air/machine_air.h"
#include "zkvm/executor/shard_stream.h"

namespace spillway::machine {
namespace {

// Runs a command that turns the files in `directory` into the file `out`.
ByteString Make(const test::TemporaryDirectory& directory, const std::string& command) {
  EXPECT_EQ(std::system(absl::StrCat("cd '", directory.path().string(), "' && ", command).c_str()),
            0)
      << command;
  return ToBytes(directory.Read("out"));
}

}  // namespace

ByteString Assemble(const std::string& text, const std::string& flags) {
  const test::TemporaryDirectory directory;
  directory.Write("guest.s", absl::StrCat(".global _start\n_start:\n", text, "\n"));
  return Make(directory, absl::StrCat(SPILLWAY_GUEST_CXX,
                                      " --target=riscv64-unknown-elf -march=rv64im -mabi=lp64"
                                      " -mno-relax -nostdlib -static -fuse-ld=lld guest.s -o out ",
                                      flags));
}

Program Load(const std::string& text) { return Program::FromElf(Assemble(text + kExit)).value(); }

ByteString ReadCompiledGuest(const std::string& name) {
  return harness::ReadFile(absl::StrCat(SPILLWAY_GUESTS, "/", name, ".elf"), 16).value();
}

ByteString RunInQemu(const ByteString& elf, const ByteString& input) {
  const test::TemporaryDirectory directory;
  directory.Write("guest", {elf.begin(), elf.end()});
  directory.Write("input", {input.begin(), input.end()});
  return Make(directory, "chmod +x guest && qemu-riscv64 guest <input >out");
}

absl::Status Advance(const Program& program, Executor& executor, Log& log,
                     uint64_t max_cycle_count) {
  Journal journal;
  RETURN_IF_ERROR(executor.Advance(journal, max_cycle_count));
  Replay(program, journal, log);
  return absl::OkStatus();
}

absl::StatusOr<Execution> RunElf(const ByteString& elf, const ByteString& input,
                                 const RunOptions& options, Profile* profile) {
  ASSIGN_OR_RETURN(const Program program, Program::FromElf(elf));
  return Run(program, input, options, profile);
}

absl::StatusOr<Execution> ProveElf(const ByteString& elf, const ByteString& input,
                                   const RunOptions& options, Report* report) {
  ASSIGN_OR_RETURN(const Program program, Program::FromElf(elf));
  const MachineAir air(program);
  const Prover prover({.strategy = StrategyChoice::kHost});
  ASSIGN_OR_RETURN(const ProvingKey key, prover.Setup(air.air(), kTestParameters));
  StreamMemory memory;
  ShardStream stream(program, air.shapes(), input, memory, options);
  ASSIGN_OR_RETURN(const Proof proof, prover.ProveShards(key, stream, {.report = report}));
  RETURN_IF_ERROR(Verify(key.verifying_key(),
                         zkvm::MakeStatement(stream.execution().output).value(), proof,
                         {.min_security_bits = kTestParameters.security_bits}));
  return stream.execution();
}

}  // namespace spillway::machine
