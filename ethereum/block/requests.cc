#include "ethereum/block/requests.h"

#include <algorithm>

#include "ethereum/primitives/reject.h"
#include "zkvm/crypto/hashes.h"

namespace spillway::validator {
namespace {

constexpr U256 kDepositEvent =
    U256::FromHex("649bbc62d0e31342afea4e5cd82d4049e7e1ee912fc0889aa790803be39038c5");
constexpr size_t kDepositEventBytes = 576;
// The public key, the withdrawal credentials, the amount, the signature and the index.
constexpr size_t kDepositFieldBytes[] = {48, 32, 8, 96, 8};
constexpr uint8_t kDepositType = 0;

struct RequestContract {
  uint8_t type;
  Address address;
  const char* name;
};

constexpr RequestContract kRequestContracts[] = {
    {1, Address::FromHex("00000961ef480eb55e80d19ad83579a64c007002"),
     "the withdrawal request contract"},  // EIP-7002
    {2, Address::FromHex("0000bbddc7ce488642fb579f8b00f3a590007251"),
     "the consolidation request contract"},  // EIP-7251
};

}  // namespace

// An event's data is five byte strings in Solidity's ABI, laid out in the one way that it uses.
void Requests::AddDeposits(std::span<const Log> logs) {
  constexpr char kBadLayout[] = "a deposit event has the wrong layout";
  for (const Log& log : logs) {
    if (log.account->address != deposit_contract_) continue;
    if (log.topics.empty() || log.topics[0] != kDepositEvent) continue;
    RequireEqual(log.data.size(), kDepositEventBytes, "a deposit event has the wrong size");
    size_t head = 0;
    size_t tail = 32 * std::size(kDepositFieldBytes);
    for (const size_t size : kDepositFieldBytes) {
      Require(U256::FromBigEndian(&log.data[head]) == U256{tail} &&
                  U256::FromBigEndian(&log.data[tail]) == U256{size},
              kBadLayout);
      const Bytes field = log.data.subspan(tail + 32, size);
      deposits_.append_range(field);
      head += 32;
      tail += 32 + 32 * CountWords(size);
    }
  }
}

Hash Requests::Finish(Processor& processor, State& state) const {
  std::vector<Hash> hashes;
  const auto add = [&](uint8_t type, Bytes data) {
    if (data.empty()) return;
    std::vector<uint8_t> request(1 + data.size(), type);
    std::ranges::copy(data, request.begin() + 1);
    hashes.push_back(crypto::Sha256(request));
  };
  add(kDepositType, deposits_);
  for (const auto& [type, address, name] : kRequestContracts) {
    Account& contract = state.Load(address);
    Require(contract.HasCode(), name, "has no code");
    const std::optional<Bytes> output = processor.SystemCall(contract, {});
    Require(output.has_value(), name, "failed");
    add(type, *output);
  }
  return crypto::Sha256(
      {reinterpret_cast<const uint8_t*>(hashes.data()), sizeof(Hash) * hashes.size()});
}

}  // namespace spillway::validator
