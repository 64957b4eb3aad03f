// An AirSpec as words; see docs/formats.md. Each spec has exactly one encoding.
#ifndef SPILLWAY_STARK_PROTOCOL_AIR_FORMAT_H_
#define SPILLWAY_STARK_PROTOCOL_AIR_FORMAT_H_

#include "absl/status/statusor.h"
#include "stark/air/spec.h"
#include "stark/protocol/words.h"

namespace spillway {

void WriteAir(const AirSpec& air, Words& words);

// Memory use is proportional to the input size. The caller must still Validate the result.
absl::StatusOr<AirSpec> ReadAir(WordReader& reader);

}  // namespace spillway

#endif  // SPILLWAY_STARK_PROTOCOL_AIR_FORMAT_H_
