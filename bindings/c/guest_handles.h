// What the C bindings of the zkVM and of the block prover share.
#ifndef SPILLWAY_BINDINGS_C_GUEST_HANDLES_H_
#define SPILLWAY_BINDINGS_C_GUEST_HANDLES_H_

#include "bindings/c/handles.h"
#include "spillway/c/zkvm.h"
#include "spillway/zkvm.h"

struct spillway_guest_key {
  explicit spillway_guest_key(const spillway::zkvm::GuestKey& guest_key)
      : key(guest_key), verifying_key{guest_key.verifying_key()} {}

  spillway::zkvm::GuestKey key;
  spillway_verifying_key verifying_key;
};

namespace spillway::c {

zkvm::GuestOptions ConvertGuestOptions(const spillway_guest_options* options);
zkvm::ExecuteOptions ConvertExecuteOptions(const spillway_execute_options* options);

}  // namespace spillway::c

#endif  // SPILLWAY_BINDINGS_C_GUEST_HANDLES_H_
