#include "ethereum/primitives/input.h"

#include "ethereum/primitives/reject.h"

namespace spillway::validator {
namespace {

constexpr char kMalformed[] = "the validator's input is malformed";

}  // namespace

Input::Input(Bytes bytes, Arena& arena) : bytes_(bytes) {
  Require(bytes.size() >= sizeof(Prologue), kMalformed);
  const auto prologue = Load<Prologue>(bytes.data());
  const size_t block_offset = sizeof(Prologue) + sizeof(IndexEntry) * prologue.index_size;
  Require(block_offset + prologue.block_size <= bytes.size(), kMalformed);
  index_ = {reinterpret_cast<const IndexEntry*>(bytes.data() + sizeof(Prologue)),
            prologue.index_size};
  block_ = bytes.subspan(block_offset, prologue.block_size);
  index_multiplier_ = prologue.index_multiplier;
  records_ = arena.New<Record>(index_.size());
}

void Input::HashRecord(size_t offset, Record& record) const {
  const size_t start = offset + sizeof(uint64_t);
  Require(start <= bytes_.size(), kMalformed);
  record.data = bytes_.data() + start;
  record.size = Load(bytes_.data() + offset);
  Require(record.size <= bytes_.size() - start, kMalformed);
  record.hash = Keccak256({record.data, record.size});
}

Input::Record& Input::FindRecord(const Hash& hash, const char* kind) {
  for (size_t i =
           IndexEntry::GetHomeSlot(hash.word[0] * index_multiplier_, CountHomeSlots(index_.size()));
       i < index_.size() && index_[i].offset != 0; ++i) {
    if (index_[i].tag != IndexEntry::GetTag(hash)) continue;
    Record& record = records_[i];
    if (record.data == nullptr) HashRecord(index_[i].offset, record);
    if (record.hash == hash) return record;
  }
  RejectMissing(kind, hash);
}

Bytes Input::FindPaddedCode(const Hash& hash) {
  const Bytes code = FindPreimage(hash, "code");
  const size_t end = code.data() + code.size() - bytes_.data();
  Require(end + kCodePadding <= bytes_.size(), kMalformed);
  for (size_t i = 0; i < kCodePadding; i += 8) Require(Load(&bytes_[end + i]) == 0, kMalformed);
  return code;
}

}  // namespace spillway::validator
