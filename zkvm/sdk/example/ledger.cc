// The benchmark guest. Like a block's validator it chases pointers, compares and copies: it opens
// as many accounts as its input says, pays from one to another, sorts them and outputs a checksum.
#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <vector>

#include "zkvm_io.h"

namespace {

struct Account {
  uint64_t balance = 1000000;
  uint32_t nonce = 0;
  std::array<uint8_t, 12> recent = {};  // the low bytes of its last payments
};

uint64_t NextRandom(uint64_t& state) {
  state ^= state << 13;
  state ^= state >> 7;
  return state ^= state << 17;
}

}  // namespace

int main() {
  const uint8_t* input = nullptr;
  size_t size = 0;
  read_input(&input, &size);
  uint64_t count = 0;
  for (size_t i = 0; i < size && input[i] >= '0' && input[i] <= '9'; ++i) {
    count = 10 * count + input[i] - '0';
  }

  std::map<uint64_t, Account> accounts;
  std::vector<uint64_t> addresses;
  uint64_t random = 1;
  for (uint64_t i = 0; i < count; ++i) {
    addresses.push_back(NextRandom(random));
    Account& to = accounts[addresses.back()];
    Account& from = accounts[addresses[NextRandom(random) % addresses.size()]];
    const uint64_t amount = from.balance / 4;
    from.balance -= amount;
    from.recent[from.nonce++ % from.recent.size()] = amount;
    to.balance += amount;
  }

  std::vector<Account> ranking;
  ranking.reserve(accounts.size());
  for (const auto& [address, account] : accounts) ranking.push_back(account);
  std::ranges::sort(ranking, {}, &Account::balance);

  uint64_t checksum = 0;
  for (const Account& account : ranking) {
    checksum = 31 * checksum + account.balance;
    for (const uint8_t byte : account.recent) checksum += byte;
  }
  write_output(reinterpret_cast<const uint8_t*>(&checksum), sizeof(checksum));
  return 0;
}
