#include "ethereum/block/receipts.h"

#include "ethereum/primitives/rlp.h"

namespace spillway::validator {

void Receipts::AddToBlooms(const Hash& hash, Bloom& receipt_bloom) {
  for (size_t i = 0; i < 6; i += 2) {
    const size_t bit = (hash.data()[i] << 8 | hash.data()[i + 1]) % (8 * kBloomBytes);
    for (Bloom* bloom : {&receipt_bloom, &bloom_})
      (*bloom)[kBloomBytes - 1 - bit / 8] |= 1 << bit % 8;
  }
}

void Receipts::Add(TransactionType type, bool success, uint64_t cumulative_gas) {
  const std::span<const Log> logs = state_.logs();
  size_t capacity = kBloomBytes + 5 * kRlpMaxPrefix;
  for (const Log& log : logs) {
    capacity += kAddressBytes + (1 + sizeof(Hash)) * log.topics.size() + log.data.size() +
                4 * kRlpMaxPrefix;
  }
  RlpWriter receipt({arena_.New<uint8_t>(capacity), capacity});
  alignas(8) Bloom bloom = {};
  for (size_t i = logs.size(); i-- > 0;) {
    const Log& log = logs[i];
    const size_t log_mark = receipt.size();
    receipt.String(log.data);
    const size_t topics_mark = receipt.size();
    for (size_t j = log.topics.size(); j-- > 0;) {
      receipt.Hash32(ToHash(log.topics[j]));
      AddToBlooms(state_.GetHash(log.topics[j]), bloom);
    }
    receipt.CloseList(topics_mark);
    receipt.String(AddressBytes(log.account->address).bytes());
    AddToBlooms(state_.GetHash(*log.account), bloom);
    receipt.CloseList(log_mark);
  }
  receipt.CloseList();
  receipt.String(bloom);
  receipt.Uint64(cumulative_gas);
  receipt.Uint64(success ? 1 : 0);
  receipt.CloseList();
  if (type != TransactionType::kLegacy) receipt.Byte(static_cast<uint8_t>(type));
  encodings_.push_back(receipt.bytes());
}

}  // namespace spillway::validator
