// The definitions of the opaque handles that several files use.
#ifndef SPILLWAY_BINDINGS_C_HANDLES_H_
#define SPILLWAY_BINDINGS_C_HANDLES_H_

#include <stop_token>

#include "spillway/air.h"
#include "spillway/c/air.h"
#include "spillway/c/verifier.h"
#include "spillway/prover.h"
#include "spillway/verifier.h"

struct spillway_verifying_key {
  spillway::VerifyingKey key;
};

struct spillway_proving_key {
  spillway::ProvingKey key;
  spillway_verifying_key verifying;
};

struct spillway_stop {
  mutable std::stop_source source;
};

struct spillway_prover {
  spillway::Prover prover;
};

namespace spillway::c {

// Throws the first error that occurred while `air` was built, if any.
const Air& GetAir(const spillway_air* air);

Statement ConvertStatement(const spillway_statement* statement);

}  // namespace spillway::c

#endif  // SPILLWAY_BINDINGS_C_HANDLES_H_
