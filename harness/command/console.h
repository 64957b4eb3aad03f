// All text that the command writes to standard output and standard error. It is escaped here, so
// callers may pass paths, symbol names and other untrusted text. Thread-safe.
#ifndef SPILLWAY_HARNESS_COMMAND_CONSOLE_H_
#define SPILLWAY_HARNESS_COMMAND_CONSOLE_H_

#include <string_view>

#include "absl/status/status.h"
#include "spillway/report.h"

namespace spillway::harness {

// Call it before opening any file. It makes a write to a closed pipe or past RLIMIT_FSIZE return an
// error instead of raising a signal, and keeps other files from taking descriptors 0 to 2.
void InitializeConsole();

// Writes `text` and a newline to standard output, keeping the newlines in `text`.
absl::Status PrintLines(std::string_view text);

// The functions below write to standard error. They ignore write errors, so that a closed log does
// not end a prove.

// Writes exactly one line: newlines in `line` are escaped.
void LogLine(std::string_view line);

// Like LogLine, but keeps the newlines in `text`.
void LogLines(std::string_view text);

// Draws a progress bar on a terminal, and writes one line elsewhere.
void LogStep(const Step& step, int finished_step_count, int total_step_count);

// Writes the next part of a guest's log. Every line starts with "guest: ", so a guest cannot forge
// the command's own lines.
void LogGuestText(std::string_view text);

// Terminates an unfinished line of a guest's log, and erases the progress bar.
void FlushLog();

}  // namespace spillway::harness

#endif  // SPILLWAY_HARNESS_COMMAND_CONSOLE_H_
