#include "harness/command/console.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <mutex>
#include <string>
#include <system_error>
#include <tuple>
#include <utility>

#include "absl/strings/str_format.h"
#include "harness/command/escape.h"
#include "harness/file_descriptor.h"
#include "harness/files.h"

namespace spillway::harness {
namespace {

// Standard error, and the state of its last line.
class ErrorLog {
 public:
  // Writes `escaped_text` at the start of an empty line.
  void Write(std::string_view escaped_text, bool is_progress_bar = false) {
    const std::lock_guard lock(mutex_);
    std::string output = EraseProgressBar();
    if (!incomplete_sequence_.empty()) AppendGuestText(incomplete_sequence_, output);
    incomplete_sequence_.clear();
    if (is_in_guest_line_) output += '\n';
    is_in_guest_line_ = false;
    has_progress_bar_ = is_progress_bar;
    output += escaped_text;
    std::ignore = WriteAll(STDERR_FILENO, output);
  }

  void WriteGuestText(std::string_view text) {
    constexpr size_t kChunkBytes = 1 << 16;  // bounds the memory for the escaped copy
    const std::lock_guard lock(mutex_);
    for (size_t offset = 0; offset < text.size(); offset += kChunkBytes) {
      std::string chunk = incomplete_sequence_;
      chunk += text.substr(offset, kChunkBytes);
      const size_t complete_size = chunk.size() - CountIncompleteUtf8Bytes(chunk);
      incomplete_sequence_ = chunk.substr(complete_size);
      chunk.resize(complete_size);
      std::string output = EraseProgressBar();
      AppendGuestText(chunk, output);
      std::ignore = WriteAll(STDERR_FILENO, output);
    }
  }

 private:
  // Returns the control sequence to write, if a bar is visible.
  std::string EraseProgressBar() {
    return std::exchange(has_progress_bar_, false) ? "\r\033[K" : "";
  }

  void AppendGuestText(std::string_view text, std::string& output) {
    for (const char byte : EscapeForTerminal(text, "\n\t")) {
      if (!is_in_guest_line_) output += "guest: ";
      output += byte;
      is_in_guest_line_ = byte != '\n';
    }
  }

  std::mutex mutex_;  // guards the other members
  bool has_progress_bar_ = false;
  bool is_in_guest_line_ = false;
  std::string incomplete_sequence_;  // a guest may write a UTF-8 sequence one byte at a time
};

ErrorLog& GetErrorLog() {
  static ErrorLog* const log = new ErrorLog;
  return *log;
}

}  // namespace

void InitializeConsole() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  for (const int descriptor : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    // open returns the lowest free descriptor. Reads and writes of an O_PATH descriptor fail with
    // EBADF, as those of a closed one do.
    if (fcntl(descriptor, F_GETFD) < 0) open("/", O_PATH);
  }
}

absl::Status PrintLines(std::string_view text) {
  FlushLog();
  const std::error_code error = WriteAll(STDOUT_FILENO, EscapeForTerminal(text, "\n") + '\n');
  return error ? MakeWriteError("standard output", error) : absl::OkStatus();
}

void LogLine(std::string_view line) { GetErrorLog().Write(EscapeForTerminal(line) + '\n'); }

void LogLines(std::string_view text) { GetErrorLog().Write(EscapeForTerminal(text, "\n") + '\n'); }

void LogStep(const Step& step, int finished_step_count, int total_step_count) {
  const std::string text =
      absl::StrFormat("%d/%d %s (%s) %.1f ms", finished_step_count, total_step_count,
                      std::string(Name(step.site)), step.strategy, 1e3 * step.seconds);
  if (isatty(STDERR_FILENO) == 0) return LogLine(text);
  constexpr int kBarWidth = 27;
  std::string bar(kBarWidth * finished_step_count / std::max(total_step_count, 1), '#');
  bar.resize(kBarWidth, '.');
  GetErrorLog().Write(absl::StrFormat("[%s] %s", bar, EscapeForTerminal(text)),
                      /*is_progress_bar=*/true);
}

void LogGuestText(std::string_view text) { GetErrorLog().WriteGuestText(text); }

void FlushLog() { GetErrorLog().Write(""); }

}  // namespace spillway::harness
