#ifndef SPILLWAY_ZKVM_EXECUTOR_INVERSE_H_
#define SPILLWAY_ZKVM_EXECUTOR_INVERSE_H_

#include <gmpxx.h>

namespace spillway::machine {

// As mpz_invert, for a positive modulus, but faster at the accelerators' sizes. Every addition of
// points waits for one of these.
bool Invert(mpz_class& inverse, const mpz_class& x, const mpz_class& modulus);

}  // namespace spillway::machine

#endif  // SPILLWAY_ZKVM_EXECUTOR_INVERSE_H_
