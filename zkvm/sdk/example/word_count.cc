// Counts the words of a private text, and makes public the commonest one and its count.
#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "zkvm_io.h"

int main() {
  const uint8_t* input = nullptr;
  size_t size = 0;
  read_input(&input, &size);
  const std::string_view text(reinterpret_cast<const char*>(input), size);

  std::map<std::string_view, uint64_t> counts;
  for (size_t at = 0; at < size;) {
    const size_t end = std::min(text.find_first_of(" \t\r\n", at), size);
    if (end > at) ++counts[text.substr(at, end - at)];
    at = end + 1;
  }
  if (counts.empty()) return 1;

  const auto [word, count] =
      *std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; });
  std::string line = "\n";
  for (uint64_t rest = count; rest > 0; rest /= 10) line.insert(0, 1, '0' + rest % 10);
  line = std::string(word) + " " + line;
  write_output(reinterpret_cast<const uint8_t*>(line.data()), line.size());
  return 0;
}
