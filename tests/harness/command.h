// A fixture that runs the command in a shell, in a temporary directory.
#ifndef SPILLWAY_TESTS_HARNESS_COMMAND_H_
#define SPILLWAY_TESTS_HARNESS_COMMAND_H_

#include <gtest/gtest.h>
#include <sys/wait.h>

#include <cstdlib>
#include <nlohmann/json.hpp>
#include <string>

#include "absl/strings/str_cat.h"
#include "tests/support/temporary_directory.h"

namespace spillway::harness {

class Command : public testing::Test {
 protected:
  // Runs the command with the concatenated arguments, and returns the exit code.
  template <class... Arguments>
  int Run(const Arguments&... arguments) {
    return RunScript(launcher_, "\"$spillway\" ", arguments...);
  }

  // Runs the concatenated parts as a script, in which $spillway is the command's path. The
  // environment variable SPILLWAY_COMMAND selects another build of the command.
  template <class... Parts>
  int RunScript(const Parts&... parts) {
    const std::string script =
        absl::StrCat("export spillway=\"${SPILLWAY_COMMAND:-" SPILLWAY_COMMAND "}\"; cd '",
                     directory_.path().string(), "' && (", parts..., "\n) >stdout 2>stderr");
    const int status = std::system(script.c_str());
    out_ = directory_.Read("stdout");
    err_ = directory_.Read("stderr");
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  }

  nlohmann::json ReadReport() const {
    return nlohmann::json::parse(directory_.Read("report.json"));
  }

  test::TemporaryDirectory directory_;
  std::string launcher_;  // the text before the command in Run
  std::string out_;
  std::string err_;
};

}  // namespace spillway::harness

#endif  // SPILLWAY_TESTS_HARNESS_COMMAND_H_
