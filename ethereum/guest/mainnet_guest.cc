// The guest that `spillway prove block` proves.
#include "ethereum/guest/guest.h"
#include "zkvm/sdk/include/zkvm_io.h"

int main() {
  const uint8_t* input = nullptr;
  size_t size = 0;
  read_input(&input, &size);
  spillway::validator::RunGuest(spillway::validator::kMainnet, {input, size});
}
