// Assembly programs that between them put rows in every table. Each writes out all its results,
// and needs an exit appended.
#ifndef SPILLWAY_TESTS_ZKVM_PROGRAMS_H_
#define SPILLWAY_TESTS_ZKVM_PROGRAMS_H_

#include <cstdint>
#include <string>
#include <vector>

namespace spillway::machine {

// Every instruction `rounds` times, in a random order, on random registers and mostly edge values.
// It reads some input into its scratch memory first.
std::string MakeRandomProgram(uint64_t seed, int rounds);

// Every operation on two registers, on every pair of edge values.
std::string MakeEdgeProgram();

struct CheckedProgram {
  std::string text;
  std::vector<uint64_t> output;  // worked out by the textbook's formulas
};

// Every accelerator `rounds` times, with its result placed at random over its operands.
CheckedProgram MakeAcceleratorProgram(uint64_t seed, int rounds);

// Gives every table a row. Its loop is long enough for idle registers to be refreshed.
std::string MakeEveryTableProgram();

}  // namespace spillway::machine

#endif  // SPILLWAY_TESTS_ZKVM_PROGRAMS_H_
