spillway_test(host_test OPTIMIZE
  SOURCES
    arithmetic_kernels_test.cc
    copy_kernels_test.cc
    hash_kernels_test.cc
    interpreter_test.cc
    memory_test.cc
  LIBRARIES spillway::spillway spillway_random_program spillway_simd spillway_verifier TBB::tbb)
spillway_test(hash_test SOURCES ../../stark/hash_test.cc LIBRARIES spillway_verifier)
