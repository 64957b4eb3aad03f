// prove_block.cc in C.
#include <spillway/c/ethereum.h>

#include "c_helpers.h"

int main(int argc, char** argv) {
  if (argc < 2) {
    fputs("usage: prove_block DIRECTORY [PROOF [FAULT]]\n", stderr);
    return 1;
  }
  char path[FILENAME_MAX];
  size_t raw_block_size = 0;
  size_t witness_size = 0;
  snprintf(path, sizeof(path), "%s/block.rlp", argv[1]);
  uint8_t* raw_block = ReadFile(path, &raw_block_size);
  snprintf(path, sizeof(path), "%s/witness.json", argv[1]);
  uint8_t* witness = ReadFile(path, &witness_size);

  spillway_prover* prover = CreateProver(argc > 3 ? argv[3] : nullptr);
  spillway_block* block = nullptr;
  spillway_guest_key* key = nullptr;
  spillway_bytes proof;
  spillway_validation validation;
  CheckCode(spillway_block_parse(raw_block, raw_block_size, witness, witness_size, &block, &error));
  CheckCode(spillway_block_setup(prover, nullptr, &key, &error));
  CheckCode(
      spillway_block_prove(prover, key, block, nullptr, nullptr, &proof, &validation, &error));
  CheckCode(spillway_block_verify(spillway_guest_key_get_verifying_key(key), validation.hash,
                                  proof.data, proof.size, 0, &error));
  if (argc > 2) WriteFile(argv[2], proof);
  printf("0x");
  for (size_t i = 0; i < sizeof(validation.hash); ++i) printf("%02x", validation.hash[i]);
  printf("\n");

  spillway_bytes_free(&proof);
  spillway_guest_key_free(key);
  spillway_block_free(block);
  spillway_prover_free(prover);
  free(witness);
  free(raw_block);
}
