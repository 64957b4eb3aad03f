#include "harness/command/keys.h"

#include <algorithm>
#include <cstring>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "harness/files.h"
#include "spillway/prover.h"

namespace spillway::harness {
namespace {

constexpr uint64_t kMaxKeyMebibytes = 8192;  // the format's limit of 2^30 words

Prover MakeHostProver(int thread_count) {
  return Prover({.strategy = StrategyChoice::kHost, .threads = thread_count});
}

// A key's header differs from a proof's only in its magic bytes.
bool IsValidKeyHeader(std::span<const uint8_t> header) {
  if (!std::ranges::starts_with(header, std::string_view("spw-vkey"))) return false;
  std::vector<uint8_t> proof_header(std::from_range, header);
  std::ranges::copy(std::string_view("spwproof"), proof_header.begin());
  return ReadParameters(proof_header).ok();
}

}  // namespace

absl::StatusOr<VerifyingKey> DeriveKey(Workload& workload, const Parameters& parameters,
                                       int thread_count) {
  return workload.Setup(MakeHostProver(thread_count), parameters);
}

absl::StatusOr<std::vector<VerifyingKey>> DeriveReleasedKeys(const Workload& workload,
                                                             const Parameters& parameters,
                                                             int thread_count) {
  return workload.DeriveReleasedKeys(MakeHostProver(thread_count), parameters);
}

absl::StatusOr<VerifyingKey> ReadKey(const std::string& path, const Digest& expected_digest) {
  absl::StatusOr<InputFile> file = InputFile::Open(path, kHeaderBytes);
  if (!file.ok()) return file.status();
  if (!IsValidKeyHeader(file->header())) {
    return FileError(path, VerifyingKey::Parse(file->header()).status().message());
  }
  const absl::StatusOr<std::vector<uint8_t>> bytes = (*std::move(file)).ReadAll(kMaxKeyMebibytes);
  if (!bytes.ok()) return bytes.status();
  absl::StatusOr<VerifyingKey> key = VerifyingKey::Parse(*bytes);
  if (!key.ok()) return FileError(path, key.status().message());
  if (key->digest() == expected_digest) return key;
  return absl::FailedPreconditionError(absl::StrCat(path, " has the digest ", ToHex(key->digest()),
                                                    ", expected ", ToHex(expected_digest)));
}

// Follows the key's layout in docs/formats.md.
KeyShape ReadKeyShape(const VerifyingKey& key) {
  const std::vector<uint8_t> bytes = key.Serialize();
  size_t offset = kHeaderBytes;
  const auto read_word = [&] {
    uint64_t word = 0;
    std::memcpy(&word, &bytes.at(offset), sizeof(word));
    offset += sizeof(word);
    return word;
  };
  const auto skip_name = [&] {
    const uint64_t length = read_word();
    offset += (length + 7) / 8 * 8;
  };
  KeyShape shape = {.public_value_count = read_word()};
  for (uint64_t i = 0; i < shape.public_value_count; ++i) skip_name();
  for (uint64_t bus_count = read_word(); bus_count > 0; --bus_count) {
    skip_name();
    read_word();  // the bus's width
  }
  read_word();  // the table count, which is at least 1
  skip_name();
  read_word();  // the table's presence
  shape.first_table_height = read_word();
  return shape;
}

}  // namespace spillway::harness
