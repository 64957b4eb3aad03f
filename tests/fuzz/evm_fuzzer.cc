// A valid transaction to any bytecode, with that code as its calldata, stays within its gas. No
// accelerator traps, and the state can be committed.
#include <cstdint>
#include <cstdlib>

#include "tests/ethereum/test_chain_state.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  namespace validator = spillway::validator;
  if (size > 1024) return -1;
  validator::TestChainState world(size % 2 == 0 ? validator::Rules::kOsaka
                                                : validator::Rules::kPrague);
  world.header.number = 1;  // BLOCKHASH then needs no header
  world.state.SetBalance(world.Deploy(validator::kContract, spillway::Hex({data, size})), {1000});
  validator::Transaction transaction = world.NewTransaction(120'000);
  transaction.data = {data, size};
  if (world.MeasureGas(transaction) > transaction.gas_limit) std::abort();
  world.state.Commit();
  return 0;
}
