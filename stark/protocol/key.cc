#include "stark/protocol/key.h"

#include <algorithm>
#include <bit>
#include <memory>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "lde/polynomial.h"
#include "stark/air/validate.h"
#include "stark/hash/hash.h"
#include "stark/protocol/air_format.h"
#include "stark/protocol/security.h"
#include "util/exceptions.h"
#include "util/status_macros.h"

namespace spillway {
namespace {

Words SerializeKey(const KeyData& key) {
  const auto header = Header(kKeyFormat, key.parameters);
  Words words(header.begin(), header.end());
  WriteAir(key.air, words);
  for (const Commitment& commitment : key.preprocessed) {
    words.append_range(commitment);
  }
  return words;
}

absl::StatusOr<KeyData> ReadKey(std::span<const uint8_t> bytes) {
  if (bytes.size() / sizeof(uint64_t) > kMaxWords) {
    return absl::InvalidArgumentError(
        absl::StrCat("size is ", bytes.size(), " bytes, above the limit of 2^30 words"));
  }
  ASSIGN_OR_RETURN(const Words words, FromBytes(bytes));
  WordReader reader(words);
  ASSIGN_OR_RETURN(const Parameters parameters, ReadHeader(kKeyFormat, reader));
  ASSIGN_OR_RETURN(AirSpec air, ReadAir(reader));
  ASSIGN_OR_RETURN(KeyData key, KeyData::Derive(parameters, std::move(air)));
  std::vector<Commitment> commitments;
  for (const TableSpec& table : key.air.tables) {
    ASSIGN_OR_RETURN(const WordSpan roots,
                     reader.Take(table.preprocessed.empty() ? 0 : key.commitment_words()));
    commitments.emplace_back(roots.begin(), roots.end());
  }
  RETURN_IF_ERROR(reader.ExpectEnd());
  key.SetPreprocessed(std::move(commitments));
  return key;
}

}  // namespace

absl::StatusOr<KeyData> KeyData::Derive(const Parameters& parameters, AirSpec air) {
  RETURN_IF_ERROR(Validate(parameters));
  RETURN_IF_ERROR(Validate(air));
  KeyData key = {parameters, std::move(air)};
  key.is_lookup_bus.resize(key.air.buses.size());
  for (const BusSpec& bus : key.air.buses)
    key.max_bus_width = std::max(key.max_bus_width, bus.width);
  for (const TableSpec& table : key.air.tables) {
    ASSIGN_OR_RETURN(key.layouts.emplace_back(), ComputeLayout(key.air, table));
    key.periodic.emplace_back();
    for (const PeriodicColumn& column : table.periodic) {
      key.periodic.back().push_back(Interpolate(column.values));
    }
    for (const Interaction& interaction : table.interactions) {
      if (table.presence == Presence::kLookup) key.is_lookup_bus[interaction.bus] = true;
    }
  }
  return key;
}

void KeyData::SetPreprocessed(std::vector<Commitment> commitments) {
  preprocessed = std::move(commitments);
  digest = HashWords(hash(), SerializeKey(*this));
}

absl::StatusOr<VerifyingKey> VerifyingKey::Parse(std::span<const uint8_t> bytes) {
  absl::StatusOr<KeyData> key = CatchExceptions([&] { return ReadKey(bytes); });
  if (!key.ok()) {
    return absl::InvalidArgumentError(absl::StrCat("unreadable key: ", key.status().message()));
  }
  return VerifyingKey(std::make_shared<const KeyData>(*std::move(key)));
}

std::vector<uint8_t> VerifyingKey::Serialize() const { return ToBytes(SerializeKey(*data_)); }

std::array<uint8_t, 32> VerifyingKey::digest() const {
  return std::bit_cast<std::array<uint8_t, 32>>(data_->digest);
}

const Parameters& VerifyingKey::parameters() const { return data_->parameters; }

}  // namespace spillway
