#ifndef SPILLWAY_ZKVM_ISA_OUTPUT_BUS_H_
#define SPILLWAY_ZKVM_ISA_OUTPUT_BUS_H_

#include "spillway/air.h"

namespace spillway::machine {

// The bus from which a statement receives (position, byte) for each byte of the guest's output.
// docs/formats.md fixes its number.
inline constexpr Bus kPublicOutputBus = {6};

}  // namespace spillway::machine

#endif  // SPILLWAY_ZKVM_ISA_OUTPUT_BUS_H_
