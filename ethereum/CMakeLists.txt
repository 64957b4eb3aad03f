find_package(nlohmann_json REQUIRED)

# The host hashes and encodes with the guest's own code.
set(shared_sources primitives/rlp_writer.cc ../zkvm/crypto/keccak.cc ../zkvm/crypto/native.cc)
spillway_compile_apart(${shared_sources})

spillway_add_library(spillway_ethereum EXPORT_NAME ethereum
  SOURCES
    prover/ethereum.cc prover/pack.cc prover/validator_elf.cc rpc/header_object.cc rpc/json_rpc.cc
    rpc/replies.cc rpc/text.cc
    ${shared_sources} ../bindings/c/ethereum.cc
  PUBLIC spillway_zkvm
  PRIVATE gmp)
target_compile_options(spillway_ethereum PRIVATE
  $<$<COMPILE_LANG_AND_ID:CXX,Clang>:-Wno-c23-extensions>)  # for #embed
target_include_directories(spillway_ethereum SYSTEM PRIVATE ${GMP_INCLUDE_DIRECTORY})
target_link_libraries(spillway_ethereum PRIVATE $<BUILD_LOCAL_INTERFACE:nlohmann_json::nlohmann_json>)

if(NOT SPILLWAY_DEVELOP)
  return()
endif()

set(sources
    block/processor.cc block/receipts.cc block/requests.cc block/validator.cc evm/evm.cc
    evm/instructions.cc evm/interpreter.cc evm/precompiles.cc primitives/header.cc
    primitives/input.cc primitives/reject.cc primitives/rlp.cc primitives/rlp_writer.cc
    primitives/transaction.cc state/code.cc state/state.cc state/trie.cc state/trie_node.cc)

# The validator for the host, for tests and debuggers.
add_library(spillway_validator STATIC ${sources} block/native.cc)
spillway_compile_apart(${sources})
target_link_libraries(spillway_validator PUBLIC spillway_crypto absl::statusor PRIVATE absl::strings)

set(SPILLWAY_VALIDATOR_GUEST_OPTIONS -flto -Wno-missing-field-initializers CACHE INTERNAL "")
spillway_guest_library(spillway_validator SOURCES ${sources} guest/guest.cc
  OPTIONS ${SPILLWAY_VALIDATOR_GUEST_OPTIONS})
spillway_guest(validator SOURCES guest/mainnet_guest.cc OPTIONS ${SPILLWAY_VALIDATOR_GUEST_OPTIONS}
  LIBRARIES spillway_validator spillway_zkvm)
spillway_lint_guest_sources(validator guest/guest.cc guest/mainnet_guest.cc)

add_custom_target(update_validator_elf
  COMMAND ${CMAKE_COMMAND} -E copy_if_different ${PROJECT_BINARY_DIR}/guests/validator.elf
    ${CMAKE_CURRENT_SOURCE_DIR}/prover/validator.elf
  DEPENDS validator VERBATIM)
