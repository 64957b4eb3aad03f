// Outputs any hash that it is given.
#include "zkvm/sdk/include/zkvm_io.h"

int main() {
  const uint8_t* input = nullptr;
  size_t size = 0;
  read_input(&input, &size);
  write_output(input, size);
}
