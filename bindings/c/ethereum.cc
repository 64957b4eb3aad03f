#include "spillway/c/ethereum.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

#include "bindings/c/boundary.h"
#include "bindings/c/guest_handles.h"
#include "bindings/c/options.h"
#include "spillway/ethereum.h"

struct spillway_block {
  spillway::ethereum::Block block;
};

namespace spillway::c {
namespace {

std::string_view MakeStringView(const uint8_t* data, size_t size, const char* name) {
  return std::string_view(MakeSpan(reinterpret_cast<const char*>(data), size, name));
}

spillway_validation ConvertValidation(const ethereum::Validation& validation) {
  spillway_validation result = {.cycles = validation.cycles};
  std::ranges::copy(validation.hash, result.hash);
  return result;
}

}  // namespace

extern "C" {

spillway_code spillway_block_parse(const uint8_t* raw_block, size_t raw_block_size,
                                   const uint8_t* witness, size_t witness_size,
                                   spillway_block** block, spillway_error* error) {
  return TranslateExceptions(error, [&] {
    spillway_block*& out = ResetOutput(block, "block");
    out = new spillway_block{
        ValueOrThrow(ethereum::Block::Parse(MakeStringView(raw_block, raw_block_size, "raw_block"),
                                            MakeStringView(witness, witness_size, "witness")))};
  });
}

void spillway_block_free(spillway_block* block) { delete block; }

spillway_code spillway_block_validate(const spillway_block* block,
                                      const spillway_execute_options* options,
                                      spillway_validation* validation, spillway_error* error) {
  return TranslateExceptions(error, [&] {
    spillway_validation& out = ResetOutput(validation, "validation");
    out = ConvertValidation(ValueOrThrow(
        ethereum::Validate(RequireNonNull(block, "block").block, ConvertExecuteOptions(options))));
  });
}

spillway_code spillway_block_setup(const spillway_prover* prover,
                                   const spillway_parameters* parameters, spillway_guest_key** key,
                                   spillway_error* error) {
  return TranslateExceptions(error, [&] {
    spillway_guest_key*& out = ResetOutput(key, "key");
    out = new spillway_guest_key(ValueOrThrow(
        ethereum::Setup(RequireNonNull(prover, "prover").prover, ConvertParameters(parameters))));
  });
}

spillway_code spillway_block_prove(const spillway_prover* prover, const spillway_guest_key* key,
                                   const spillway_block* block,
                                   const spillway_prove_options* options,
                                   const spillway_guest_options* guest_options,
                                   spillway_bytes* proof, spillway_validation* validation,
                                   spillway_error* error) {
  if (validation != nullptr) *validation = {};
  return RunProve(options, proof, error, [&](const ProveOptions& prove_options) {
    spillway_validation& out = RequireNonNull(validation, "validation");
    ethereum::BlockProof result = ValueOrThrow(ethereum::Prove(
        RequireNonNull(prover, "prover").prover, RequireNonNull(key, "key").key,
        RequireNonNull(block, "block").block, prove_options, ConvertGuestOptions(guest_options)));
    out = ConvertValidation(result.validation);
    return std::move(result.proof);
  });
}

}  // extern "C"
}  // namespace spillway::c
