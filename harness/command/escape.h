#ifndef SPILLWAY_HARNESS_COMMAND_ESCAPE_H_
#define SPILLWAY_HARNESS_COMMAND_ESCAPE_H_

#include <cstddef>
#include <string>
#include <string_view>

namespace spillway::harness {

// Returns valid UTF-8 that cannot control a terminal. C0 controls, DEL and bytes of invalid UTF-8
// become \xNN. C1 controls, line separators and bidirectional controls become \uNNNN. The ASCII
// characters in `allowed_controls`, such as "\n\t", are not escaped.
std::string EscapeForTerminal(std::string_view text, std::string_view allowed_controls = "");

// The number of bytes at the end of `text` that start a UTF-8 sequence and do not complete it.
size_t CountIncompleteUtf8Bytes(std::string_view text);

}  // namespace spillway::harness

#endif  // SPILLWAY_HARNESS_COMMAND_ESCAPE_H_
