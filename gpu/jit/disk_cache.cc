#include "gpu/jit/disk_cache.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <vector>

#include "absl/strings/str_cat.h"
#include "gpu/jit/trusted_directory.h"
#include "stark/hash/hash.h"

namespace spillway::gpu {
namespace {

namespace fs = std::filesystem;

constexpr uint64_t kMaxEntryBytes = uint64_t{1} << 28;
constexpr size_t kDigestDigits = 2 * sizeof(Digest);

std::string HexDigest(std::string_view bytes) {
  std::vector<uint64_t> words(bytes.size() / sizeof(uint64_t) + 2);
  std::ranges::copy(bytes, reinterpret_cast<char*>(words.data()));
  words.back() = bytes.size();
  std::string hex;
  for (const uint64_t word : HashWords(Hash::kBlake3, words)) {
    absl::StrAppend(&hex, absl::Hex(word, absl::kZeroPad16));
  }
  return hex;
}

// The prefix of each file. It also covers `name`, so a file with the wrong name is a cache miss.
std::string Checksum(const std::string& name, std::string_view value) {
  return HexDigest(name + std::string(value));
}

}  // namespace

fs::path DiskCache::GetDefaultDirectory() {
  const auto from = [](const char* variable) {
    const char* const value = std::getenv(variable);  // NOLINT(concurrency-mt-unsafe)
    return fs::path(value == nullptr ? "" : value);
  };
  if (const fs::path cache = from("XDG_CACHE_HOME"); cache.is_absolute()) return cache / "spillway";
  if (const fs::path home = from("HOME"); home.is_absolute()) return home / ".cache/spillway";
  return {};
}

std::optional<std::string> DiskCache::Find(std::string_view key) const {
  if (directory_.empty()) return std::nullopt;
  const std::string name = HexDigest(key);
  const FileDescriptor directory = OpenTrustedDirectory(directory_, /*creates_missing=*/false);
  // O_NONBLOCK, because opening a FIFO would wait for a writer.
  const FileDescriptor entry(
      openat(directory.get(), name.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
  struct stat metadata = {};
  if (fstat(entry.get(), &metadata) != 0 || !S_ISREG(metadata.st_mode) || !IsTrusted(metadata)) {
    return std::nullopt;
  }
  const auto size = static_cast<uint64_t>(metadata.st_size);
  if (size < kDigestDigits || size > kMaxEntryBytes) return std::nullopt;
  std::string file(size, '\0');
  if (read(entry.get(), file.data(), size) != metadata.st_size) return std::nullopt;
  std::string value = file.substr(kDigestDigits);
  if (!file.starts_with(Checksum(name, value))) return std::nullopt;
  return value;
}

void DiskCache::Store(std::string_view key, std::string_view value) const {
  if (directory_.empty()) return;
  const std::string name = HexDigest(key);
  const FileDescriptor directory = OpenTrustedDirectory(directory_, /*creates_missing=*/true);
  // Write to a temporary file and rename it, so that readers never see a partial entry.
  const std::string draft = absl::StrCat(name, ".", std::random_device()());
  const FileDescriptor entry(openat(directory.get(), draft.c_str(),
                                    O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR));
  if (!entry.is_open()) return;
  const std::string file = Checksum(name, value) + std::string(value);
  if (write(entry.get(), file.data(), file.size()) != std::ssize(file) ||
      renameat(directory.get(), draft.c_str(), directory.get(), name.c_str()) != 0) {
    unlinkat(directory.get(), draft.c_str(), 0);
  }
}

}  // namespace spillway::gpu
