// Uses the parts of the C++ library that are not in its headers, and the standard hash functions.
#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>
#include <unordered_set>
#include <vector>

#include "zkvm_accelerators.h"
#include "zkvm_io.h"

namespace {

void Print(const std::string& word) {
  write_output(reinterpret_cast<const uint8_t*>((word + " ").data()), word.size() + 1);
}

template <class... Numbers>
void PrintLeast(const uint8_t* input, size_t size) {
  const auto print = [](auto numbers) {
    std::sort(numbers.begin(), numbers.end());
    Print(std::to_string(static_cast<int>(numbers.front())));
  };
  (print(std::vector<Numbers>(input, input + size)), ...);
}

struct alignas(256) Aligned {
  std::string text;
};

}  // namespace

int main() {
  const uint8_t* input = nullptr;
  size_t size = 0;
  read_input(&input, &size);

  zkvm_keccak256_hash hash;
  zkvm_keccak256(input, 0, &hash);
  Print(std::to_string(hash.data[0]));

  // NOLINTNEXTLINE(google-runtime-int)
  PrintLeast<signed char, long long, unsigned long long, float, double>(input, size);
  Print(std::to_string(INT64_MIN));
  Print(std::to_string(UINT64_MAX));

  const auto array = std::make_unique<Aligned[]>(size);
  Print(std::to_string(reinterpret_cast<uintptr_t>(array.get()) % alignof(Aligned)));

  auto shared = std::make_shared<std::string>("shared");
  const std::weak_ptr<std::string> weak = shared;
  Print(*std::unordered_set{*weak.lock(), *shared}.find("shared"));
  shared.reset();
  Print(weak.lock() == nullptr ? "gone" : "kept");
  return 0;
}
