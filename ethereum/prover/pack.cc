#include "ethereum/prover/pack.h"

#include <algorithm>
#include <map>
#include <string>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "ethereum/primitives/input.h"
#include "spillway/zkvm.h"
#include "util/parallel.h"

namespace spillway::validator {
namespace {

struct Record {
  std::string_view bytes;
  size_t padding = 0;
  uint32_t tag = 0;
  size_t slot = 0;  // in the index
  size_t offset = 0;
};

// By hash with its first word multiplied by the index multiplier, and so by home in the index.
using Records = std::map<std::array<uint64_t, 4>, Record>;

Hash HashString(std::string_view string) {
  return Keccak256({reinterpret_cast<const uint8_t*>(string.data()), string.size()});
}

void AddRecords(const std::vector<std::string>& strings, size_t padding, uint64_t multiplier,
                Records& records) {
  for (const std::string& string : strings) {
    const Hash hash = HashString(string);
    records.insert({{hash.word[0] * multiplier, hash.word[1], hash.word[2], hash.word[3]},
                    {string, padding, IndexEntry::GetTag(hash)}});
  }
}

// Gives each record its slot, and returns whether the last is in the index.
bool AssignSlots(Records& records, size_t index_size) {
  size_t next = 0;
  for (auto& [hash, record] : records) {
    record.slot = std::max(next, IndexEntry::GetHomeSlot(hash[0], CountHomeSlots(index_size)));
    next = record.slot + 1;
  }
  return next <= index_size;
}

}  // namespace

absl::StatusOr<std::vector<uint8_t>> PackInput(std::string_view block,
                                               const ethereum::Witness& witness) {
  const uint64_t multiplier = HashString(block).word[0] | 1;
  Records records;
  AddRecords(witness.codes, kCodePadding, multiplier,
             records);  // first, in case a string is in two lists
  AddRecords(witness.state, 0, multiplier, records);
  AddRecords(witness.headers, 0, multiplier, records);
  size_t index_size = 3 * records.size();
  while (!AssignSlots(records, index_size)) index_size *= 2;

  const size_t block_offset = sizeof(Prologue) + sizeof(IndexEntry) * index_size;
  size_t size = RoundUpTo(block_offset + block.size(), 8);
  for (auto& [hash, record] : records) {
    record.offset = size;
    size += RoundUpTo(sizeof(uint64_t) + record.bytes.size() + record.padding, 8);
  }
  if (size > zkvm::kMaxInputBytes) {
    return absl::InvalidArgumentError(absl::StrCat("the block and its witness take ", size,
                                                   " bytes, over the limit of ",
                                                   zkvm::kMaxInputBytes >> 20, " MiB"));
  }

  std::vector<uint8_t> input(size);
  Store(input.data(), Prologue{static_cast<uint32_t>(index_size),
                               static_cast<uint32_t>(block.size()), multiplier});
  std::ranges::copy(block, input.data() + block_offset);
  for (const auto& [hash, record] : records) {
    Store(&input[sizeof(Prologue) + sizeof(IndexEntry) * record.slot],
          IndexEntry{record.tag, static_cast<uint32_t>(record.offset)});
    Store(&input[record.offset], uint64_t{record.bytes.size()});
    std::ranges::copy(record.bytes, &input[record.offset] + sizeof(uint64_t));
  }
  return input;
}

}  // namespace spillway::validator
