#include "harness/workloads/witness_files.h"

#include <cstdint>
#include <utility>
#include <vector>

#include "harness/files.h"

namespace spillway::harness {
namespace {

constexpr uint64_t kMaxWitnessMebibytes = 256;
constexpr uint64_t kMaxBlockMebibytes = 64;

template <class Result>
absl::StatusOr<Result> ReadAndParse(absl::StatusOr<Result> (*parse)(std::string_view),
                                    const std::filesystem::path& path, uint64_t max_mebibytes) {
  const absl::StatusOr<std::vector<uint8_t>> bytes = ReadFile(path, max_mebibytes);
  if (!bytes.ok()) return bytes.status();
  absl::StatusOr<Result> parsed =
      parse({reinterpret_cast<const char*>(bytes->data()), bytes->size()});
  return parsed.ok() ? std::move(parsed) : FileError(path, parsed.status().message());
}

}  // namespace

absl::StatusOr<ethereum::Witness> ReadWitness(const std::filesystem::path& path) {
  return ReadAndParse(ethereum::ParseWitness, path, kMaxWitnessMebibytes);
}

absl::StatusOr<std::string> ReadBlock(const std::filesystem::path& path) {
  return ReadAndParse(ethereum::ParseBlock, path, kMaxBlockMebibytes);
}

}  // namespace spillway::harness
