#ifndef SPILLWAY_TESTS_HARNESS_SAMPLE_COMMAND_H_
#define SPILLWAY_TESTS_HARNESS_SAMPLE_COMMAND_H_

#include <filesystem>

#include "tests/harness/command.h"

namespace spillway::harness {

// The quickest prove, which prints no result. It needs --proof.
inline constexpr char kProveWide[] =
    " prove wide --log-rows 4 --width 2 --security-bits 20 --strategy host ";

// Starts with small inputs in its directory: guest.elf, which copies its input to its log and its
// output; the file `input`; and witness.json.
class SampleCommand : public Command {
 protected:
  SampleCommand() {
    std::filesystem::copy_file(SPILLWAY_GUESTS "/tee_guest.elf", directory_.path() / "guest.elf");
    directory_.Write("input", "text");
    directory_.Write("witness.json", R"({"state":["0xabcd"],"codes":[],"headers":[]})");
  }
};

}  // namespace spillway::harness

#endif  // SPILLWAY_TESTS_HARNESS_SAMPLE_COMMAND_H_
