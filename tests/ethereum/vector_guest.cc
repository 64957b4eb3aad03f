// The validator's guest, for an input that starts with a VectorKind.
#include "ethereum/guest/guest.h"
#include "tests/ethereum/vector_kind.h"
#include "zkvm/sdk/include/zkvm_io.h"

int main() {
  namespace validator = spillway::validator;
  const uint8_t* input = nullptr;
  size_t size = 0;
  read_input(&input, &size);
  const auto kind = validator::Load<validator::VectorKind>(input);
  const validator::Bytes payload(input + sizeof(kind), size - sizeof(kind));
  if (kind.precompile == 0) {
    RunGuest(MakeChain(kind.rules), payload);
  } else {
    const std::vector<uint8_t> result = RunPrecompileVector(kind, payload);
    write_output(result.data(), result.size());
  }
}
