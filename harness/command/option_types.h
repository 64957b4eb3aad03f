// The types of value that the command's options take, as additions to CLI11.
#ifndef SPILLWAY_HARNESS_COMMAND_OPTION_TYPES_H_
#define SPILLWAY_HARNESS_COMMAND_OPTION_TYPES_H_

#include <CLI/CLI.hpp>
#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "harness/digest.h"

namespace spillway::harness {

// A transform that every integer option needs. It accepts decimal, or hexadecimal after 0x. CLI11
// alone reads a leading zero as octal, and wraps or saturates a value outside the range of
// uint64_t.
CLI::Validator MakeIntegerTransform(uint64_t min_value, uint64_t max_value);

// `value` is an integer, an optional one, or a vector of them.
template <class Value>
CLI::Option* AddInteger(CLI::App& command, const std::string& name, Value& value,
                        uint64_t min_value, uint64_t max_value, const std::string& help) {
  return command.add_option(name, value, help)
      ->transform(MakeIntegerTransform(min_value, max_value));
}

// A byte count with an optional unit. CLI11's own size parser takes no fractions.
CLI::Option* AddSize(CLI::App& command, const std::string& name, std::optional<uint64_t>& size,
                     const std::string& help);

// 64 hexadecimal digits, with or without 0x.
CLI::Option* AddDigest(CLI::App& command, const std::string& name, std::optional<Digest>& digest,
                       const std::string& help);

// CLI11 would store an empty argument as no value, as if the option had been omitted.
CLI::Option* AddPath(CLI::App& command, const std::string& name, std::optional<std::string>& path,
                     const std::string& help);

template <class Duration>
CLI::Option* AddSeconds(CLI::App& command, const std::string& name, Duration& duration,
                        const std::string& help) {
  const auto set_duration = [&duration, name](double seconds) {
    if (!(seconds > 0 && seconds <= 1e9)) {
      throw CLI::ValidationError(name, "expected a number of seconds above 0 and at most 1e9");
    }
    duration = std::chrono::duration<double>(seconds);
  };
  return command.add_option_function<double>(name, set_duration, help)->type_name("SECONDS");
}

// One of the keys of `choices`.
template <class Value>
CLI::Option* AddChoice(CLI::App& command, const std::string& name, Value& value,
                       const std::map<std::string, Value>& choices, const std::string& help) {
  const auto set_value = [&value, choices](const std::string& key) { value = choices.at(key); };
  return command.add_option_function<std::string>(name, set_value, help)
      ->check(CLI::IsMember(choices));
}

}  // namespace spillway::harness

#endif  // SPILLWAY_HARNESS_COMMAND_OPTION_TYPES_H_
