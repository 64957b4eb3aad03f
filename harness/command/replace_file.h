// Creates or replaces a regular file. `path` must not be a symbolic link.
#ifndef SPILLWAY_HARNESS_COMMAND_REPLACE_FILE_H_
#define SPILLWAY_HARNESS_COMMAND_REPLACE_FILE_H_

#include <filesystem>
#include <string_view>
#include <system_error>

namespace spillway::harness {

// Returns the error that ReplaceFile would return for any nonempty contents. Modifies no file.
[[nodiscard]] std::error_code CheckReplaceable(const std::filesystem::path& path);

// Renames a complete new file over `path`, so a reader sees the old or the new contents even after
// a crash. The owner, group, mode and ACL are preserved. Where that is impossible, as for a mount
// point or another user's file, it reserves the space and overwrites the file in place.
//
// Termination signals take effect after it returns, so they leave no partial or temporary file.
[[nodiscard]] std::error_code ReplaceFile(const std::filesystem::path& path,
                                          std::string_view contents);

}  // namespace spillway::harness

#endif  // SPILLWAY_HARNESS_COMMAND_REPLACE_FILE_H_
