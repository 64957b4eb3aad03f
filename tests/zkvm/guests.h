// Makes guests for tests, and runs them under the oracle and under the prover.
#ifndef SPILLWAY_TESTS_ZKVM_GUESTS_H_
#define SPILLWAY_TESTS_ZKVM_GUESTS_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "spillway/prover.h"
#include "zkvm/executor/run.h"

namespace spillway::machine {

using ByteString = std::vector<uint8_t>;

inline ByteString ToBytes(const std::string& text) { return {text.begin(), text.end()}; }

inline constexpr char kExit[] = "\nli a0, 0; li a7, 93; ecall\n";

// The ELF file of a program that starts at the first line of `text`.
ByteString Assemble(const std::string& text, const std::string& flags = "");
// That program, with an exit added to it.
Program Load(const std::string& text);
// The ELF file of one that the build has compiled.
ByteString ReadCompiledGuest(const std::string& name);

// Runs one checkpoint interval of at most `max_cycle_count` cycles, and adds its records to `log`.
absl::Status Advance(const Program& program, Executor& executor, Log& log,
                     uint64_t max_cycle_count = kMaxCycles);

// Returns the program's standard output under qemu-riscv64.
ByteString RunInQemu(const ByteString& elf, const ByteString& input = {});
absl::StatusOr<Execution> RunElf(const ByteString& elf, const ByteString& input = {},
                                 const RunOptions& options = {}, Profile* profile = nullptr);

// Few FRI queries, which would otherwise dominate a test's time.
inline constexpr Parameters kTestParameters = {.security_bits = 30};

// Proves a run on the host, and checks the proof against its outcome.
absl::StatusOr<Execution> ProveElf(const ByteString& elf, const ByteString& input = {},
                                   const RunOptions& options = {}, Report* report = nullptr);

}  // namespace spillway::machine

#endif  // SPILLWAY_TESTS_ZKVM_GUESTS_H_
