set(sources bls12.cc bls12_map.cc bn254.cc ecdsa.cc hashes.cc keccak.cc modexp.cc zkvm.cc)
spillway_guest_library(spillway_zkvm SOURCES ${sources})

# The same sources for the host, for tests.
add_library(spillway_crypto STATIC ${sources} native.cc)
spillway_compile_apart(${sources} native.cc)
target_link_libraries(spillway_crypto PUBLIC spillway_field PRIVATE gmp)
