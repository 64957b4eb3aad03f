// Copies its input to its output, and to its log one byte at a time.
#include "zkvm/sdk/include/zkvm_io.h"

int main() {
  const uint8_t* input = nullptr;
  size_t size = 0;
  read_input(&input, &size);
  for (size_t i = 0; i < size; ++i) write_log(reinterpret_cast<const char*>(input + i), 1);
  write_output(input, size);
}
