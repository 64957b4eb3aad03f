// Parses numbers and prints their mean and deviation: the C library, and floats in software.
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

#include "zkvm_io.h"

int main() {
  const uint8_t* input = nullptr;
  size_t size = 0;
  read_input(&input, &size);
  const std::string text(input, input + size);

  std::vector<double> numbers;
  char* end = nullptr;
  for (const char* at = text.c_str(); *at != '\0'; at = end) {
    numbers.push_back(std::strtod(at, &end));
    if (end == at) return 1;
  }
  double mean = 0;
  double variance = 0;
  for (const double number : numbers) mean += number / numbers.size();
  for (const double number : numbers) variance += std::pow(number - mean, 2) / numbers.size();

  char line[80];
  const int length = std::snprintf(line, sizeof(line), "%.9g %.9g\n", mean, std::sqrt(variance));
  write_output(reinterpret_cast<const uint8_t*>(line), length);
  return 0;
}
