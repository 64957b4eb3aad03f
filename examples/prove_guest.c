// prove_guest.cc in C.
#include <spillway/c/zkvm.h>

#include "c_helpers.h"

int main(int argc, char** argv) {
  if (argc < 3) {
    fputs("usage: prove_guest ELF INPUT [PROOF [FAULT]]\n", stderr);
    return 1;
  }
  size_t elf_size = 0;
  size_t input_size = 0;
  uint8_t* elf = ReadFile(argv[1], &elf_size);
  uint8_t* input = ReadFile(argv[2], &input_size);

  spillway_prover* prover = CreateProver(argc > 4 ? argv[4] : nullptr);
  spillway_guest* guest = nullptr;
  spillway_guest_key* key = nullptr;
  spillway_bytes proof;
  spillway_execution execution;
  CheckCode(spillway_guest_load(elf, elf_size, &guest, &error));
  CheckCode(spillway_guest_setup(prover, guest, nullptr, &key, &error));
  CheckCode(spillway_guest_prove(prover, key, input, input_size, nullptr, nullptr, &proof,
                                 &execution, &error));
  CheckCode(spillway_guest_verify(spillway_guest_key_get_verifying_key(key), execution.output.data,
                                  execution.output.size, proof.data, proof.size, 0, &error));
  if (argc > 3) WriteFile(argv[3], proof);
  if (execution.output.size > 0) fwrite(execution.output.data, 1, execution.output.size, stdout);

  spillway_bytes_free(&execution.output);
  spillway_bytes_free(&proof);
  spillway_guest_key_free(key);
  spillway_guest_free(guest);
  spillway_prover_free(prover);
  free(input);
  free(elf);
}
