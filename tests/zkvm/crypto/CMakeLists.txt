spillway_test(crypto_test OPTIMIZE
  SOURCES crypto_test.cc
  LIBRARIES spillway_crypto spillway::zkvm absl::strings gmp)
