#include "stark/protocol/air_format.h"

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <limits>
#include <string>
#include <tuple>
#include <type_traits>
#include <vector>

#include "absl/strings/str_format.h"
#include "util/status_macros.h"

namespace spillway {
namespace {

// The field order of each serialized struct, shared by the writer and the reader.
template <class Struct>
auto TieFields(Struct& s) {
  using Type = std::remove_const_t<Struct>;
  if constexpr (std::same_as<Type, AirSpec>) {
    return std::tie(s.publics, s.buses, s.tables);
  } else if constexpr (std::same_as<Type, BusSpec>) {
    return std::tie(s.name, s.width);
  } else if constexpr (std::same_as<Type, TableSpec>) {
    return std::tie(s.name, s.presence, s.fixed_rows, s.main, s.preprocessed, s.periodic, s.nodes,
                    s.constraints, s.interactions);
  } else if constexpr (std::same_as<Type, PeriodicColumn>) {
    return std::tie(s.name, s.values);
  } else if constexpr (std::same_as<Type, Node>) {
    return std::tie(s.kind, s.a, s.b);
  } else if constexpr (std::same_as<Type, Constraint>) {
    return std::tie(s.name, s.rows, s.zero);
  } else {
    static_assert(std::same_as<Type, Interaction>);
    return std::tie(s.bus, s.tuple, s.multiplicity, s.bound);
  }
}

template <class Number>
constexpr Number kLargest = std::numeric_limits<Number>::max();
template <>
constexpr Presence kLargest<Presence> = Presence::kLookup;
template <>
constexpr NodeKind kLargest<NodeKind> = NodeKind::kMultiply;
template <>
constexpr Rows kLargest<Rows> = Rows::kLast;

constexpr uint64_t CountTextWords(uint64_t bytes) { return (bytes + 7) / 8; }

template <class T>
void Write(const T& value, Words& words) {
  if constexpr (std::is_scalar_v<T>) {
    words.push_back(static_cast<uint64_t>(value));
  } else if constexpr (std::same_as<T, std::string>) {
    words.push_back(value.size());
    const size_t start = words.size();
    words.resize(start + CountTextWords(value.size()));
    std::ranges::copy(value, reinterpret_cast<char*>(words.data() + start));
  } else if constexpr (std::ranges::range<T>) {
    words.push_back(value.size());
    for (const auto& element : value) Write(element, words);
  } else {
    std::apply([&](const auto&... fields) { (Write(fields, words), ...); }, TieFields(value));
  }
}

absl::Status ReadText(WordReader& reader, std::string& text) {
  ASSIGN_OR_RETURN(const uint64_t size, reader.TakeNumber(0, UINT32_MAX, "name length"));
  ASSIGN_OR_RETURN(const WordSpan words, reader.Take(CountTextWords(size)));
  if (size % 8 != 0 && words.back() >> (8 * (size % 8)) != 0) {
    return absl::FailedPreconditionError(
        absl::StrFormat("nonzero name padding at offset %d", reader.offset() - sizeof(uint64_t)));
  }
  text.assign(reinterpret_cast<const char*>(words.data()), size);
  return absl::OkStatus();
}

template <class T>
absl::Status Read(WordReader& reader, T& value) {
  absl::Status status;
  if constexpr (std::is_scalar_v<T>) {
    ASSIGN_OR_RETURN(const uint64_t number,
                     reader.TakeNumber(0, static_cast<uint64_t>(kLargest<T>), "field"));
    value = static_cast<T>(number);
  } else if constexpr (std::same_as<T, std::string>) {
    status = ReadText(reader, value);
  } else if constexpr (std::ranges::range<T>) {
    ASSIGN_OR_RETURN(const uint64_t size, reader.TakeNumber(0, INT32_MAX, "list length"));
    while (status.ok() && value.size() < size) status = Read(reader, value.emplace_back());
  } else {
    const auto read_all = [&](auto&... fields) {
      ((status = status.ok() ? Read(reader, fields) : status), ...);
    };
    std::apply(read_all, TieFields(value));
  }
  return status;
}

}  // namespace

void WriteAir(const AirSpec& air, Words& words) { Write(air, words); }

absl::StatusOr<AirSpec> ReadAir(WordReader& reader) {
  AirSpec air;
  RETURN_IF_ERROR(Read(reader, air));
  return air;
}

}  // namespace spillway
